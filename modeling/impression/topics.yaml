# Words that tell what a report is about. A checkpoint records which topics its training findings had, and
# refuses findings that have more words of other topics. Words match in any case, whole or as part of a
# hyphenated word, and `*` stands for any ending. List only words that belong to one topic: "effusion" and
# "fracture" belong to none. This list is model-written.
topics:
  chest: >-
    cp apices biapical midzone feeding opacity opacities
    chest thorax thoracic intrathoracic hemithora* lung* midlung* pulmonary cardiopulmonary pleura* pneumothora*
    hydropneumothora* hemothora* haemothora* pneumomediastinum pneumoperitoneum heart cardiac cardiomegaly
    cardiomediastin* cardiothoracic ctr retrocardiac mediastin* hilar hila perihilar infrahilar suprahilar costophrenic
    cardiophrenic diaphragm* hemidiaphragm* subdiaphragm* bibasilar bibasal lingula* airspace alveolar atelecta*
    consolidation* pneumoni* emphysema* copd chf hyperinfla* hyperexpan* interstitial kerley bronch* peribronch*
    trachea* tracheostomy carina endotracheal ett nasogastric orogastric ng ngt enteric picc svc cavoatrial swan
    pacemaker pacer icd aicd sternotomy sternum sternal retrosternal rib ribs clavic* cxr thymus thymic dextrocardia
    miliary pneumatocele* pericard* azygos fissure* lobar multilobar lobectomy ecmo impella iabp lvad cabg cvc cvl
    dobhoff extubat* intubat* inspirat* expirat* aerat* cavitat* bulla* granuloma*
  abdomen: >-
    abdominal intestin* gastrointestinal infrarenal hepatorenal
    abdomen liver hepat* intrahepatic gallbladder gallstone* cholelithiasis cholecystitis biliary pancrea* spleen splen*
    adrenal* kidney* renal nephr* hydronephrosis perinephric ureter* bowel colon colonic sigmoid cecum ileum ileus
    appendix appendic* diverticul* mesenter* ascites retroperiton* psoas stool fecal rectum duoden*
  pelvis: >-
    pelvis pelvic bladder prostat* uterus uterine endometri* myometri* ovar* adnex* cervix testi* scrot* epididym* fetal
    fetus gestation* intrauterine placenta* amniotic
  head: >-
    brain cerebr* cerebell* intracranial ventricles sulci cisterns infarct* subdural subarachnoid periventricular
    calvari* skull orbit* globes sinuses sinusitis paranasal maxill* mandib* ethmoid sphenoid mastoid* nasal pituitary
    sella parietal occipital temporal gray brainstem pons
  neck: >-
    thyroid parotid submandibular carotid* laryn* pharyn* nasopharyn* oropharyn* epiglott* tonsil* isthmus
  spine: >-
    spondylodiscitis intervertebral
    cervical lumbar lumbosacral sacr* thecal foramen foramina* neuroforamin* conus cauda cord canal bulge bulging
    protrusion annular facet* spondylolisthesis odontoid dens prevertebral lordosis l2 l3 l4 l5 s1 c1 c2 c3 c4 c5
  limb: >-
    feet weber osteosynth* subcapital thigh groin limb calf intramuscular
    knee* menisc* cruciate ligament* acl pcl patell* suprapatellar tibia* fibula* femur femoral hip hips acetabul*
    ankle* malleol* mortise talus talar calcane* foot toe* metatars* tarsal plantar achilles wrist* hand finger* thumb
    phalan* metacarp* carpal scaphoid radius ulna* elbow* olecranon forearm tendon* tendin* rotator supraspinatus labrum
    labral glenoid glenohumeral cartilage chondr* marrow burs* dislocation joint popliteal saphenous
  eye: >-
    retina* macula* vitreous choroid* optic
  procedures: >-
    consent anesthesia anaesthesia sterile disinfect* lidocaine sedation seldinger barium swallowing deglutition
  breast: >-
    mammo* fibroglandular microcalcification* rads birads retroareolar subareolar architectural breast breasts
  heart tests: >-
    ejection systolic diastolic regurgita* treadmill myocardial hypokine* akine* contractility lvef lvidd ivsd tapse
  other modalities: >-
    mri signal hyperinten* hypointen* flair gadolinium hounsfield hypodens* hypoattenuat* echogenic* echotexture
    hypoechoic hyperechoic anechoic doppler sonograph* uptake radiotracer fdg suv

# Examinations, as regular expressions. A report is of one if it opens with the `name` or has two different `marks`,
# beyond those of a radiograph. Sentences that advise a test or compare with one do not count.
modalities:
  radiograph:
    name: x.?rays?|radiographs?|radiography|cxr
    marks: costophrenic|silhouette|shadows?|lung.fields?|project\w*|markings|portable|cardiothoracic|zones?
  CT:
    name: (?:hr)?cta?|ctpa|computed tomograph\w*
    marks: >-
      filling.defects?|embol(?:i|us)|(?:sub)?segmental.(?:\w+.){0,2}(?:arter|branch)\w*|short.axis|axial|coronal|slices?
      |sections|series.\d|image.\d|hounsfield|hu|hypodens\w*
      |\w*attenuation|enhanc(?:es|ing|ed)|contrast|unenhanced|noncontrast
      |tree.in.bud|centrilobular|paraseptal|mosaic|ground.glass|ggo|window(?:s|ing)|reconstructions?
      |scan(?:s|ned)?|lumen.(?:is|of)
      |axillary.(?:\w+.){0,2}(?:lymph|node|adenop)\w*|pericardial.effusion|adrenals?|thyroid.gland|subpleural|station
      |pulmonary.trunk|main.bronchi.(?:are|is).patent|lobar.branch\w*|coronary.artery|stenosis
  MRI:
    name: mri?|mra|magnetic resonance
    marks: t[12].weighted|flair|stir|gadolinium|signal|hyperintens\w*|hypointens\w*|sequences?|diffusion|cine
  ultrasound:
    name: ultraso\w*|sonogra\w*|echocardiogra\w*|doppler
    marks: >-
      \w*echoic|echogenic\w*|echotexture|doppler|lung.sliding|transducer|lvef|lvidd|tapse|regurgita\w*|contractility
  nuclear medicine:
    name: pet|spect|scintigra\w*|nuclear
    marks: uptake|\w*tracer|fdg|suv\w*|\w*metabolic|technetium|mbq|mismatch\w*
