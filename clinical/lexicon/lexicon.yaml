# The annotator's medical knowledge. Model-written; docs/annotator.md describes every field.
#
# Phrases ignore letter case and hyphens, and the last word may be plural. The longest phrase wins.
#   lung|pulmonary nodule      either word
#   (pleural) effusion         an optional word
format_version: 3

spellings: {oedema: edema, oedematous: edematous, haemothorax: hemothorax, haemopneumothorax: hemopneumothorax,
  haemodialysis: hemodialysis, oesophageal: esophageal, tumour: tumor, osseus: osseous, visualised: visualized,
  demineralisation: demineralization, favoured: favored, favour: favor, calibre: caliber, tunnelled: tunneled,
  nl: normal, nml: normal, clr: clear, effn: effusion, eff: effusion, pulm: pulmonary, atx: atelectasis, dz: disease,
  abnl: abnormal, mod: moderate, haematoma: hematoma, haemorrhage: hemorrhage, vols: volumes, cath: catheter,
  jct: junction, oesophagus: esophagus, plural: pleural, cephalisation: cephalization, calcs: calcifications,
  hyperinsufflation: hyperinflation, oligaemia: oligemia, goitre: goiter, haemopericardium: hemopericardium,
  pulmones: lungs, pulmo: lung, et: and, ao: aorta, th: t, dexter: right, pneu: pneumothorax, consol: consolidation,
  localisation: localization, favours: favors, favouring: favoring,
  lns: nodes, jxn: junction, fxs: fractures, subq: subcutaneous}
plurals: {pneumothorax: pneumothoraces, hemothorax: hemothoraces, hydropneumothorax: hydropneumothoraces, apex: apices,
  hilum: hila, sulcus: sulci, vertebra: vertebrae, bulla: bullae, metastasis: metastases, prosthesis: prostheses,
  sinus: sinuses}

