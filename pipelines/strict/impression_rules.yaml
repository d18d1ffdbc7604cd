# What a strict impression must state, beyond the findings that the lexicon calls acute. Model-written.

# Labels that are not acute, but that a reader of the impression alone must not miss.
always_stated: [lung lesion, edema, cardiomegaly, atelectasis, hyperinflation, low lung volumes]

# With one of these modifiers a finding is incidental: a healed fracture, a calcified nodule.
incidental: [old, calcified]

# A sentence that affirms one of these words is stated, and nothing reassures: a misplaced tube is no "normal chest".
alarming_words: [malposition, malpositioned, misplaced, dislodged, migrated, coiled, looped, kinked,
  mainstem, lodged, collapsed, deviated, lytic, destructive, dissection, embolism, perforation, rupture]

# For findings with nothing to report, when no decoded sentence could be kept.
nothing_acute: No acute cardiopulmonary abnormality.
