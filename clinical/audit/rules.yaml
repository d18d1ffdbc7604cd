# How the audit compares. What matters, and what supports or rules out what, is in the lexicon. Model-written.

# Degrees that differ by a step are different.
steps: {borderline: 1, minimal: 1, mild: 1, small: 1, moderate: 2, large: 3, severe: 3}

# No two places in one list are the same place.
apart:
  - [upper lobe, middle lobe, lower lobe]
  - [lingula, middle lobe, lower lobe, apex]
  - [upper zone, middle lobe, lower lobe]
  - [upper zone, mid zone, base]
  - [apex, mid zone, base]
  - [upper lobe, base]
  - [upper lobe, retrocardiac]
  - [upper zone, retrocardiac]
  - [apex, retrocardiac]
  - [apex, hilum]
  - [rib, clavicle, sternum, shoulder, thoracic spine, lumbar spine, neck]
  - [rib, clavicle, sternum, shoulder, spine]
# Where one of these is named, a zone beside it only says where in it: "apical segment of the lower lobe".
lobes: [upper lobe, middle lobe, lower lobe, lingula]

# Landmarks that are one place to a device.
alike:
  - [trachea, above the carina]
  - [stomach, below the diaphragm]
  - [pleural space, apex or base]
  - [lung, bronchus]
  - [pharynx, neck]

# Modifiers of which a finding has one.
opposites:
  - [displaced, nondisplaced]
  - [single, multiple]
  - [tension, small]
  - [tension, minimal]

# Grounds for suspecting these conclusions, but not for stating them as certain.
only_suggests:
  lung opacity: [pleural effusion]

# These go with another finding of their sentence, and the impression need name only that one.
companions: [atelectasis, volume loss, subcutaneous emphysema, tracheal deviation, mediastinal shift]
# These only describe, so a diagnosis that the lexicon lacks may stand for them.
vague: [lung opacity, density, lucency, hyperlucency, air fluid level, interstitial markings, calcification,
  aortic calcification, enlarged cardiomediastinum, costophrenic blunting, vascular prominence, volume loss, foreign body]

# Disease nearby moves, hides or spares these. A sentence about one that was not understood is listed as unchecked, and
# flagged only where the impression states nothing significant.
bystanders: [heart, trachea, hilum, mediastinum, lung, lung volumes, diaphragm, costophrenic angle, pulmonary vasculature,
  upper lobe, lower lobe, upper zone, apex, base]

# Regular expressions for the signs of a diagnosis that are described and not named. A sentence needs all of one list.
signs:
  pneumothorax:
    - ['pleura|lung (?:edge|margin)|edge of the \w* ?lung', '\b(?:line|edge|margin|separat\w+|gap|dehiscence|retract\w+|air|gas)\b']
    - ['marking|vessel|vascular|avascular', '\b(?:no|not|absen\w+|without|devoid|lack\w*|stop\w*|fail\w*|avascular)\b']
    - ['sulcus|costophrenic', 'deep|lucen']
    - ['lucen|\b(?:air|gas)\b(?!.fluid)', 'apex|apical|hemithorax|around the \w* ?lung|\brim\b']
  pneumomediastinum:
    - ['lucen|\b(?:air|gas)\b(?!.fluid)', 'mediastin|heart|cardiac|aort|trachea|great vessels|thym|pulmonary artery']
    - ['continuous diaphragm|spinnaker|angel.wing|ring.around']
  pneumopericardium: [['lucen|\b(?:air|gas)\b(?!.fluid)|halo', 'heart|cardia']]
  pneumoperitoneum:
    - ['lucen|\b(?:air|gas)\b(?!.fluid)|crescent', 'diaphragm|subphrenic|liver|falciform|bowel wall']
    - ['rigler|football|cupola|both sides of the bowel']
  subcutaneous emphysema: [['lucen|\b(?:air|gas)\b(?!.fluid)', 'soft tissue|chest wall|neck|pectoral|axill|supraclavicular|muscle']]
  pleural effusion:
    - ['menisc|veil|layering|gradient|\bfluid\b']
    - ['costophrenic|cp angle|sulcus|recess', 'blunt|obscur|obliterat|lost|loss|fill|effac|hazy|blur|flatten']
  edema: [['kerley|septal|bat.?s?.?wing|butterfly|cuffing|indistinct|perihilar ha[zl]|redistribut|diversion|cephali[sz]']]
  heart failure: [['kerley|septal|bat.?s?.?wing|butterfly|cuffing|redistribut|diversion|cephali[sz]']]
  pneumonia: &airspace
    - ['bronchogram|airspace|alveolar|silhouette sign|infiltrat|inflammat|tree.in.bud']
    - ['(?:heart|cardiac) border|diaphragm', 'obscur|lost|loss|indistinct|silhouett|effac']
  consolidation: *airspace
  atelectasis:
    - ['fissure|hilum', 'displac|elevat|depress|pulled|drawn|raised|shift|bow']
    - ['golden|luftsichel|sail sign|juxtaphrenic|triangular|\bbands?\b|airless|wedge']
  fracture:
    - ['cort(?:ex|ic)', 'step|break|breach|discontinu|disrupt|irregular|buckl|interrupt|offset']
    - ['\bribs?\b|clavic|stern|scapul|humer|vertebra', 'lucen|step|break|broken|discontinu|offset|angulat|callus|fragment|height']
  dislocation: [['glenoid|humeral head|joint', 'inferior|anterior|posterior|medial|below|out of|empty|displac|widen']]
  hiatal hernia: [['retrocardiac|behind the heart|above the diaphragm', '\b(?:air|gas|stomach|gastric)\b']]
  diaphragmatic injury: [['stomach|bowel|gastric|colon', 'hemithorax|chest|above the']]
  pericardial effusion: [['globular|bottle|flask|fat pad sign']]
  mediastinal shift: &pushed [['mediastin|trachea|heart', 'push|displac|drawn|pulled|shift|deviat']]
  tracheal deviation: *pushed
  elevated hemidiaphragm: [['diaphragm', 'high|risen|rais']]
  cardiomegaly: [['heart|cardiac', 'half|exceed|globular|wide']]
  copd: &overinflated [['retrosternal|barrel|flatten|attenuat|(?:ap|anteroposterior) diameter']]
  emphysema: *overinflated
  hyperinflation: *overinflated
  bronchiectasis: [['tram|ring shadow|signet|dilated (?:bronch|airway)']]
  lymphadenopathy: [['hil(?:um|a)|paratracheal|window|subcarinal', 'lobulat|bulk|full|thick|widen|convex|enlarg']]
  tuberculosis: [['miliary|cavit|ghon|innumerable']]
  lung abscess: [['cavit']]
  malignancy: [['spiculat|cannon.?ball|destr[ou]|lytic|lobulat|golden']]
  aortic injury: [['aort|mediastin', 'indistinct|obscur|widen|loss|lost|abnormal|displac']]
  pulmonary embolism: [['hampton|westermark|oligemi|oligaemi|wedge']]
  pulmonary hypertension: [['pruning|pruned|pulmonary (?:arter|trunk)']]
  bowel obstruction: [['bowel|loops|colon', 'dilat|disten']]
  foreign body: [['radi?o.?(?:paque|opaque|dense)|metallic|coin|battery|pellet|fragment']]
