# What a classifier's reading can back. Model-written.

# A draft denies only what calling these normal rules out, so only those labels get a denial threshold of their own.
cleared: [lung, heart, pleura]

# Signs of something else. "The lungs are clear" needs them not to be stated, but no evidence against them.
# They are stated only where they are likelier than not.
lesser: [scarring, interstitial markings, pleural other, costophrenic blunting]

# A draft denies these only along with others, as in "The lungs are clear".
joint: [lung lesion, atelectasis, consolidation, pneumonia]

# Denying the first label takes denying the second too, and only that where a classifier does not assess the first.
seen_as: {consolidation: lung opacity, pneumonia: lung opacity}

# A drain gives these away, so only the cases that have none yet count as evidence that they can be denied.
drained: [pneumothorax]

# Where a sign and any of these are stated, on one side, they share a sentence.
conclusions:
  lung opacity: [atelectasis, consolidation, pneumonia]

# What a finding is called where the classifier is sure enough of its size.
by_size:
  lung lesion: {small: nodule, large: mass}

# From each row, a draft says the first that it can back.
always_addressed:
  - [lung]
  - [consolidation, lung opacity]
  - [pleural effusion]
  - [pneumothorax]
  - [heart]
  - [pulmonary vasculature]

# A normal impression needs at least these assessed. It names any other label above that was not.
normal_needs: [lung, heart]

# The regions that must be in the picture for a label to be denied. Any other label needs the whole chest.
regions:
  pleural effusion: [right base, left base]
  costophrenic blunting: [right base, left base]
  cardiomegaly: [heart]
  hiatal hernia: [heart]

# The names of NIH ChestX-ray14, CheXpert and TorchXRayVision that stand for a label of another name.
other_names:
  nodule: lung lesion
  mass: lung lesion
  emphysema: hyperinflation
  fibrosis: scarring
  pleural thickening: pleural other
  hernia: hiatal hernia
  airspace opacity: lung opacity