# How much a finding matters is said here and nowhere else, as its `importance`:
#   incidental    may stay out of an impression
#   notable       is stated, and the study is not normal
#   significant   is stated, and nothing reassures
#   acute         also raises a study's priority
#   critical      also comes first
# `when` gives another importance for a modifier, place, change or word of the mention. The highest that applies wins.
# "No acute abnormality" may stand beside a notable finding only if that is `harmless`: always, or with one of the
# listed modifiers or changes. Nothing that is new, worse or `alarming` is.
# A finding that is `like` another takes from it every field that it does not give itself, except its wording.
# A `sign` that the report explains ("opacity, likely scarring") counts as its explanation does, but stays notable.
findings:
  # Lungs
  lung opacity:
    vague: true
    explains: [air bronchogram]
    importance: acute
    sign: true
    when: {streaky: notable, minimal: notable, chronic: notable, calcified: notable}
    labels: [lung opacity]
    say: an opacity
    synonyms: [opacity, opacification, opacified, infiltrate, infiltration, airspace|alveolar disease|process|shadowing,
      air space disease|process|shadowing, shadowing, haziness, ground glass (opacity|change), white out,
      radiopacity, opaqueness, radio opacity, loss of aeration|transparency|translucency, veil like density,
      fluffy|hazy|confluent|alveolar|airspace|flocculent|mottled|blotchy|cloudy|woolly density,
      increased attenuation, hypotransparency, hypodiaphany,
      ill defined (increased) density,
      whiteout, veiling, infiltrative change|lesion,
      decreased|reduced|diminished transparency|translucency|transradiancy|lucency, ggo,
      parenchymal|pulmonary thickening, infiltrative|infiltrating|exudative shadow, alveolar syndrome, pyknosis, haze,
      reduction|decrease in|of (the) transparency|translucency|diaphany|aeration, high density shadow, density increase,
      increase in|of density, alveolar occupation|filling, frosted glass, hypotransparent,
      reduced radiolucency, patchy|cord|flake|sheet|spot (like) shadow, densification, space occupying shadow,
      focal shadow, white lung]
    supports: [pneumonia, atelectasis, consolidation, edema, scarring, pleural effusion, nodule, mass, lung lesion,
      aspiration, fibrosis, interstitial lung disease, tuberculosis, malignancy, granuloma, interstitial markings,
      bronchiectasis, bronchovascular crowding, density, pulmonary contusion, lung abscess, ards]
    rules_out: [consolidation]
    not_at: &outside [limb, joint, abdomen, head, neck]
  consolidation:
    vague: true
    explains: [lung opacity, density, air bronchogram]
    importance: acute
    labels: [consolidation]
    synonyms: [consolidative (opacity|change|process), consolidated, consolidating,
      parenchymal|alveolar|pulmonary condensation, focus|foci of condensation]
    supports: [pneumonia, atelectasis, aspiration, lung opacity, edema, pulmonary contusion, ards]
    rules_out: [air bronchogram]
  air bronchogram: {like: consolidation, explains: [], rules_out: [], say: an air bronchogram,
    synonyms: [aerobronchogram, air bronchography, bronchopneumogram]}
  pneumonia:
    explains: [lung opacity, consolidation, air bronchogram, density, bronchial wall thickening]
    importance: acute
    labels: [pneumonia]
    synonyms: [bronchopneumonia, infection, infectious|infective (process|etiology|change), pneumonic, pna,
      bronchopneumonic, infectious|infective focus|foci]
    supports: [lung opacity, consolidation]
    not_at: *outside
  pneumonitis: {like: pneumonia}
  aspiration: {importance: acute}
  atelectasis:
    companion: true
    explains: [volume loss, elevated hemidiaphragm, tracheal deviation, mediastinal shift, bronchovascular crowding]
    importance: significant
    when: {minimal: notable, mild: notable, streaky: notable, subsegmental: notable, base: notable, band: notable, bands: notable,
      collapse: acute, collapsed: acute}
    harmless: [minimal, streaky, subsegmental]
    labels: [atelectasis]
    synonyms: [atelectases, atelectatic (change), collapse, collapsed, dystelectasis, dystelectases,
      dystelectatic (change), dysventilation, disventilation, dysventilatory, ventilatory disorder,
      compressive|compression|passive atelectasis, ventilation disturbance, compressed lung|parenchyma]
    supports: [lung opacity, volume loss]
    not_at: [spine, thoracic spine, lumbar spine, limb, joint, abdomen]
  pulmonary contusion: {importance: acute, say: a pulmonary contusion, not_at: [soft tissue, limb, head, abdomen],
    synonyms: [contusion]}
  pulmonary laceration: {like: pulmonary contusion, say: a pulmonary laceration, synonyms: [(lung) laceration]}
  pulmonary hemorrhage: {like: pulmonary contusion, synonyms: [alveolar hemorrhage]}
  lung abscess: {explains: [air fluid level, cavitary lesion],
    importance: acute, say: a lung abscess, synonyms: [abscess], not_at: *outside}
  ards: {importance: acute, located: false, say: ARDS, synonyms: [(acute|adult) respiratory distress syndrome],
    supports: [edema, lung opacity]}
  lucency:
    vague: true
    importance: significant
    say: a lucency
    synonyms: [lucent (area|line|focus)]
    supports: [pneumothorax, pneumomediastinum, pneumoperitoneum, subcutaneous emphysema, pneumopericardium, fracture,
      bone lesion, bulla, emphysema]
  air fluid level:
    vague: true
    importance: significant
    sign: true
    say: an air-fluid level
    synonyms: [fluid level, gas fluid level, hydroaerial|hydroaeric|liquid level, hydro aerial|aeric level,
      gas|air liquid level|plane, niveau]
    supports: [lung abscess, hiatal hernia, pleural effusion, pneumothorax, bowel obstruction, cavitary lesion]
  volume loss:
    vague: true
    companion: true
    importance: significant
    sign: true
    synonyms: [loss of (lung) volume, volume reduction, volumetric loss, reduction of (the) volume, reduced in volume]
    supports: [atelectasis, scarring]
  edema:
    explains: [vascular congestion, vascular prominence, interstitial markings, bronchial wall thickening, lung opacity,
      septal lines]
    importance: acute
    labels: [edema]
    say: pulmonary edema
    synonyms: [fluid|volume overload, waterlogged, wet lung, alveolar flooding, interstitial|alveolar fluid]
    supports: [heart failure, vascular congestion, lung opacity]
    not_at: &not_lung [limb, joint, abdomen, head, neck, soft tissue, breast]
  septal lines: {vague: true, importance: acute, labels: [edema], synonyms: [kerley (a) (and) (b) line, septal line],
    supports: [edema, heart failure, vascular congestion, lymphangitic carcinomatosis]}
  vascular congestion:
    explains: [vascular prominence]
    importance: acute
    labels: [edema]
    say: pulmonary vascular congestion
    synonyms: [(pulmonary) (vascular|venous) congestion|engorgement, congested, congestive change, cephalization,
      vascular redistribution,
      (pulmonary) venous hypertension, upper lobe (blood|venous) diversion, pulmonary stasis,
      stasis in the pulmonary|small|lesser circulation, venocapillary hypertension, upper zone|lobe redistribution,
      cephalized, cranialization, redistribution of (the) flow, flow redistribution,
      redistribution to the upper field|lobe|zone, dilated upper lobe vein, upper lobe veins (are) dilated,
      vascular overload, stasis of the small|lesser|pulmonary circulation,
      overload of the small|lesser|pulmonary circulation, pulmonary blood stasis, hilar overload,
      redistribution of the circulation, redistribution of (the) blood flow]
    supports: [edema, heart failure]
  vascular prominence:
    vague: true
    importance: significant
    labels: [edema]
    say: pulmonary vascular prominence
    supports: [vascular congestion, edema, pulmonary hypertension]
  heart failure:
    explains: [edema, vascular congestion, vascular prominence, interstitial markings, bronchial wall thickening,
      lung opacity, cardiomegaly, costophrenic blunting, septal lines]
    importance: acute
    labels: [edema]
    located: false
    synonyms: [(congestive) (heart|cardiac) failure, chf, ccf, lvf, left ventricular failure, cardiac decompensation]
    supports: [edema]
  lung lesion:
    importance: significant
    labels: [lung lesion]
    say: a lung lesion
    synonyms: [pulmonary|parenchymal|coin|spiculated|nodular lesion, pulmonary lump|growth, cannonball (lesion),
      coin shaped|like opacity|shadow|lesion|focus]
    supports: [malignancy, nodule, mass, tuberculosis, lung abscess]
    rules_out: [nodule, mass, cavitary lesion, miliary nodules]
  cavitary lesion: {like: lung lesion, say: a cavitary lesion,
    synonyms: [cavitating lesion, cavitation, cavitary, cavity, cavitated lesion, thick|thin walled cavity],
    explains: [air fluid level]}
  nodule:
    importance: significant
    sign: true
    when: {calcified: incidental, partially: significant, partly: significant, innumerable: significant,
      diffuse: significant}
    labels: [lung lesion]
    say: a nodule
    synonyms: [nodular density|focus|foci|shadow, round|rounded|circular|spherical focus|foci,
      nodularity, micronodule, nodular image|formation, micronodulation, micronodular pattern, pseudonodular image]
    supports: [granuloma, granulomatous disease, malignancy, lung lesion, mass, tuberculosis, sarcoidosis]
    not_at: *not_lung
  miliary nodules: {like: nodule, importance: acute, sign: false, when: {},
    synonyms: [miliary nodule|nodularity|focus|foci|pattern|shadow|mottling]}
  mass:
    importance: significant
    labels: [lung lesion]
    say: a mass
    synonyms: [mass lesion, tumor]
    supports: [malignancy, lung lesion, goiter, lymphoma]
    not_at: *not_lung
  malignancy:
    importance: significant
    synonyms: [neoplasm, neoplastic, cancer, carcinoma, metastasis, metastatic (disease), secondaries, mets,
      lymphoproliferative (disease|disorder)]
  density:
    vague: true
    importance: significant
    sign: true
    when: {calcified: incidental, streaky: notable}
    say: a density
    synonyms: [radiodensity, double density]
    supports: [nodule, granuloma, atelectasis, scarring, pneumonia, lung opacity, hiatal hernia, mass]
  granuloma:
    importance: incidental
    when: {innumerable: significant, nodular: notable, uncertain: significant}
    labels: [granuloma]
    say: a granuloma
    synonyms: [granulomata, ghon focus|complex, calcified primary complex]
    supports: [granulomatous disease, nodule]
  granulomatous disease:
    importance: incidental
    labels: [granuloma]
    synonyms: [granulomatous (infection|process|change|sequela|sequelae), histoplasmosis (infection)]
  tuberculosis:
    importance: acute
    when: {old: notable}
    synonyms: [tb, tuberculous (disease|infection|process), tuberculosis infection, koch (s), kochs, ptb]
  sarcoidosis: {importance: significant, synonyms: [sarcoid]}
  scarring:
    importance: incidental
    when: {uncertain: notable, diffuse: notable, nodular: significant}
    labels: [scarring]
    synonyms: [scar, cicatrix, cicatricial, fibrous cord|strand|streak|band|stria|striae|tract (shadow), scarred,
      fibrocicatricial|fibroretractile|fibrosclerotic tract|change|strand|outcome, fibro sclerotic outcome,
      fibrocalcific change, parenchymal band, fibrous change, fibrocalcific focus|foci|lesion|sequela|sequelae,
      post specific change, post inflammatory residue|change, scar like streak]
    supports: [fibrosis]
  fibrosis:
    explains: [interstitial markings, honeycombing, volume loss, low lung volumes]
    importance: significant
    labels: [scarring]
    synonyms: [fibrotic (change)]
    supports: [scarring, interstitial lung disease]
  honeycombing: {like: fibrosis, vague: true, explains: [interstitial markings],
    synonyms: [honeycomb (pattern|lung|change)]}
  interstitial markings:
    vague: true
    importance: significant
    harmless: [chronic]
    sign: true
    when: {chronic: notable}
    labels: [interstitial markings]
    say: increased interstitial markings
    synonyms: [interstitial|reticular (lung) marking|prominence|pattern|change|thickening|abnormality, reticulation,
      interstitial|reticular syndrome|drawing|shadow, septal thickening,
      increase in (the) (lung|interstitial|peribronchial|bronchovascular) marking, reticulonodular pattern]
    supports: [edema, fibrosis, interstitial lung disease, emphysema, copd, scarring, pneumonia, lung opacity,
      heart failure]
  interstitial lung disease:
    explains: [interstitial markings, honeycombing, volume loss, low lung volumes]
    importance: significant
    labels: [interstitial markings]
    synonyms: [interstitial disease, ild]
    supports: [fibrosis]
  bronchovascular crowding:
    importance: incidental
    synonyms: [(vascular) crowding, crowded, crowds]
    supports: [low lung volumes, atelectasis]
  bronchiectasis: {importance: significant, synonyms: [bronchiectatic (change)]}
  bronchial wall thickening:
    importance: significant
    vague: true
    synonyms: [peribronchial cuffing|thickening, bronchial cuffing|thickening,
      thickening|cuffing of (the) bronchial wall, thickened bronchial wall, bronchial walls are thickened]
    supports: [bronchitis, edema]
  bronchitis: {importance: significant, synonyms: [bronchitic (change), bronchiolitis, peribronchitis, bronchopathy],
    explains: [bronchial wall thickening]}
  low lung volumes:
    importance: notable
    when: &one_sided {left: significant, right: significant, unilateral: significant}
    harmless: true
    labels: [low lung volumes]
    located: false
    synonyms: [low volume, lower lung volume, hypoinflation, hypoinflated, hypoventilation, hypoventilated,
      hypoventilatory, hypoexpanded,
      hypoaerated, underinflated, underinflation, under inflated|expanded, underexpanded, poorly inflated|expanded,
      poor|shallow|limited|suboptimal|low inspiration, poor|shallow|limited|suboptimal|low inspiratory effort|volume,
      shallow breath, inspiration is shallow|poor|limited|suboptimal]
    supports: [atelectasis, bronchovascular crowding]
  hyperinflation:
    explains: [flattened diaphragm]
    importance: notable
    when: *one_sided
    harmless: true
    companion: true
    labels: [hyperinflation]
    located: false
    synonyms: [hyperinflated, hyperexpanded, hyperexpansion, hyperaerated, hyperaeration, hyperdistended, overinflated,
      overinflation, overexpanded, hyper|over inflated|expanded|inflation|expansion|aerated,
      lungs are voluminous, voluminous lung, overdistended,
      thoracic|pulmonary distension|overdistension|hyperdistension, hyperdistension, excessively aerated,
      increased aeration, lungs are large (in) (volume)]
    supports: [emphysema, copd]
  emphysema:
    explains: &overinflated [hyperinflation, flattened diaphragm, hyperlucency]
    importance: notable
    when: {interstitial: significant, mediastinum: critical}
    harmless: true
    labels: [hyperinflation]
    synonyms: [emphysematous (change|disease)]
    supports: [copd, hyperinflation]
    not_at: [soft tissue, neck]
  copd:
    explains: *overinflated
    importance: notable
    harmless: true
    labels: [hyperinflation]
    located: false
    say: COPD
    synonyms: [(chronic) obstructive (pulmonary|lung|airway|airways) disease]
    supports: [emphysema, hyperinflation]
  bulla: {importance: notable, harmless: [small, chronic, stable], say: a bulla,
    synonyms: [bullous (disease|change), bleb], supports: [emphysema, copd]}
  hyperlucency: {vague: true, importance: notable, harmless: true, when: *one_sided,
    synonyms: [hyperlucent, hypertransparency, hyperdiaphany, hypertranslucency,
    hypertranslucent, hyperclarity, hypertransparent,
    increased translucency|transparency|radiolucency,
    increase in (the) translucency|transparency], supports: [emphysema, copd]}
  air trapping: {importance: significant, supports: [emphysema, copd, foreign body], explains: [hyperlucency]}
  oligemia: {importance: significant, vague: true, supports: [pulmonary embolism, emphysema]}
  inflammatory change: {importance: acute, say: inflammatory change, not_at: *not_lung, supports: [pneumonia],
    synonyms: [inflammatory|phlogistic process|focus|foci|lesion], explains: [lung opacity, density]}
  mucus plugging: {importance: significant, synonyms: [mucus|mucous plug|plugging, mucoid impaction],
    supports: [atelectasis, bronchiectasis]}
  lung cyst: {importance: significant, say: a lung cyst, synonyms: [pulmonary cyst], supports: [bulla]}
  hydatid cyst: {importance: significant, say: a hydatid cyst, explains: [air fluid level]}
  mycetoma: {importance: significant, say: a mycetoma, synonyms: [fungus|fungal ball]}
  septic emboli: {importance: acute, synonyms: [septic (pulmonary) embolism|embolus|emboli]}
  pneumoconiosis: {importance: significant, supports: [fibrosis], explains: [interstitial markings]}
  silicosis: {like: pneumoconiosis}
  asbestosis: {like: pneumoconiosis}
  lymphangitic carcinomatosis: {importance: significant, supports: [malignancy], explains: [interstitial markings],
    synonyms: [carcinomatous lymphangitis, lymphangitis|lymphangiosis carcinomatosa, lymphangitic spread]}
  lymphoma: {like: malignancy}

  # Pleura and diaphragm
  pleural effusion:
    explains: [costophrenic blunting]
    importance: acute
    labels: [pleural effusion]
    say: a pleural effusion
    synonyms: [effusion, pleural fluid (collection), pleural collection, hydrothorax,
      fluid in|within|along the (minor|major|horizontal|oblique) fissure, fissural fluid,
      layering|subpulmonic|subpulmonary|basal fluid, subpulmonic|subpulmonary collection,
      fluid tracks|tracking|layers|layering, pleuritic collection|fluid, liquid (pleural) effusion,
      pleural blade|outpouring|exudate, fluid in the interlobar fissure, encapsulated|encysted fluid,
      fluid meniscus, meniscus of fluid]
    supports: [heart failure, costophrenic blunting]
    rules_out: [hemothorax, empyema]
    implied: [pleura]
    not_at: [limb, joint, shoulder, head, pericardium]
  hemothorax: {like: pleural effusion, importance: critical, say: a hemothorax, synonyms: [hematothorax]}
  empyema: {like: pleural effusion, importance: critical, say: an empyema, synonyms: [pyothorax]}
  pneumothorax:
    explains: [pleural line, absent lung markings, deep sulcus sign, lucency, hyperlucency, air fluid level]
    sought_after: [chest tube, catheter, pacemaker, defibrillator, biopsy, thoracentesis, thoracocentesis, drainage,
      drain, line, bronchoscopy, puncture, insertion, inserted, placement]
    importance: critical
    labels: [pneumothorax]
    say: a pneumothorax
    synonyms: [ptx, pneumo thorax, pleural air|gas (collection), rim|sliver of pleural air,
      air|gas between the lung and (the) (chest) wall, pnx, flap|flaps of pneumothorax|pnx,
      pleural detachment|dehiscence, pneumothorax chamber|line, pleural separation]
  absent lung markings:
    vague: true
    importance: acute
    say: loss of lung markings
    synonyms: [no|absent|without (visible|discernible) (peripheral) lung|pulmonary|vascular|bronchovascular markings,
      absence|lack|loss|devoid of (the) (peripheral) (lung|pulmonary|vascular|bronchovascular) markings]
    supports: [pneumothorax, bulla]
  pleural line: {vague: true, importance: acute, labels: [pneumothorax],
    say: a pleural line, synonyms: [(visceral) pleural line|edge],
    supports: [pneumothorax]}
  deep sulcus sign: {like: pleural line, labels: [], say: a deep sulcus sign, synonyms: [deep sulcus]}
  pleural other:
    importance: significant
    labels: [pleural other]
    say: pleural disease
    synonyms: [pleural disease, fibrothorax]
  pleural thickening:
    vague: true
    importance: significant
    harmless: [chronic, stable]
    when: {apex: notable, chronic: notable, stable: notable, minimal: notable, fissural: notable}
    labels: [pleural other]
    synonyms: [pleural plaque|scarring|reaction|capping|cap, capping, fissural thickening, pachypleuritis,
      pleural callosity, pleural dome callosity, pleural rind|peel, apical cap]
    supports: [scarring, pleural other]
  costophrenic blunting:
    vague: true
    importance: significant
    harmless: [chronic, stable]
    sign: true
    when: {chronic: notable}
    labels: [costophrenic blunting]
    implied: [costophrenic angle]
    supports: [pleural effusion, pleural thickening, scarring]
  elevated hemidiaphragm:
    importance: notable
    harmless: [minimal, mild, chronic, stable]
    labels: [elevated hemidiaphragm]
    say: hemidiaphragm elevation
    implied: [diaphragm]
    supports: [eventration, volume loss, atelectasis]
  eventration:
    importance: incidental
    say: diaphragmatic eventration
    implied: [diaphragm]
    supports: [elevated hemidiaphragm]
    synonyms: [diaphragmatic relaxation]
  flattened diaphragm:
    importance: notable
    harmless: true
    say: flattening of the diaphragm
    implied: [diaphragm]
    supports: [hyperinflation, emphysema, copd]
  depressed diaphragm: {importance: significant, vague: true, companion: true, say: depression of the diaphragm,
    implied: [diaphragm], supports: [hyperinflation, emphysema, copd]}
  diaphragmatic hernia: {importance: significant, say: a diaphragmatic hernia, implied: [diaphragm]}
  pleural adhesion: {importance: notable, harmless: [chronic, old, stable], say: a pleural adhesion,
    synonyms: [pleurodiaphragmatic adhesion, pleuro diaphragmatic adhesion,
    (diaphragmatic) tenting, tented diaphragm, adhesion], supports: [pleural thickening, scarring]}
  bronchopleural fistula: {importance: acute, say: a bronchopleural fistula}
  mesothelioma: {like: malignancy, explains: [pleural thickening]}

  # Heart, mediastinum and vessels
  narrow heart: {importance: notable, harmless: [chronic, stable], located: false, say: a narrow heart,
    supports: [emphysema, copd]}
  dextrocardia: {importance: significant, located: false}
  cardiac tamponade: {importance: critical, located: false, synonyms: [(pericardial) tamponade],
    supports: [pericardial effusion]}
  goiter: {importance: significant, say: a goiter, synonyms: [struma], explains: [tracheal deviation]}
  tracheal narrowing: {importance: significant, implied: [trachea]}
  esophageal perforation: {importance: critical, located: false, say: an esophageal perforation,
    synonyms: [esophageal rupture], explains: [subcutaneous emphysema]}
  bowel perforation: {importance: critical, located: false, say: a bowel perforation,
    synonyms: [intestinal perforation]}
  bowel distension: {importance: significant, located: false, supports: [bowel obstruction],
    synonyms: [bowel|intestinal distension|distention|dilatation|dilation, dilated|distended bowel (loop),
      dilated|distended loops of bowel]}
  soft tissue swelling: {importance: significant, vague: true, implied: [soft tissue], synonyms: [soft tissue edema,
    subcutaneous edema]}
  cardiomegaly:
    importance: notable
    harmless: [borderline, minimal, mild, chronic, stable]
    when: {moderate: significant}
    labels: [cardiomegaly]
    located: false
    supports: [heart failure, pericardial effusion, enlarged cardiomediastinum]
  chamber enlargement: {like: cardiomegaly, importance: significant, say: enlargement of a heart chamber,
    synonyms: [(left|right) ventricular|atrial|biventricular enlargement|dilatation|dilation,
      enlarged|dilated left|right ventricle|atrium, enlargement|dilatation of the left|right ventricle|atrium,
      left|right ventricle|atrium is enlarged|dilated]}
  enlarged cardiomediastinum:
    vague: true
    importance: significant
    labels: [enlarged cardiomediastinum]
    located: false
    say: mediastinal widening
    supports: [lymphadenopathy, aortic aneurysm, aortic ectasia, tortuous aorta, mass, aortic injury,
      mediastinal hematoma]
  pericardial effusion: {importance: acute, located: false, say: a pericardial effusion, synonyms: [pericardial fluid]}
  tortuous aorta:
    importance: incidental
    labels: [tortuous aorta]
    located: false
    implied: [aorta]
    say: aortic tortuosity
    supports: [aortic ectasia, aortic calcification]
  aortic ectasia:
    importance: notable
    harmless: [chronic, stable]
    when: {ectatic: incidental, ectasia: incidental, focal: significant}
    located: false
    implied: [aorta]
    supports: [aortic aneurysm, tortuous aorta]
    synonyms: [dilated aorta]
  aortic aneurysm: {importance: significant, located: false, say: an aortic aneurysm, synonyms: [aneurysm, aneurysmal]}
  aortic injury: {importance: critical, located: false, implied: [aorta], say: an aortic injury,
    synonyms: [aortic rupture|transection|tear]}
  aortic dissection: {like: aortic injury, say: an aortic dissection, synonyms: [dissection]}
  acute aortic syndrome: {like: aortic injury}
  mediastinal hematoma: {importance: critical, located: false, say: a mediastinal hematoma, supports: [aortic injury],
    synonyms: [mediastinal hemorrhage]}
  pulmonary embolism: {importance: critical, synonyms: [pulmonary embolus|emboli|thromboembolism]}
  pulmonary infarct: {like: pulmonary embolism, say: a pulmonary infarct,
    synonyms: [(pulmonary) infarction, infarct], not_at: [bones, shoulder, limb, head, heart, abdomen]}
  pneumopericardium: {importance: critical, located: false}
  diaphragmatic injury: {importance: critical, say: a diaphragmatic injury, synonyms: [diaphragmatic rupture|tear]}
  bowel obstruction: {importance: acute, located: false}
  volvulus: {like: bowel obstruction, importance: critical, say: a volvulus}
  aortic calcification:
    importance: incidental
    when: {measured: significant, displaced: significant}
    labels: [aortic calcification]
    implied: [aorta]
    located: false
    synonyms: [atherosclerosis, atherosclerotic|atheromatous (calcification|change|disease), atheroma, aortic sclerosis,
      arteriosclerosis, aortosclerosis, atheromatosis, atherosclerotic|atheromatous|atheroma plaque, atheromasia,
      calcium plaque]
    supports: [calcification]
  enlarged pulmonary artery:
    importance: significant
    say: pulmonary artery enlargement
    supports: [pulmonary hypertension]
  cardiac shunt: {importance: significant, located: false, say: a cardiac shunt,
    synonyms: [left to right shunt|shunting, right to left shunt|shunting, intracardiac shunt]}
  pulmonary hypertension: {importance: significant, located: false, synonyms: [pulmonary artery|arterial hypertension]}
  hilar enlargement:
    vague: true
    importance: significant
    implied: [hilum]
    supports: [lymphadenopathy, pulmonary hypertension, mass, sarcoidosis, enlarged pulmonary artery, lymphoma]
  lymphadenopathy: {explains: [hilar enlargement],
    importance: significant, when: {calcified: incidental},
    synonyms: [adenopathy, adenomegaly, lymphadenomegaly], supports: [sarcoidosis, malignancy]}
  calcified lymph node:
    importance: incidental
    say: a calcified lymph node
    supports: [granulomatous disease, granuloma]
  calcification:
    vague: true
    importance: incidental
    harmless: [chronic, stable]
    when: {pericardium: significant, heart: notable, cardiac: notable, ventricular: notable,
      pleura: notable, diaphragm: notable, innumerable: significant}
    not_at: [aorta]
    supports: [granuloma, granulomatous disease, aortic calcification]
    synonyms: [annular calcification]
  hiatal hernia:
    explains: [air fluid level]
    importance: notable
    harmless: true
    labels: [hiatal hernia]
    located: false
    say: a hiatal hernia
    synonyms: [hiatus|paraesophageal hernia, hiatal gastric hernia, hernia of (the) hiatus,
      (retrocardiac) stomach|gastric hernia]
  mediastinal shift: {companion: true, toward: true, implied: [mediastinum, heart], explains: [tracheal deviation],
    importance: critical, when: {minimal: significant, mild: significant}, synonyms: [shift of the mediastinum]}
  tracheal deviation: {companion: true, toward: true,
    importance: significant, implied: [trachea]}
  pneumomediastinum: {importance: critical, located: false, synonyms: [mediastinal emphysema|air|gas]}
  pneumoperitoneum:
    importance: critical
    located: false
    synonyms: [free (intraperitoneal|subdiaphragmatic|abdominal) air|gas,
      intraperitoneal|subdiaphragmatic|subphrenic (free) air|gas,
      air|gas (is) (seen|visible|identified|present|noted) under|below|beneath (the|both|either) (right|left)
      diaphragm|hemidiaphragm,
      crescent|sickle|rim of (free) air|gas (is) under|below|beneath (the|both) (right|left) diaphragm|hemidiaphragm|dome|diaphragmatic]
  subcutaneous emphysema:
    companion: true
    importance: acute
    implied: [soft tissue]
    synonyms: [subcutaneous air|gas, surgical emphysema, soft tissue emphysema|gas|air, chest wall emphysema,
      emphysema of the (adjacent) soft part|tissue, emphysema of the soft parts|tissues]

  # Bones
  fracture:
    explains: [vertebral deformity, rib deformity]
    importance: acute
    when: {old: incidental, chronic: incidental, healing: significant, infant: significant, baby: significant,
      child: significant, recent: acute, acute: acute}
    labels: [fracture]
    say: a fracture
    synonyms: [fx, fracture line|deformity, fracture fissure, cortical interruption, infraction]
    supports: [vertebral deformity, rib deformity]
  dislocation: {importance: acute, say: a dislocation, synonyms: [dislocated]}
  subluxation: {importance: acute, say: a subluxation}
  flail chest: {importance: critical, say: a flail chest, supports: [fracture]}
  bone destruction: {importance: significant, synonyms: [osteolysis, osteolyses], supports: [malignancy, bone lesion]}
  sternal dehiscence: {importance: acute, located: false}
  barrel chest: {importance: notable, harmless: true, located: false, say: a barrel chest, supports: [emphysema, copd],
    synonyms: [barrel (shaped) chest|thorax, chest|thorax is barrel shaped, chest barrel shaped]}
  vertebral deformity:
    importance: significant
    when: {old: incidental, chronic: incidental, stable: incidental}
    labels: [vertebral deformity]
    say: a vertebral compression deformity
    synonyms: [(vertebral) compression|wedge deformity, wedge compression (deformity), wedging, wedge xxxx deformity,
      (vertebral) (body) height loss, loss of (vertebral) (body) height, vertebral collapse, wedge vertebra,
      vertebral crush]
    implied: [spine]
    supports: [fracture]
  rib deformity:
    importance: significant
    when: {old: incidental, chronic: incidental, stable: incidental}
    say: a rib deformity
    implied: [rib]
    supports: [fracture]
  degenerative changes:
    importance: incidental
    labels: [degenerative changes]
    synonyms: [degenerative (change|disease), degenerate change, degenerative disc|disk|joint disease, spondylosis,
      spondylotic (change),
      osteophyte (formation), osteophytosis, spurring, arthritis, osteoarthritis, arthritic (change), djd, dish,
      disc|disk|joint space narrowing, spur, degeneration, arthrosis, spondyloarthrosis, syndesmophyte,
      diffuse idiopathic skeletal hyperostosis, degenerative alteration|manifestation|phenomena,
      osteodegenerative (change), degenerative productive change, spondylophyte,
      spondyloarthrosic|spondylarthrosic|arthrosic (change|manifestation), spondylarthrosis, osteoarthrosis,
      osteochondrosis, omarthrosis, discarthrosis, endplate sclerosis, dorsarthrosis, spondylodiscarthrosis,
      osteophytic beak|bridge|lipping, wear change, degenerative spondyloarthropathy, deforming spondylosis,
      degenerative lesion|remodeling|remodelling, spondylotic alteration, degenerative and proliferative change]
  scoliosis:
    importance: incidental
    labels: [scoliosis]
    implied: [spine]
    synonyms: [scoliotic, dextroscoliosis, levoscoliosis, dextrocurvature, levocurvature, dextro|levo curvature,
      scoliotic attitude|curvature|deviation, convex scoliosis|curvature|curve,
      dextro|levo convex|scoliotic (scoliotic) (curvature)]
  kyphosis: {importance: incidental, when: {focal: significant}, implied: [spine], synonyms: [kyphotic, hyperkyphosis,
    accentuated|increased|deepened (thoracic|dorsal) kyphosis, accentuation of the (thoracic|dorsal) kyphosis]}
  osteopenia:
    importance: incidental
    when: {focal: significant}
    located: false
    synonyms: [osteopenic, demineralization, demineralized, bone|bony rarefaction,
      reduced|decreased bone density|mineralization, reduced calcium saturation|content, calcium poor,
      rarefaction of the bone (structure), decrease|reduction in|of (the) bone density, reduction of calcium tone,
      reduced bone mineral (salt) content]
  osteoporosis: {like: osteopenia, synonyms: [osteoporotic, porotic]}
  bone lesion:
    importance: significant
    say: a bone lesion
    synonyms: [bony|osseous|lytic|sclerotic|blastic|destructive lesion,
      osteolytic|osteosclerotic|osteoblastic lesion|focus|foci|defect]
    supports: [malignancy]
  pectus deformity:
    importance: incidental
    located: false
    say: a pectus deformity
    synonyms: [pectus (excavatum|carinatum) (deformity), funnel (shaped) chest]

  # Devices and surgery
  support devices:
    importance: notable
    when: {stimulator: incidental, neurostimulator: incidental, recorder: incidental, prosthesis: incidental,
      shunt: incidental, new: notable}
    device: {}
    labels: [support devices]
    say: a support device
    synonyms: [(support|medical|implanted) device, support apparatus|line|tube|equipment, lines and|or|/ tubes,
      tubes and|or|/ lines, tube, tubing, stimulator, neurostimulator, loop recorder, (surgical|mediastinal) drain,
      cannula,
      shunt, balloon pump, iabp,
      prosthesis, prosthetic, implant, implantable, endoprosthesis, ecmo (cannula), (left) (ventricular) assist device,
      lvad, impella, ivc|caval filter, gastrostomy (tube), blake drain, intra aortic balloon pump, equipment]
    not_at: [breast]
    rules_out: [catheter, pacemaker, defibrillator, endotracheal tube, tracheostomy tube, enteric tube, chest tube]
  catheter:
    importance: notable
    device: {belongs_in: [superior vena cava, chest], misplaced_in: [right ventricle, neck,
      side vein, artery, pleural space, lung]}
    labels: [support devices]
    say: a catheter
    synonyms: [picc|pic (line|catheter), central (venous) line|catheter,
      venous|jugular|ij|subclavian|dialysis|hemodialysis line, ij catheter, cvc,
      (introducer|vascular|ij|jugular|venous) sheath, tunneled|arterial|umbilical line, uvc, uac,
      port, port a catheter, portacath, portacatheter, mediport, swan ganz (catheter), hickman (line), chemoport,
      cv port|line, c line, ijv line|sheath, shaldon (catheter), permcath, subcutaneous reservoir, introducer, cvl,
      vascath]
  pacemaker:
    importance: incidental
    device: {belongs_in: [right atrium, right ventricle, coronary sinus, chest wall, chest],
      misplaced_in: [left ventricle]}
    when: {new: notable}
    labels: [support devices]
    say: a pacemaker
    synonyms: [pacer, pacing device|lead|wire|system, ppm, (pulse) generator, cardiac device,
      atrial|ventricular lead|electrode, cardiac stimulator]
  defibrillator: {like: pacemaker, say: a defibrillator, synonyms: [icd, aicd, cardioverter (defibrillator)]}
  endotracheal tube:
    importance: notable
    device: {belongs_in: [trachea, above the carina], misplaced_in: [carina, bronchus, esophagus, pharynx, stomach],
      distance: [20, 70]}
    labels: [support devices]
    say: an endotracheal tube
    synonyms: [et|orotracheal|breathing tube, ett, endotracheal, intubated, intubation, extubated,
      extubation, tracheal tube, intubation tube|probe, endotracheal cannula]
  tracheostomy tube:
    importance: notable
    device: {belongs_in: [trachea, above the carina], misplaced_in: [carina, bronchus, esophagus], distance: [20, 90]}
    labels: [support devices]
    say: a tracheostomy tube
    synonyms: [tracheostomy, tracheostomy|tracheal cannula]
  enteric tube:
    importance: notable
    device: {belongs_in: [stomach, below the diaphragm], misplaced_in: [esophagus, gastroesophageal junction, pharynx,
      neck, trachea, carina, bronchus, lung, pleural space]}
    labels: [support devices]
    say: an enteric tube
    synonyms: [nasogastric|orogastric|ng|og|dobhoff|enteric|nasoenteric (tube), feeding|gastric|esophagogastric tube,
      ngt, ogt, gastric|nasogastric probe, ryle|ryles tube, levin tube|catheter, l tube, nasogastric catheter,
      nasojejunal|nasoduodenal (tube), enteral tube, feeding probe]
  chest tube:
    importance: notable
    device: {belongs_in: [pleural space, apex or base, chest], misplaced_in: [chest wall, below the diaphragm]}
    labels: [support devices]
    say: a chest tube
    synonyms: [chest|pleural|intercostal drain, thoracostomy|pleural tube, pigtail|pleural catheter|drain,
      thoracic drain|drainage, pleural drainage, bulau|billau drain|tube, intercostal (drainage) tube,
      buelau drain|drainage|tube, drainage tube, icc, pigtail]
  prosthetic valve:
    importance: incidental
    device: {misplaced_in: [artery]}
    labels: [support devices, surgical changes]
    located: false
    say: a prosthetic valve
    synonyms: [prosthetic|artificial|mechanical|implanted|metallic|bioprosthetic|transcatheter
      (aortic|mitral|pulmonic|tricuspid|heart|cardiac) valve, tavr, tavi, avr, mvr,
      (aortic|mitral|heart|cardiac) valve replacement|prosthesis, (aortic|mitral) valve implantation,
      (aortic|mitral) bioprosthesis, (metallic) mitral|aortic prosthesis]
  stent: {importance: incidental, say: a stent, synonyms: [stent graft, stenting],
    device: {misplaced_in: [right ventricle, right atrium, left ventricle, pulmonary artery]}}
  surgical changes:
    importance: incidental
    labels: [surgical changes]
    say: postsurgical changes
    synonyms: [postsurgical|postoperative|postop (change), post surgical|operative (change), surgery,
      thoracotomy, mastectomy, cholecystectomy, resection, (spinal) fusion, hardware, arthroplasty, vats,
      (lung|heart) transplant|transplantation, wedge resection, segmentectomy, esophagectomy, thoracoplasty,
      pleurectomy, pleurodesis, laparotomy, gastrectomy, strumectomy, arthroprosthesis, nephrectomy, plate and screw,
      suture|bone anchor, fixation|fusion plate|rod, (rotator) cuff repair]
  lobectomy: {like: surgical changes, importance: notable, harmless: true, say: lobectomy changes,
    explains: [volume loss, elevated hemidiaphragm, displacement],
    synonyms: [bilobectomy]}
  pneumonectomy: {like: surgical changes, importance: notable, harmless: [chronic, old, stable],
    explains: [volume loss, elevated hemidiaphragm, lung opacity, mediastinal shift, tracheal deviation],
    say: pneumonectomy changes}
  sternotomy:
    importance: incidental
    labels: [surgical changes]
    located: false
    say: sternotomy changes
    synonyms: [(midline|median) sternotomy (change|wire|suture), sternal wire|suture|cerclage,
      sternal (wire) stitch|stitches, sternorrhaphy (wire)]
    supports: [surgical changes]
  coronary bypass: {like: sternotomy, say: coronary bypass changes,
    synonyms: [cabg, (coronary) (artery) bypass (graft|grafting|surgery), (myocardial|coronary) revascularization,
    aortocoronary bypass]}
  sternal wire fracture:
    importance: notable
    harmless: [chronic, stable]
    labels: [surgical changes]
    located: false
    say: a sternal wire fracture
    synonyms: [(sternal|sternotomy) wire fracture,
      fractured (upper|lower|superior|inferior|top|first|second) (median) (sternal|sternotomy) wire,
      fracture of (the|a) (upper|lower|superior|inferior|top|first|second) (sternal|sternotomy) wire]
    supports: [surgical changes, sternotomy]
  surgical clips:
    importance: incidental
    labels: [surgical changes]
    synonyms: [(surgical) clip, mitraclip]
    supports: [surgical changes]
  surgical staples: {like: surgical clips, synonyms: [(surgical) staple]}
  suture material: {like: surgical clips, synonyms: [suture (line), wire cerclage|suture]}
  foreign body: {importance: significant, say: a foreign body,
    synonyms: [bullet (fragment), ballistic fragment, shrapnel, pellet, guidewire, guide wire]}

  # What a descriptor names `elsewhere`. These say little without their sentence, so an impression quotes it.
  dilatation: &general {importance: significant, vague: true, companion: true, general: true}
  prominence: *general
  narrowing: *general
  thickening: *general
  displacement: *general
  deformity: *general
  blurred outline: *general

  acute abnormality:
    importance: acute
    only_denied: true
    located: false
    say: acute cardiopulmonary abnormality
    synonyms: [abnormality, acute|active (xxxx) disease|process|finding|pathology|change|injury,
      acute|active (pulmonary|lung|cardiac|chest|thoracic|radiographic) disease|process|finding|pathology,
      acute|active (xxxx) cardiopulmonary|intrathoracic (abnormality|disease|process|finding|pathology),
      cardiopulmonary|intrathoracic disease|process|finding|pathology,
      cardio pulmonary disease|process|finding, pulmonary or pleural disease,
      cardiac or pulmonary disease|process|finding, "cardiac , pulmonary or pleural disease",
      acute preoperative finding]
    denial_clears: [lung, bones, rib, spine, thoracic spine, soft tissue, pleura, mediastinum, hilum, abdomen]
    rules_out: [consolidation, pneumonia, edema, pneumothorax, pleural effusion, pneumomediastinum, pneumoperitoneum,
      pneumonitis, hemothorax, empyema, lung abscess, pulmonary contusion, ards]

