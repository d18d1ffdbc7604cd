# DICOM tag values that rule out a chest radiograph. Any other value, or none, leaves the question to the pixels.

# Modality (0008,0060)
modalities: [BDUS, BI, BMD, CT, DMS, ECG, ES, GM, IO, IVOCT, IVUS, MG, MR, NM, OCT, OP, OPT, PT, PX, RF, RTDOSE,
  RTIMAGE, SEG, SM, TG, US, XA, XC]

# Words of Body Part Examined (0018,0015)
body_parts: [ABD, ABDOMEN, ABDOMENPELVIS, ACJOINT, ANKLE, ARM, BLADDER, BRAIN, BREAST, CALCANEUS, CALF, CLAVICLE,
  COCCYX, COLON, CSPINE, CTSPINE, ELBOW, EXTREMITY, FACE, FEMUR, FIBULA, FINGER, FOOT, FOREARM, HAND, HEAD, HEADNECK,
  HIP, HUMERUS, JAW, JOINT, KIDNEY, KNEE, KUB, LEG, LIMB, LOWERLEG, LOWERLIMB, LSPINE, LSSPINE, MANDIBLE, MAXILLA, NECK,
  NOSE, ORBIT, PATELLA, PELVIS, RADIUS, RADIUSULNA, SACRUM, SCAPULA, SHOULDER, SIJOINT, SINUS, SKULL, SPINE, SSPINE,
  THIGH, THUMB, TIBIA, TIBIAFIBULA, TLSPINE, TMJ, TOE, TSPINE, ULNA, UPPERARM, UPPERLIMB, WRIST, ZYGOMA]

# A body part that also has one of these words, such as "CHEST ABDOMEN", is not ruled out.
chest_words: [CHEST, THORAX, LUNG]

# Words of View Position (0018,5101), Series Description (0008,103E) and the coded view and posture. These views pass
# for frontal ones, but fluid, air and the heart lie otherwise than the model has learnt.
views:
  decubitus: [DECUB, DECUBITUS, LLD, RLD]
  oblique: [OBL, OBLIQ, OBLIQUE, LAO, LLO, LPO, RAO, RLO, RPO]
