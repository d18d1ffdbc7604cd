# The words that a strict draft may use. Model-written.

# Words that state no finding by themselves. Every other word of a draft must come from its triples.
linking_words: >
  a abnormal abnormalities abnormality aerated also an and appear appearance appearing appears appreciated are
  area areas at be bilaterally both but caliber change changes clear compatible concerning configuration consistent
  contour contours definite demonstrate demonstrated demonstrates disease evidence evident finding findings focal for
  free from grossly has have identified in intact is limits likely made may negative no normal normally nor not note
  noted of or otherwise over overall overlying place position possible possibly present probable probably
  radiographic radiographically reflect region represent representing respect seen shape show shows sided
  significant significantly silhouette silhouettes size sized specifically structures suggest suggesting suggestive
  suspicious the there to typical unremarkable visible visualized well with within without

# More words that state no finding. A report adapter may use those that its site's reports share.
style_words: >
  apparent as being by considered depicted detected diameter dimensions discernible displays essentially exhibits
  expected felt found generally i indicate indicating it its morphology observed on outline outlines range revealed
  reveals see shown sign signs that this usual we which

# Words of the lexicon's synonyms that say more than the triples do, and so are never used.
specific_words: >
  alveolar arch collapse collapsed empyema fissural fissure fissures glass greater hemothorax infiltrate infiltrates
  kerley knob larger overload than white worse

# Findings whose synonyms say more than the finding does: a "support device" need not be a "stimulator".
general_findings: [support devices, surgical changes, degenerative changes, vertebral deformity, pleural other, lung lesion]