# `at` words a finding's place. Anatomy without it is too general to be one: effusions are always in the pleura.
anatomy:
  chest:
    normal: The chest is normal.
    synonyms: [exam, examination, chest radiograph|film, chest x ray]
    rules_out: [cardiomegaly, enlarged cardiomediastinum, lung opacity, consolidation, pneumonia, atelectasis, edema,
      vascular congestion, nodule, mass, lung lesion, pleural effusion, pneumothorax, fracture, hyperinflation,
      emphysema, copd, heart failure, pneumonitis, tuberculosis, lung abscess, pulmonary contusion, ards, hemothorax,
      empyema, cavitary lesion, miliary nodules]
  heart:
    normal: The heart is normal in size.
    synonyms: [cardiac, heart|cardiac size|silhouette|contour|shadow, cardiothoracic ratio, cardio, cardiopericardial,
      ctr, ct ratio, cardiothoracic index, cardio thoracic ratio|index, heart|cardiac volume, volume of the heart,
      c (/) t ratio, heart spans|occupies|fills, cardiac|heart image|index, heart thorax quotient|ratio, cor, cti,
      cardiothoracic relation|quotient, shadow of the heart, cardiac area, cardiovascular silhouette|shadow]
    ratio_limit: 0.5
    rules_out: [cardiomegaly, chamber enlargement]
    denies: [cardiomegaly]
  mediastinum:
    adjective: mediastinal
    normal: The mediastinal contours are normal.
    at: in the mediastinum
    synonyms: [mediastinal (contour|silhouette|shadow), central shadow]
    rules_out: [enlarged cardiomediastinum, mediastinal shift, pneumomediastinum]
    denies: [enlarged cardiomediastinum]
  lung:
    normal: The lungs are clear.
    synonyms: [lung field|parenchyma, pulmonary parenchyma, pulmonary field, lung tissue]
    rules_out: [lung opacity, consolidation, pneumonia, aspiration, atelectasis, edema, nodule, mass, lung lesion,
      fibrosis, honeycombing, interstitial lung disease, pneumonitis, cavitary lesion, miliary nodules, tuberculosis, lung abscess,
      pulmonary contusion, pulmonary laceration, pulmonary hemorrhage, pulmonary infarct, ards, sarcoidosis,
      bronchiectasis, bronchial wall thickening, interstitial markings, bulla, septal lines, air bronchogram]
  hemithorax: {normal: The hemithorax is normal., synonyms: [hemithoraces, thoracic|chest cavity]}
  lung volumes:
    normal: Lung volumes are normal.
    synonyms: [lung|pulmonary volume, volumes, volume of (the|both) lung, inflation, expansion]
    rules_out: [low lung volumes, hyperinflation]
  pleura:
    normal: The pleural spaces are clear.
    synonyms: [pleural (space|surface|cavity), pleurae, visceral and parietal pleura]
    rules_out: [pleural effusion, pneumothorax, pleural thickening, pleural other, hemothorax, empyema, pleural line,
      deep sulcus sign]
  pulmonary vasculature:
    normal: The pulmonary vasculature is normal.
    synonyms: [(pulmonary|lung) vasculature|vascularity|vascular, pulmonary vessel,
      (pulmonary) vascular marking|pattern, (pulmonary) vessel|vascular drawing|design, pulmonary circulation,
      (pulmonary) vascularization|vascularisation]
    rules_out: [edema, vascular congestion, vascular prominence]
  pulmonary artery: {normal: The pulmonary arteries are normal., synonyms: [pulmonary arterial,
    pulmonary trunk|cone|conus],
    rules_out: [enlarged pulmonary artery]}
  interstitium: {normal: The interstitium is normal., synonyms: [(lung|pulmonary|bronchovascular) marking,
    lung|pulmonary|bronchovascular drawing|texture, bronchovascular|peribronchovascular pattern|framework,
    bronchovascular|peribronchovascular|pulmonary|lung design|weave|stroma|reticulum|outline|tree,
    lung|bronchial|peribronchial pattern, texture of (the|both) (lower) lung, peribronchial marking,
    interstitial network, markings of (the|both) lung],
    rules_out: [interstitial markings, interstitial lung disease]}
  aorta:
    adjective: aortic
    normal: The aorta is normal.
    at: in the aorta
    synonyms: [(thoracic) aorta, ascending|descending (thoracic) aorta, ascending and descending (thoracic) aorta,
      aortic (arch|knob|knuckle|contour), aortic button, arcus aorta|aortae, aortic band|siphon, knob, knuckle]
    rules_out: [tortuous aorta, aortic ectasia, aortic aneurysm, aortic calcification, aortic injury, aortic dissection,
      acute aortic syndrome]
  hilum:
    adjective: hilar
    normal: The hilar contours are normal.
    at: at the hilum
    both: at both hila
    synonyms: [hilar (contour), hilus, perihilar, parahilar, infrahilar, suprahilar, hili, hilar shadow]
    rules_out: [hilar enlargement]
  pericardium: {adjective: pericardial, at: in the pericardium,
    normal: The pericardium is normal., synonyms: [pericardial], rules_out: [pericardial effusion]}
  vena cava: {normal: The superior vena cava is normal., synonyms: [svc, cavoatrial, caval]}
  lymph node: {normal: The lymph nodes are normal., synonyms: [node, lymph, nodal, lymph gland], rules_out: [lymphadenopathy]}
  trachea: {normal: The trachea is midline., synonyms: [tracheal], rules_out: [tracheal deviation]}
  diaphragm:
    adjective: diaphragmatic
    normal: The diaphragm is normal.
    at: at the diaphragm
    synonyms: [hemidiaphragm, diaphragmatic, hemidiaphragmatic, cupola, hemicupola, diaphragmatic dome|cupola,
      dome of (the) diaphragm, dome, domes of (the) diaphragm]
    rules_out: [elevated hemidiaphragm, flattened diaphragm, eventration]
  costophrenic angle:
    normal: The costophrenic angles are sharp.
    at: at the costophrenic angle
    both: at both costophrenic angles
    synonyms: [costophrenic (sulcus|recess|sinus), cp angle, sulcus, pleural|lateral|posterior recess|sinus|sinuses,
      costodiaphragmatic|phrenicocostal|diaphragmatic angle|recess|sinus, cpa, (costodiaphragmatic|pleural) cul|culs de sac,
      pleurodiaphragmatic angle|sinus|recess, c p angle, marginal sinus|sinuses, pleural gutter, phrenicocostal sinuses]
    rules_out: [costophrenic blunting]
  upper lobe: {normal: The upper lobes are clear., at: in the upper lobe, both: in both upper lobes}
  middle lobe: {normal: The middle lobe is clear., at: in the middle lobe, side: right}
  lower lobe: {normal: The lower lobes are clear., at: in the lower lobe, both: in both lower lobes}
  lingula: {adjective: lingular,
    normal: The lingula is clear., at: in the lingula, synonyms: [lingular], side: left}
  bones:
    normal: The osseous structures are intact.
    synonyms: [bone, bony|osseous|skeletal (structure|thorax), skeleton, musculoskeletal]
    rules_out: [fracture, bone lesion]
  rib: {normal: The ribs are intact., at: of the ribs, rules_out: [rib deformity]}
  clavicle: {normal: The clavicles are intact., at: of the clavicle, both: of both clavicles, synonyms: [clavicular]}
  sternum: {adjective: sternal,
    normal: The sternum is intact., at: of the sternum, synonyms: [sternal]}
  spine: {adjective: spinal,
    normal: The spine is normal., at: in the spine, synonyms: [spinal, vertebra, vertebral (body),
    thoracolumbar (spine)],
    rules_out: [scoliosis, kyphosis, vertebral deformity]}
  thoracic spine: {normal: The thoracic spine is normal., at: in the thoracic spine,
    synonyms: [thoracic|midthoracic|dorsal|t spine|vertebra|vertebral, thoracic|midthoracic vertebral body,
      t 1|2|3|4|5|6|7|8|9|10|11|12, dorsal rachis|column]}
  lumbar spine: {normal: The lumbar spine is normal., at: in the lumbar spine, synonyms: [lumbar (vertebra|vertebral),
    l 1|2|3|4|5|spine]}
  shoulder: {normal: The shoulders are normal., at: in the shoulder, both: in both shoulders,
    synonyms: [acromioclavicular|glenohumeral|shoulder (joint), humerus, humeral, scapula, scapular, humeral neck]}
  soft tissue: {normal: The soft tissues are unremarkable., at: in the soft tissues, synonyms: [subcutaneous,
    chest wall, soft part]}
  breast: {normal: The breasts are unremarkable., at: in the breast, both: in both breasts}
  axilla: {adjective: axillary,
    normal: The axillae are unremarkable., at: in the axilla, both: in both axillae, synonyms: [axillary,
    axillae]}
  neck: {normal: The neck is unremarkable., at: in the neck, synonyms: [cervical (spine), thyroid, laryngeal]}
  abdomen: {adjective: abdominal,
    normal: The upper abdomen is unremarkable., at: in the abdomen,
    synonyms: [abdominal, upper quadrant, liver, hepatic, renal, kidney, adrenal, splenic, pancreatic, bowel, pelvic,
      pelvis]}
  head: {normal: The head is unremarkable., synonyms: [brain, cerebral, intracranial, vasogenic, mastoid,
    mastoid air cell]}
  joint: {normal: The joints are unremarkable., synonyms: [suprapatellar, articular]}
  limb: {normal: The limbs are unremarkable., synonyms: [extremity, knee, ankle, elbow, wrist, hip, leg, foot, marrow]}

