# Public data sets' names for labels, where they are not the lexicon's own. Model-written.
nih:
  atelectasis: atelectasis
  cardiomegaly: cardiomegaly
  consolidation: consolidation
  edema: edema
  effusion: pleural effusion
  fibrosis: scarring
  hernia: hiatal hernia
  mass: lung lesion
  nodule: lung lesion
  pleural thickening: pleural other
  pneumonia: pneumonia
  pneumothorax: pneumothorax
  # These two make a film abnormal and give no label. "Infiltration" agrees poorly with radiologists' opacities, and
  # "Emphysema" is often the subcutaneous kind.
  infiltration: null
  emphysema: null
other:
  airspace opacity: lung opacity
  infiltrate: lung opacity
  nodule or mass: lung lesion
  support device: support devices
