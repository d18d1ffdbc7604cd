# How reports are worded. Model-written. A house style is a file like this one, and takes from it what it leaves out.
format_version: 1

# The parts of the findings, in order. A part that has `open` is always spoken of. It says that where nothing is
# stated or denied of its first system, and `unassessed` where nothing in it could have been. A `heading` is
# left out with nothing under it, unless its part has `unassessed`. `gap` is what goes before a part: " ", "\n" or
# "\n\n". By default that is a space, or a line break in a style with headings.
parts:
  - {systems: [devices]}
  - {systems: [lungs], open: The lungs need review., unassessed: The lungs are not assessed.}
  - {systems: [pleura], open: The pleural spaces need review., unassessed: The pleural spaces are not assessed.}
  - {systems: [heart, vessels], open: The heart size needs review., unassessed: The heart size is not assessed.}
  - {systems: [bones]}
# "lower" goes on in small letters after a heading, and "upper" has all the findings in capitals.
case: sentence
# What you do not deny or call normal, as in [consolidation]. It is said only where its part would otherwise be silent.
unsaid: []

# $finding is a noun phrase with its article, $bare is one without, and $is is "is" or "are".
sentences:
  present: There $is $finding.
  stable: $finding $is again seen.
  absent: There $is no $bare.
  resolved: The $bare $is no longer seen.

# Your own words for a finding, with "a" or "an" if it can be counted, and your own sentence for normal anatomy.
terms: {}
normal: {}

# Each grade of doubt before a finding, and before what a finding may stand for.
doubts: {probable: probable, suspected: suspected, possible: possible, questionable: questionable}
conclusions: {present: consistent with, probable: likely, suspected: suspicious for, possible: possibly,
  questionable: questionably}
changes: {new: new, larger: increased, smaller: decreased, stable: unchanged, resolved: resolved}
# These modifiers stand after the side and the place: "right tension pneumothorax".
adjoining: [nodular, interstitial, tension]

impression:
  numbered: true
  normal: No acute cardiopulmonary abnormality.
  # The same, of a report that is not about the chest.
  normal_elsewhere: No acute abnormality.
  well_placed: $bare in good position.
  removed: $bare removed.
  # Your standing advice for a finding, as in {nodule: Chest CT is recommended.}. It follows that finding's item.
  advice: {}
  # Of a film where nothing is stated, and where the classifier cannot deny enough.
  nothing_seen: Too little was assessed to call the study normal.
  unexplained: The radiograph scores as abnormal, and none of the assessed findings explains why. Close review is recommended.

# Which system each concept belongs to. Devices are one too, and what is not listed belongs to the lungs.
systems:
  pleura: [pleura, pleural effusion, pneumothorax, absent lung markings, pleural line, pleural other, pleural thickening,
    costophrenic angle, costophrenic blunting, diaphragm, elevated hemidiaphragm, eventration, flattened diaphragm,
    diaphragmatic injury, hemothorax, empyema, deep sulcus sign]
  heart: [heart, cardiomegaly, heart failure, pericardium, pericardial effusion, pneumopericardium,
    mediastinum, enlarged cardiomediastinum, mediastinal hematoma, mediastinal shift, pneumomediastinum, aorta,
    tortuous aorta, aortic ectasia, aortic aneurysm, aortic injury, aortic calcification, vena cava, hilum, hilar enlargement, lymph node, lymphadenopathy, calcified lymph node, trachea,
    tracheal deviation, hiatal hernia, aortic dissection, acute aortic syndrome, chamber enlargement]
  vessels: [pulmonary vasculature, vascular congestion, vascular prominence, pulmonary artery, enlarged pulmonary artery,
    pulmonary hypertension, pulmonary embolism]
  bones: [bones, rib, clavicle, sternum, spine, thoracic spine, lumbar spine, shoulder, joint, limb,
    fracture, dislocation, vertebral deformity, rib deformity, degenerative changes, scoliosis, kyphosis, osteopenia,
    bone lesion, pectus deformity, sternotomy, sternal wire fracture, surgical changes, surgical clips, foreign body,
    soft tissue, subcutaneous emphysema, breast, axilla, neck, head, abdomen, pneumoperitoneum, bowel obstruction,
    volvulus, osteoporosis, coronary bypass, surgical staples, suture material, acute abnormality]