locations:
  left: {synonyms: [left sided, lt, l, leftward]}
  right: {synonyms: [right sided, rt, r, rightward]}
  bilateral: {synonyms: [bilaterally, both, (on) either side, (on) both sides, b/l, bilat]}
  base: {adjective: basilar,
    at: at the lung base, both: at both lung bases, synonyms: [lung base, basal, basilar,
    lower lung|zone (zone|field), lower field]}
  apex: {adjective: apical,
    at: at the apex, both: at both apices, synonyms: [lung apex, apical, summit, vertex, vertices, lung top]}
  upper zone: {at: in the upper lung, both: in both upper lungs, synonyms: [upper lung (zone|field), upper field]}
  mid zone: {at: in the mid lung, both: in both mid lungs, synonyms: [mid|middle lung|zone (zone|field), midlung,
    midzone, mid|middle field, mid chest]}
  retrocardiac: {at: in the retrocardiac region, synonyms: [behind the heart]}
  paratracheal: {at: in the paratracheal region}

# Where the tip of a tube or line may lie. These are no concepts, so they make no triples.
landmarks:
  trachea: [tracheal, midtrachea, thoracic inlet, clavicular head, (level) (of) (the) clavicle, t 2|3|4]
  above the carina: [above|from (the) (level) (of) (the) carina, proximal|superior|cranial|cephalad to (the) carina,
    short of (the) carina, supracarinal, above (the) (tracheal) bifurcation]
  carina: [carinal, tracheal bifurcation, bifurcation]
  bronchus: [bronchi, bronchial, mainstem, main stem, endobronchial, left|right airway, below|beyond|past (the) carina]
  pharynx: [hypopharynx, oropharynx, larynx, glottis, vocal cord, mouth, above (the) thoracic inlet,
    above (the) clavicle]
  esophagus: [oesophagus, esophageal, midesophagus, above (the) (left) diaphragm|hemidiaphragm]
  gastroesophageal junction: [ge|eg|go|gastrooesophageal|esophagogastric|oesophagogastric junction, gej, goj, cardia,
    gastro esophageal junction]
  stomach: [gastric, fundus, antrum, pylorus, duodenum, duodenal, jejunum, postpyloric, post pyloric]
  below the diaphragm: [below|beneath|under|beyond|past (the) (level) (of) (the) (left) diaphragm|hemidiaphragm,
    subdiaphragmatic, infradiaphragmatic, abdomen, left upper quadrant,
    below|beyond|past (the) ge|gastroesophageal|esophagogastric junction, below|beyond|past (the) gej|goj,
    below|beyond|past (the) gastro esophageal junction]
  superior vena cava: [svc, cavoatrial|atriocaval|caval, cavo atrial, svc (/) ra, svc (/) right atrial|atrium,
    cava, upper|high right atrium, junction of the superior vena cava and (the) right atrium,
    junction of the svc and (the) right atrium]
  brachiocephalic vein: [brachiocephalic, innominate]
  side vein: [azygos, azygous, axilla, axillary|subclavian|mammary|hepatic|intercostal vein, inferior vena cava, ivc,
    inferior cava]
  neck: [jugular vein]
  artery: [aorta, aortic arch, subclavian|carotid artery, intra arterial]
  pulmonary artery: [outflow tract]
  right atrium: [(right) atrial (appendage), atrium, ra]
  right ventricle: [(right) ventricular (apex), ventricle (apex), rv (apex)]
  left ventricle: []
  coronary sinus: []
  pleural space: [pleural cavity]
  apex or base: [(lung) apex|base, apical, apically, basal]
  lung: [lobe]
  chest: [thorax, hemithorax]
  chest wall: [soft tissue|tissues, subcutaneous, pectoral, extrathoracic, outside (of) (the) pleural (space|cavity),
    outside (of) (the) thorax|chest|rib]

