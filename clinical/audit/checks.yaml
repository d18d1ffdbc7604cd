# What the audit knows beyond the lexicon's `acute`, `supports` and `rules_out`. Model-written.

# An acute finding with one of these modifiers need not be in the impression.
settled: [chronic, old, calcified]
# Nor does a denial with one of these words contradict it: "no acute fracture".
recent: [acute, active, new]

# These are not always acute, but belong in the impression unless their sentence explains them ("opacity, likely
# scarring"), when the explanation counts instead, or gives them one of the `slight` modifiers.
acute_unless_explained: [lung opacity, mass]
slight: [minimal, streaky]

# A sentence that denies one of these is shown beside an acute finding that the impression leaves out.
reassurances: [acute abnormality]

# Grounds for suspecting these conclusions, but not for stating them as certain.
only_suggests:
  lung opacity: [pleural effusion]
