# Sentences that teach the report generator to state what the classifier finds. Model-written.
# The patterns are those of a style. A frame for a finding that is present takes any grade of doubt as an adjective.
frames:
  present: [There $is $finding., $finding $is seen., $finding $is present., $finding $is noted.]
  probable: [$finding $is likely present., There $is probably $finding.]
  possible: [There may be $finding., $finding may be present.]
  questionable: []

# What joins a sign to its conclusion, by the certainty of that.
links:
  present: [$is consistent with]
  probable: [$is likely to represent]
  possible: [may represent, could represent]
  questionable: [$is equivocal for]

# Findings that radiologists state as anatomy and an adjective. {degree} is "mildly" or nothing.
described:
  cardiomegaly: {subject: The heart, is: is, as: enlarged}
  low lung volumes: {subject: The lung volumes, is: are, as: low}
  hyperinflation: {subject: The lungs, is: are, as: hyperinflated}
  tortuous aorta: {subject: The aorta, is: is, as: tortuous}
  aortic calcification: {subject: The aorta, is: is, as: calcified}
description:
  present: "{subject} {is} {degree} {as}."
  probable: "{subject} {is} probably {degree} {as}."
  possible: "{subject} may be {degree} {as}."
  questionable: "{subject} {is} questionably {degree} {as}."

# Modifiers and places, beside size, side and zone, that a clinician is likely to add.
modifiers:
  lung opacity: [patchy, streaky, focal, diffuse, nodular]
  consolidation: [patchy, focal, multifocal]
  atelectasis: [subsegmental, streaky]
  edema: [interstitial]
  granuloma: [calcified]
  pleural effusion: [loculated]
places:
  pleural effusion: []
  pneumothorax: [apex, upper zone]
  degenerative changes: [spine, thoracic spine]