# These are one place to a device.
alike_landmarks: [[trachea, above the carina], [stomach, below the diaphragm], [pleural space, apex or base],
  [lung, bronchus], [pharynx, neck], [esophagus, gastroesophageal junction]]

# In the order in which they stand before a finding.
modifiers:
  solitary: []
  multiple: [numerous, several, innumerable, multilevel, two, three, four, five]
  scattered: []
  borderline: []
  minimal: [minimally, trace, tiny]
  mild: [mildly, slight, slightly, minor, modestly, discreetly]
  small: []
  moderate: [moderately]
  large: []
  severe: [severely, marked, markedly, advanced, extensive, massive, massively, pronounced, florid]
  diffuse: [diffusely, widespread]
  multifocal: []
  focal: []
  acute: [fresh]
  chronic: [chronically, inveterate]
  old: [healed, remote]
  healing: []
  displaced: []
  nondisplaced: [non displaced, undisplaced]
  patchy: []
  streaky: [linear, bandlike, band like, platelike, plate like, discoid, strandy, curvilinear]
  subsegmental: []
  nodular: []
  interstitial: [reticular, reticulonodular]
  calcified: [calcific]
  loculated: []
  tension: []

# Two of these make a range: "small to moderate". Those with another number disagree.
degrees: {borderline: 1, minimal: 1, mild: 1, small: 1, moderate: 2, large: 3, severe: 3}

