# How a strict draft's findings are ordered and worded. Model-written.

# Devices come first, and then these. What is not listed belongs to the lungs.
systems:
  lungs: []
  pleura: [pleura, pleural effusion, pneumothorax, absent lung markings, pleural line, pleural other,
    pleural thickening,
    costophrenic angle, costophrenic blunting, diaphragm, elevated hemidiaphragm, eventration, flattened diaphragm,
    diaphragmatic injury, hemothorax, empyema, deep sulcus sign]
  heart and mediastinum: [heart, cardiomegaly, heart failure, pericardium, pericardial effusion, pneumopericardium,
    mediastinum, enlarged cardiomediastinum, mediastinal hematoma, mediastinal shift, pneumomediastinum, aorta,
    tortuous aorta, aortic ectasia, aortic aneurysm, aortic injury, aortic calcification, pulmonary vasculature,
    vascular congestion, vascular prominence, pulmonary artery, enlarged pulmonary artery, pulmonary hypertension,
    pulmonary embolism, vena cava, hilum, hilar enlargement, lymph node, lymphadenopathy, calcified lymph node, trachea,
    tracheal deviation, hiatal hernia, aortic dissection, acute aortic syndrome, chamber enlargement]
  bones and the rest: [bones, rib, clavicle, sternum, spine, thoracic spine, lumbar spine, shoulder, joint, limb,
    fracture, dislocation, vertebral deformity, rib deformity, degenerative changes, scoliosis, kyphosis, osteopenia,
    bone lesion, pectus deformity, sternotomy, sternal wire fracture, surgical changes, surgical clips, foreign body,
    soft tissue, subcutaneous emphysema, breast, axilla, neck, head, abdomen, pneumoperitoneum, bowel obstruction,
    volvulus, osteoporosis, coronary bypass, surgical staples, suture material, acute abnormality]

# The findings of a study where nothing is stated, and nothing can be denied.
no_facts: The lungs, pleura and heart are indeterminate.

# An uncertain finding's grade of doubt, from this probability up, and the words that may express it.
doubts:
  probable: {from: 0.5, words: probable probably likely}
  possible: {from: 0.3, words: may possible possibly suspected suggest suggests suggesting suggestive}
  questionable: {from: 0, words: questionable equivocal could}

# Words that state no finding by themselves. Every other word of a draft must come from its triples.
linking_words: >
  a abnormality aerated also an and appear appearance appears appreciated are area areas at be bilaterally both caliber
  clear compatible configuration consistent contour contours definite demonstrate demonstrated demonstrates evidence
  evident findings focal for free grossly has have identified in intact is limits negative no normal normally nor not
  noted of or present reflect reflects represent representing represents seen shape show shows sided silhouette
  silhouettes size sized structures the there to unremarkable visible visualized well which with within without

# More words that state no finding. A report adapter may use those that its site's reports share.
style_words: >
  abnormal abnormalities apparent appearing as being but by considered depicted detected diameter dimensions
  discernible displays essentially exhibits expected felt finding found from generally i indicate indicating it its
  made morphology note observed on outline outlines overall radiographic radiographically range respect revealed reveals
  see shown sign signs significant specifically that this typical usual we

# A concept may be called by its own name and its `say` in the lexicon, and with these words. The lexicon's synonyms
# will not do: a reader takes "PICC" for a catheter, but not every catheter is a PICC.
equal_words:
  heart: cardiac cardiomediastinal cardio
  cardiomegaly: heart cardiac enlarged enlargement
  mediastinum: mediastinal cardiomediastinal cardio
  pulmonary vasculature: vascularity vascular
  lung: lungs pulmonary
  bones: bony osseous skeletal
  lung opacity: airspace air space disease
  consolidation: airspace air space pulmonary
  atelectasis: atelectatic change
  lung lesion: pulmonary
  hyperinflation: lungs hyperinflated hyperexpanded hyperexpansion
  tortuous aorta: thoracic
  aortic calcification: aorta calcified calcifications
  degenerative changes: change
  interstitial markings: prominent
  left: lung
  right: lung
  bilateral: lungs
  base: basilar basal bibasilar
  mild: mildly
  moderate: moderately
  severe: severely
  minimal: minimally
