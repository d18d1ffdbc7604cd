# What a strict draft may deny. Model-written.

# A draft denies only what calling these normal rules out, so only those labels get a denial threshold of their own.
cleared: [lung, heart, pleura]

# Signs of something else. "The lungs are clear" needs them not to be stated, but no evidence against them.
lesser: [scarring, interstitial markings, pleural other]

# Where a checkpoint does not assess the first label, denying the second covers it.
seen_as: {consolidation: lung opacity, pneumonia: lung opacity}

# A draft says each of these that it can back, unless it has spoken of those labels already.
always_addressed:
  - [heart, STATUS, normal]
  - [lung, STATUS, normal]
  - [lung opacity, STATUS, absent]
  - [pleural effusion, STATUS, absent]
  - [pneumothorax, STATUS, absent]

impressions:
  # Nothing is stated, and something is not excluded.
  undecided: Indeterminate examination.
  # Everything assessed is denied, but the checkpoint does not assess all that a normal impression rules out.
  qualified: None of the findings that this model assesses is seen. It does not assess every acute one.
  unexplained: The radiograph scores as abnormal, and none of the assessed findings explains why. Review it closely.
