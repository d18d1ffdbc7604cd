# The details that the editor offers for each finding, in the lexicon's words. Model-written.
# A finding that the lexicon lets have a side gets all three, unless `side` says otherwise. A `measurement` is typed.
- findings: [lung opacity, consolidation, pneumonia, aspiration, density]
  place: &lungs [apex, upper zone, mid zone, base, upper lobe, middle lobe, lingula, lower lobe, retrocardiac, hilum]
  kind: [focal, patchy, streaky, multifocal, diffuse]
- findings: [atelectasis]
  size: &grades [minimal, mild, moderate, severe]
  place: *lungs
  kind: [subsegmental, streaky, patchy]
- findings: [scarring, fibrosis, interstitial markings, interstitial lung disease, emphysema, bronchiectasis,
    bronchial wall thickening, bronchovascular crowding, volume loss]
  size: *grades
  place: *lungs
- findings: [lung lesion, nodule, mass, granuloma]
  size: [small, large]
  place: *lungs
  kind: [multiple, calcified]
  measurement: &example [8 mm]
- findings: [bulla]
  measurement: *example
  size: [small, large]
  place: *lungs
- findings: [malignancy, tuberculosis, hyperlucency]
  place: *lungs
- findings: [edema]
  size: *grades
  kind: [interstitial, diffuse]
- findings: [vascular congestion, vascular prominence, heart failure, low lung volumes, hyperinflation, copd,
    costophrenic blunting, elevated hemidiaphragm, flattened diaphragm, enlarged cardiomediastinum, tortuous aorta,
    aortic ectasia, aortic calcification, hilar enlargement, osteopenia]
  size: *grades
- findings: [cardiomegaly]
  size: [borderline, mild, moderate, severe]

- findings: [pleural effusion]
  size: &amounts [minimal, small, moderate, large]
  kind: [loculated]
- findings: [pneumothorax]
  size: *amounts
  place: [apex, base]
  kind: [tension, loculated]
  measurement: *example
- findings: [pleural thickening, pleural other]
  size: *grades
  place: [apex, base]
  kind: [calcified]
- findings: [hiatal hernia, pericardial effusion, pneumomediastinum, pneumoperitoneum]
  size: [small, moderate, large]
- findings: [mediastinal shift, tracheal deviation]
  side: [left, right]
  size: *grades
- findings: [lymphadenopathy, calcified lymph node]
  place: [hilum, mediastinum, paratracheal]

- findings: [fracture]
  place: &bones [rib, clavicle, sternum, thoracic spine, shoulder]
  kind: [displaced, nondisplaced, old, multiple]
- findings: [bone lesion]
  place: *bones
- findings: [degenerative changes]
  size: *grades
  place: [thoracic spine, lumbar spine, shoulder]
- findings: [vertebral deformity, scoliosis, kyphosis]
  side: []
  size: *grades

- findings: [endotracheal tube, tracheostomy tube, enteric tube]
  side: []
