# Sentences that teach the report generator to state what the classifier finds. Model-written.
#
# {finding} is "a small left pleural effusion", and {probable} and the like are the same with that word after the
# article. {where} is "at the right lung base" or nothing. {is} and {s} agree in number.
any:
  present:
    - There {is} {finding} {where}.
    - "{finding} {is} seen {where}."
    - "{finding} {is} present {where}."
    - "{finding} {is} noted {where}."
  probable:
    - There {is} {probable} {where}.
    - "{finding} {is} likely present {where}."
    - There {is} probably {finding} {where}.
  possible:
    - There may be {finding} {where}.
    - "{finding} {is} suspected {where}."
    - There {is} {possible} {where}.
    - "{possible} {is} seen {where}."
  questionable:
    - There {is} {questionable} {where}.
    - Findings are equivocal for {finding} {where}.
    - "{questionable} {is} noted {where}."

# A sign, by its own grade of doubt, and then what it suggests, by the grade of that.
sign: {present: "{finding} {where}", probable: "{probable} {where}", possible: "{possible} {where}",
  questionable: "{questionable} {where}"}
conclusion:
  present: ["{is} consistent with {conclusion}."]
  probable: ["likely represent{s} {conclusion}.", "probably reflect{s} {conclusion}."]
  possible: ["may represent {conclusion}.", "may reflect {conclusion}."]
  questionable: ["could represent {conclusion}.", "could reflect {conclusion}."]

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
  questionable: "{subject} could be {degree} {as}."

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
  pneumothorax: [apex, upper zone, base]
  degenerative changes: [spine, thoracic spine]