# Disease nearby moves, hides or spares these. What is not understood of one may be only a sign of what is stated.
bystanders: [heart, trachea, hilum, mediastinum, lung, lung volumes, diaphragm, costophrenic angle, pleura, hemithorax,
  pulmonary vasculature, upper lobe, middle lobe, lower lobe, upper zone, mid zone, apex, base, retrocardiac, aorta]

# These only describe, so an impression may leave them out.
descriptive: [scattered, diffuse, focal, patchy, streaky, subsegmental]

# No finding has two of the places, modifiers or other words of one list.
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
  - [displaced, nondisplaced]
  - [solitary, multiple]
  - [acute, old]
  - [tension, small]
  - [tension, minimal]
  - [anterior, posterior]
  - [high, low]
  - [stomach, duodenum, jejunum]
  - [gastric, duodenum, jejunum]

# With one of these, an incidental finding is notable and a notable one significant.
aggravating: [large, severe, displaced, acute]

# With one of these, no notable finding is harmless.
alarming: [moderate, large, severe]

# A denial says "no large effusion" but not "no small effusion", so these end its reach over a list.
affirming_modifiers: [multiple, scattered, borderline, minimal, mild, moderate, severe, small, chronic, old, healing,
  patchy, streaky]

# Phrases that name several concepts at once.
compounds:
  bibasilar|bibasal: [bilateral, base]
  (lung) bases: [bilateral, base]
  biapical: [bilateral, apex]
  (lung) apices: [bilateral, apex]
  bihilar: [bilateral, hilum]
  rul: [right, upper lobe]
  rml: [right, middle lobe]
  rll: [right, lower lobe]
  lul: [left, upper lobe]
  lll: [left, lower lobe]
  rulf: [right, upper zone]
  rmlf: [right, mid zone]
  rllf: [right, base]
  lulf: [left, upper zone]
  lmlf: [left, mid zone]
  lllf: [left, base]
  two lungs: [bilateral, lung]
  two lung|pulmonary fields: [bilateral, lung]
  two (lung) bases: [bilateral, base]
  two apices|summits: [bilateral, apex]
  seropneumothorax: [pleural effusion, pneumothorax]
  cardiomediastinal|cardiomediastinum|cardiothymic (silhouette|contour|image): [heart, mediastinum]
  cardio mediastinal (silhouette|contour|image): [heart, mediastinum]
  hydropneumothorax: [pleural effusion, pneumothorax]
  hemopneumothorax: [hemothorax, pneumothorax]
  pyopneumothorax: [empyema, pneumothorax]
  aortic ectasia|tortuosity /|and ectasia|tortuosity: [aortic ectasia, tortuous aorta]
  calcified|atherosclerotic tortuous aorta: [aortic calcification, tortuous aorta]
  free air|gas in|within (the) pleural: [pneumothorax]
  free air|gas in|within (the) left pleural: [left, pneumothorax]
  free air|gas in|within (the) right pleural: [right, pneumothorax]
  pulmonary|lung metastasis: [malignancy, lung lesion]
  round|rounded|circular|spherical shadow|opacity: [lung opacity, nodule]
  gross cardiomegaly: [severe, cardiomegaly]
  kyphoscoliosis: [kyphosis, scoliosis]
  acute bony|osseous|skeletal|bone finding|process|disease|injury|pathology: [bones, acute abnormality]
  low|small volume pneumothorax: [small, pneumothorax]
  pleural parenchymal scarring: [scarring]

