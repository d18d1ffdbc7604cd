# What a strict draft may say. Model-written.

# A draft denies only what calling these normal rules out, so only those labels get a denial threshold of their own.
cleared: [lung, heart, pleura]

# Signs of something else. "The lungs are clear" needs them not to be stated, but no evidence against them.
# They are stated only where they are likelier than not.
lesser: [scarring, interstitial markings, pleural other, costophrenic blunting]

# A draft denies these only along with others, as in "The lungs are clear".
joint: [lung lesion, atelectasis, consolidation, pneumonia]

# Denying the first label takes denying the second too, and only that where a checkpoint does not assess the first.
seen_as: {consolidation: lung opacity, pneumonia: lung opacity}

# Where a sign and one of these are both stated, on one side, they share a sentence.
conclusions:
  lung opacity: [atelectasis, consolidation, pneumonia]

# An impression says the findings of one row in one sentence.
patterns:
  - [cardiomegaly, edema, vascular congestion, interstitial markings, pleural effusion]
  - [lung opacity, consolidation, pneumonia, atelectasis, pleural effusion, costophrenic blunting]

# From each row, a draft says the first that it can back.
always_addressed:
  - [lung normal]
  - [consolidation absent, lung opacity absent]
  - [pleural effusion absent]
  - [pneumothorax absent]
  - [heart normal]
  - [pulmonary vasculature normal]

impressions:
  # Nothing is stated, and something is not excluded.
  undecided: Indeterminate examination.
  # Everything assessed is denied, but the checkpoint does not assess all that a normal impression rules out.
  qualified: None of the findings that this model assesses is seen. It does not assess every acute one.
  unexplained: The radiograph scores as abnormal, and none of the assessed findings explains why. Close review is recommended.
