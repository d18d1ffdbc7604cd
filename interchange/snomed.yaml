# The SNOMED CT code and term of each label that means just what the concept does. Any other is written as text alone.
# The choice is model-made.
atelectasis: ["46621007", Atelectasis]
cardiomegaly: ["8186001", Cardiomegaly]
pleural effusion: ["60046008", Pleural effusion]
pneumonia: ["233604007", Pneumonia]
pneumothorax: ["36118008", Pneumothorax]