# Words that name a finding together with anatomy, in either order: "heart is enlarged", "enlarged heart".
# With no anatomy, one names its finding `alone`. With any other part of the body, it names the one `elsewhere`.
descriptors:
  enlargement:
    synonyms: [enlarged, enlargement, large, big, increased in size, increase in size,
      larger|bigger|greater than (would|is) normal|expected|usual,
      above|beyond|past|exceeds|exceed|exceeding|outside|over (the) (upper) limit|limits|range of normal,
      above|beyond|past|exceeds|exceed|exceeding|outside (the) (upper) normal (limit|limits|range|size),
      larger|bigger|greater|wider than (the) accepted|expected|usual|upper|stated|the normal,
      larger|bigger|greater|wider than (the) (accepted) (upper) limit|limits|range of normal,
      above|beyond|exceeds|exceed|exceeding|outside (the) accepted|expected|usual (upper) normal (limit|limits|range),
      above|beyond|exceeds|exceed|exceeding|outside (the) accepted|expected|usual (upper) limit|limits of normal,
      larger|bigger than it (should|ought), measures|measuring more than normal, (more|greater) over|exceeds|than half,
      two thirds, oversized, majorated, increased diameter|dimension, increased size, has|have increased in size]
    of: {heart: cardiomegaly, mediastinum: enlarged cardiomediastinum, hilum: hilar enlargement, aorta: aortic ectasia,
      pulmonary artery: enlarged pulmonary artery, lymph node: lymphadenopathy, lung volumes: hyperinflation,
      pulmonary vasculature: vascular prominence}
    elsewhere: dilatation
  prominence:
    synonyms: [prominent, prominence, fullness, salience, bulging, protruding, protrusion, full, fuller, plumper,
      bulkier, turgid, bulge, bulges, overhang, convexity]
    of: {heart: cardiomegaly, mediastinum: enlarged cardiomediastinum, hilum: hilar enlargement, aorta: aortic ectasia,
      pulmonary artery: enlarged pulmonary artery, pulmonary vasculature: vascular prominence,
      interstitium: interstitial markings}
    elsewhere: prominence
  increase:
    synonyms: [increased, increase, high, coarse, coarsened]
    of: {heart: cardiomegaly, lung volumes: hyperinflation, pulmonary vasculature: vascular prominence,
      interstitium: interstitial markings, diaphragm: elevated hemidiaphragm}
  accentuation:
    synonyms: [accentuated, accentuation, intensified, intensification, reinforced, reinforcement, enhanced, heavy,
      emphasized, plump, disordered]
    of: {interstitium: interstitial markings, pulmonary vasculature: vascular prominence, hilum: hilar enlargement,
      lung: interstitial markings}
    elsewhere: prominence
  slenderness: {synonyms: [small, narrow, tubular, vertical, drop (shaped|like),
    verticalized], of: {heart: narrow heart}}
  depression: {synonyms: [depressed, depression, low (set|standing|lying), lowered, lowering, pushed down],
    of: {diaphragm: depressed diaphragm},
    elsewhere: displacement}
  narrowing: {synonyms: [narrowed, narrowing, stenosis, compressed, compression], of: {trachea: tracheal narrowing},
    elsewhere: narrowing}
  swelling: {synonyms: [swelling, swollen], of: {soft tissue: soft tissue swelling}}
  destruction:
    synonyms: [destruction, destroyed, erosion, eroded, lysis]
    of: {bones: bone destruction, rib: bone destruction, clavicle: bone destruction, sternum: bone destruction,
      spine: bone destruction, thoracic spine: bone destruction}
  borderline size: {synonyms: [borderline, borderline size|dimension|enlarged|enlargement, normal or|to (mildly|minimally|slightly|borderline) enlarged],
    of: {heart: cardiomegaly}, modifier: borderline}
  gross enlargement: {synonyms: [grossly enlarged], of: {heart: cardiomegaly}, modifier: severe, elsewhere: dilatation}
  widening: {synonyms: [widened, widening, wide, wider, broad, broadened, wider|broader than (would|is) normal|expected|usual,
    wider|broader than it (should), not within (the) normal limits|range, not of normal size|width,
    not normal in size|width, no longer (of) normal (in) size|width, no longer within (the) normal limits|range],
    of: {mediastinum: enlarged cardiomediastinum, heart: cardiomegaly, hilum: hilar enlargement, aorta: aortic ectasia},
    elsewhere: dilatation}
  reduction: {synonyms: [low, decreased, diminished, reduced, small, lower, fallen, below|under normal,
    smaller|lower|less than normal|expected, reduction], of: {lung volumes: low lung volumes}}
  engorgement: {synonyms: [engorged, stasis, congestive],
    of: {pulmonary vasculature: vascular congestion, hilum: vascular congestion, lung: vascular congestion}}
  tortuosity: {synonyms: [tortuous, tortuosity, unfolded, unfolding, uncoiled, uncoiling, unrolled, unrolling,
    elongated, elongation, meandering, sinuous, winding, dolichoectatic, dolicho,
    helicoid], of: {aorta: tortuous aorta},
    alone: tortuous aorta}
  ectasia: {synonyms: [ectatic, ectasia], of: {aorta: aortic ectasia, pulmonary artery: enlarged pulmonary artery},
    alone: aortic ectasia}
  dilatation:
    synonyms: [dilated, dilation, dilatation, distended, distension, distention]
    of: {aorta: aortic ectasia, pulmonary artery: enlarged pulmonary artery, heart: cardiomegaly}
    elsewhere: dilatation
  calcified: {synonyms: [calcified, calcific,
    sclerotic, sclerosed, sclerosis, calcium,
    calcareous], of: {aorta: aortic calcification, lymph node: calcified lymph node, hilum: calcified lymph node}}
  calcification:
    synonyms: [calcification, calcified|calcific focus|foci|speck|outcome, calcium deposit, wall calcification|calcium,
      calcified crescent, calcific crescent|streak]
    of: {aorta: aortic calcification, lymph node: calcified lymph node}
    alone: calcification
  plaque: {synonyms: [(calcified|calcific) plaque],
    of: {aorta: aortic calcification, pleura: pleural thickening, diaphragm: pleural thickening}}
  elevation: {synonyms: [elevated, elevation, raised, raising, elevating, high riding|standing|lying,
    positioned|situated|sits|lies|stands (abnormally) high|higher, high position, ascension, ascended, ascent,
    set high, moved higher, pushed up],
    of: {diaphragm: elevated hemidiaphragm},
    elsewhere: displacement}
  flattening: {synonyms: [flattened, flattening, flat, rectified, rectification, straightening, horizontalization],
    of: {diaphragm: flattened diaphragm, costophrenic angle: costophrenic blunting},
    elsewhere: deformity}
  blunting: {synonyms: [blunted, blunting, blunt, dull, dullness], alone: costophrenic blunting,
    of: {costophrenic angle: costophrenic blunting, pleura: costophrenic blunting, base: costophrenic blunting}}
  effacement:
    synonyms: [effaced, effacement, obliterated, obliteration, obscured, obscuration, filled in, shallow,
      not sharp|free|clear|acute, poorly|ill defined, obtuse, blurring, shading,
      loss, lost, indistinct, blurred, rounding, rounded, filling, occupied, closed, dulled, veiled, pinching, pinched,
      shallowed, shadowed, veiling, masked, unsharp, hidden, shaggy, cannot (be) delineated|followed|individualized,
      not delimitable|individualized, invisible, shallowing]
    of: {costophrenic angle: costophrenic blunting}
    elsewhere: blurred outline
  shadow:
    synonyms: [shadow, opaque, hazy, clouding, cloudy, cloudiness, condensation, airless, veil, veiled, whitened,
      opacifying, hypolucent, densification, densified, is|are|appears white, milky, shading, shaded, fogging, blurring]
    of: &in_the_lung {lung: lung opacity, upper lobe: lung opacity, middle lobe: lung opacity, lower lobe: lung opacity,
      lingula: lung opacity, base: lung opacity, apex: lung opacity, upper zone: lung opacity, mid zone: lung opacity,
      retrocardiac: lung opacity, hemithorax: lung opacity}
  added density: {synonyms: [increased density], of: *in_the_lung, alone: density}
  airlessness:
    synonyms: [is|are|appears|appear dense|denser, reduced|decreased|diminished|poor aeration|pneumatization,
      reduced|decreased|diminished air content, nonaerated, non aerated, unaerated, whiter, whiteness,
      lack|absence|loss of air]
    of: {upper lobe: lung opacity, middle lobe: lung opacity, lower lobe: lung opacity, lingula: lung opacity,
      base: lung opacity, apex: lung opacity, upper zone: lung opacity, mid zone: lung opacity,
        hemithorax: lung opacity}
  gas:
    synonyms: [air, gas, air|gas collection, collection of air|gas, crescent|sickle|bubbles of air|gas,
      air|gas crescent|bubbles]
    of: {pleura: pneumothorax, mediastinum: pneumomediastinum, soft tissue: subcutaneous emphysema,
      pericardium: pneumopericardium, neck: subcutaneous emphysema, axilla: subcutaneous emphysema}
  rim of gas:
    synonyms: [rim|sliver of air|gas]
    of: {pleura: pneumothorax, lung: pneumothorax, apex: pneumothorax, upper zone: pneumothorax,
      hemithorax: pneumothorax, mediastinum: pneumomediastinum, pericardium: pneumopericardium}
  thickening: {synonyms: [thickened, thickening], of: {pleura: pleural thickening, interstitium: interstitial markings},
    elsewhere: thickening}
  catheter tip: {synonyms: [tip], of: {vena cava: catheter}}
  lesion:
    synonyms: [lesion, lump, spot, growth]
    of: {lung: lung lesion, upper lobe: lung lesion, middle lobe: lung lesion, lower lobe: lung lesion,
      lingula: lung lesion, base: lung lesion, apex: lung lesion, upper zone: lung lesion, mid zone: lung lesion,
      hilum: lung lesion, hemithorax: lung lesion, retrocardiac: lung lesion,
      bones: bone lesion, rib: bone lesion, clavicle: bone lesion, spine: bone lesion}
  fluid:
    synonyms: [fluid, liquid, fluid collection, collection in|within, collection of fluid]
    of: {pleura: pleural effusion, costophrenic angle: pleural effusion, hemithorax: pleural effusion,
      base: pleural effusion, pericardium: pericardial effusion}
    alone: pleural effusion
  meniscus: {synonyms: [meniscus (sign)],
    of: {pleura: pleural effusion, costophrenic angle: pleural effusion, hemithorax: pleural effusion,
      base: pleural effusion}}
  deviation: {synonyms: [deviated, deviation, shift, shifted, pushed, drawn, displaced, displacement,
    shifting, deviates, pushes, attracted, attraction, pulled, tractioned, traction, pushing (back), moves, retracted,
    retraction, pulled up|upward|upwards|down|to|slightly, gathered upward],
    of: {trachea: tracheal deviation, mediastinum: mediastinal shift, heart: mediastinal shift},
    elsewhere: displacement}
  break: {synonyms: [fractured, broken, break, cracked, crack, cortical step|discontinuity|disruption|breach],
    of: {rib: fracture, clavicle: fracture, sternum: fracture, bones: fracture, shoulder: fracture, limb: fracture,
      spine: fracture, thoracic spine: fracture, lumbar spine: fracture}}
  relaxation: {synonyms: [relaxation], of: {diaphragm: eventration}}
  curvature: {synonyms: [curvature, curve], of: {spine: scoliosis, thoracic spine: scoliosis, lumbar spine: scoliosis}}
  deformity:
    synonyms: [deformity, compression, deformed, deformation, distorted, distortion, inverted, inversion]
    of: {spine: vertebral deformity, thoracic spine: vertebral deformity, lumbar spine: vertebral deformity,
      rib: rib deformity}
    elsewhere: deformity

