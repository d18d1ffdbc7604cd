# What a strict impression must state, beyond the findings that the lexicon calls acute. Model-written.

# Labels that are not acute, but that a reader of the impression alone must not miss.
always_stated: [lung lesion, edema, cardiomegaly, atelectasis, hyperinflation, low lung volumes]

# With one of these modifiers a finding is incidental: a healed fracture, a calcified nodule.
incidental: [old, calcified]

# For findings with nothing to report, when no decoded sentence could be kept.
nothing_acute: No acute cardiopulmonary abnormality.