cues:
  # Denies what follows.
  negation: [no, not, without, neither, negative for, free of|from, clear|devoid of, absence|lack of,
    nothing, never,
    argue|argues|speak|speaks|evidence against, rather than, instead of, w/o, not associated|accompanied with|by, nil,
    no longer,
    no evidence|sign|signs|trace|recurrence|xxxx of, isn't, aren't, don't, doesn't,
    nor|neither is|are|was|were there, cannot see|identify|detect, fail|fails|failed to, do|does not present,
    unable to see|identify|detect|find]
  # Denies what follows it directly, or else what came before.
  absence: [absent, none, neg, ": n", not|no (longer) in evidence, recovery from, recovered from,
    nothing (is) remains|left of, "? no", extubated, extubation, resolved, cleared, removed, removal, gone, disappeared,
    excluded, ruled out, discontinued, not recurred|reaccumulated, has|have|was|were resected|excised,
    taken|pulled out, withdrawn, pulled, negative, unlikely, not likely, resolution, clearing|clearance of, is|are out,
    has|have come|fallen out,
    not|cannot|isn't|aren't (well) seen|identified|present|visualized|visible|evident|shown|discernible|confirmed,
    not|cannot|isn't|aren't (well) appreciated|demonstrated|detected|noted|apparent|observed|found,
    not|cannot|isn't|aren't suspected|redemonstrated,
    no longer seen|identified|present|visualized|visible|evident|appreciated|apparent|demonstrated|noted|shown|detected,
    no longer in place|situ, within normal limits, within (the) limits of normal]
  # Casts doubt on what follows.
  doubt: [may, might, could, maybe, perhaps, possibly, probably, question (of), query, possibility|suggestion of,
    suspect, doubt,
    consider, rule out, r/o, concern|suspicion for|of, correlate|correlation for,
    differential (diagnosis|consideration),
    cannot|not|can't sure|certain (that) (there) (is) (no|not), equivocal for, presumed, presumably, presumptive,
    potentially, whether (there), can seen with|in, may or may not, unclear|unsure|uncertain whether|if (there)]
  # Casts doubt on what follows it directly, or else on what came before.
  hedge: ["?", possible, probable, likely, suspected, questionable, questioned, queried, equivocal, favored, suggested,
    considered, consideration, a possibility|concern, in the differential, if any, doubtful, indeterminate for,
    may|might|could|possibly|probably (have) present|exist|coexist|developed,
    cannot|not|can't|isn't excluded|exclude, cannot|not|can't|isn't ruled|rule out,
    difficult|hard|impossible|unable to exclude, difficult|hard|impossible|unable to rule out]
  # Introduces a conclusion that is uncertain.
  suggestion: [s/o, suggest, suggesting, suggestive of, concerning|worrisome|suspicious for, suspicious of, favor,
    favoring,
    raise|raises|raising (the) concern|possibility|question|suspicion]
  # Introduces a conclusion that is as certain as the words around it.
  conclusion: [consistent|compatible with, in keeping with, c/w, represent, representing, reflect, reflecting, indicate,
    indicating, indicative|diagnostic|characteristic of, signifying, confirming, denoting, implying,
    corresponding|pointing to, due|secondary|related|attributable|owing to, caused|explained by, on account of,
    as a result of]
  # Findings that are asked about, remembered or planned for, and not observed.
  hypothetical: [history|hx of, h/o, "history|indication|reason|question :",
    evaluate|evaluation|assess|assessment|screening for,
    may|might|could|can obscure|mask|hide, for evaluation|assessment of, look|looking|monitor for, recommend,
    recommendation, recommended|advised for|to, if (there), should there,
    to exclude|evaluate|assess|document|ensure|confirm|detect, to rule out, risk of|for,
    sensitive|insensitive|sensitivity for, follow up to|for|until, followup to|for|until, awaiting, prior to,
    pending, scheduled|listed|candidate|planned|booked|waiting|workup for, work up for, planned, proposed, ahead of,
    in preparation for, before (the) planned,
    will need|require|undergo, is|was scheduled|planned|booked for a|an, treated for, carries a diagnosis of,
    completed antibiotics|treatment for, mother|father|sister|brother had|has, had there]
  # The same, said afterwards: "fractures may not be visible".
  disclaimer: [": not assessed|evaluated|applicable", ": n/a", ": na",
    may|might not seen|visible|demonstrated|apparent|evident, may|might|can missed|occult|overlooked,
    is|are|was|has (being)
      planned|scheduled|proposed|anticipated|contemplated|pending|awaited|requested|ordered|arranged|booked]
  # The finding is still there, however it has changed.
  persistence: [stable, unchanged, persistent, persist, persisting, residual, remain, again, redemonstrated, continued,
    improved, improving, improvement, worsened, worsening, worse, increased, increasing, decreased, decreasing,
    partial|incomplete|slow|some recovery from, resolving, all but resolved|gone|cleared|disappeared,
    fail|fails|failed to resolve|clear,
    partially|partly|nearly|almost|largely|mostly|incompletely|not resolved|cleared|gone|disappeared,
    partial|near|incomplete|almost|nearly resolution|clearing (of), not removed, in place|situ,
    withdrawn|pulled back|by|to|into|slightly|approximately, pulled up|down|upward|upwards|over|toward|towards,
    withdrawn|pulled 1|2|3|4|5, has|have been pulled back]
  # Looks like a denial, but says that what follows is still there.
  no_change: [no change|increase|decrease|improvement|worsening|progression|resolution|reduction|difference,
    neither better|larger|smaller|worse nor better|larger|smaller|worse,
    neither improvement|worsening|increase|decrease nor improvement|worsening|increase|decrease,
    no regression|resorption|reabsorption|clearing|growth,
    without change|increase|decrease|improvement|worsening|progression|resolution|reduction,
    not changed|increased|decreased|improved|worsened|progressed, not larger|smaller|bigger|better|worse,
    no smaller|better|worse, is|are no larger|bigger, no larger|bigger than,
    no remarkable|great|notable|essential|major|important change|difference|modification|variation]
  normal: [normal, low normal, not remarkable, unremarkable, clear, intact, wnl, sharp, midline, within normal limits,
    within (the) limits of normal|normality, negative, negative for age, nonenlarged, non enlarged, less than half,
    under half]
  # Ends the reach of every cue.
  stop: [";", "findings|impression|conclusion|comment :", but, however, although, though, whereas, while, except (for),
    apart|aside from, other than, besides, with the exception of,
    otherwise, despite, so, therefore, hence, thus, save for, barring, notwithstanding, after, following,
    (status) post, s/p, given, because, in the setting|context|presence of,
    background of, there, which, causing, resulting in, leaving]
  # Opens a remark about a part of a device, whose place is not the device's own.
  aside: [tip, terminate, terminating, ending, ends, side port|hole]
  with: [with, w /]
  comma: [","]
  break: ["•"]
  colon: [":"]
  and: [and, "&", as well as, plus, as is|are]
  or: [or, nor, and/or, /, or other]
  versus: [versus, vs, likely than]
  verb: [is, are, was, were, has, have, appear, seem, look, show, demonstrate, reveal, lies, remain, persist]
  preposition: [in, at, within, of, on, over, overlying, overlie, involving, along, near, throughout, projecting, from,
    to, behind, beneath, under, below, above, beyond, through, by, into, around, beside, inside]
  article: [a, an, the]
  # Takes its finding for granted: "no kinking of the catheter" does not deny the catheter.
  definite: [the]

# Words that are skipped, so that "has not yet been completely excluded" reads as "not excluded".
fillers: [be, been, yet, also, now, further, significant, substantial, appreciable, interval, definite, relevant,
  complete,
  total, quite, very, most]

# Phrases that only look like a concept or a cue.
ignored: [not only, is|are out of proportion, out of proportion, negative pressure,
  gram negative, mass effect, mass like, bone|bony (mineral) density, non calcified, not calcified,
  right|left atrium|ventricle|atrial|ventricular|heart, left|right (lateral) decubitus, minor fissure, x ray tube,
  small airway|airways, high density, normal variant, cardiac|heart border|apex, soft tissue density,
  normally|well inflated|expanded|aerated, compared|relative to|with (the) left|right,
  excluded from, that|think|believe there, monitoring|external device, "? yes",
  not well evaluated|assessed|characterized,
  sequela|sequelae of (prior|old|previous) infection, old|prior|remote infection,
  breast prostheses, physiological|physiologic|normal (thoracic|spinal) curvature|curve|kyphosis,
  respiratory|renal|hardware failure, than normal, nipple|breast|vascular|summation|companion shadow,
  gastric|stomach|bowel|colonic air|gas, air column|space|entry, air|gas filled,
  breast implant|prosthesis, oxygen tubing,
  cuff|balloon|stomach (is) overinflated|hyperinflated, overinflated|hyperinflated cuff|balloon|stomach,
  overinflation|hyperinflation of the cuff|balloon|stomach,
  not previously seen|identified|present|visualized|visible|evident|demonstrated|noted,
  not (well) seen|identified|present|visualized|visible|evident|demonstrated|appreciated previously|before,
  not|cannot (well) seen|identified|present|visualized|visible|evident|demonstrated|appreciated on|in
    (the) prior|previous|earlier|lateral, pleural|liver|hepatic dome]
