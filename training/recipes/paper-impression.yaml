# PG + BERT of Gundogdu et al. Values are from its sections II-C, II-D and III-B, unless marked.
# "Zhang" marks what the paper leaves to the pointer-generator that it extends, whose defaults are in train.py of
# github.com/yuhaozhang/summarize-radiology-findings.
stages:
  impression:
    text_encoder: dmis-lab/biobert-base-cased-v1.2 # The version is not stated.
    cache_encoder: false # The vectors of the paper's 957,134 reports would not fit in memory.
    glove: null # The paper uses Zhang's radiology vectors: name their file here. Otherwise they are trained on the corpus.
    min_patients: 5 # The vocabulary's size is not stated.
    beams: 1 # Eq. 13 is greedy.
    clinical_weight: 0 # ROUGE-L alone chooses the checkpoint.
    max_impression_words: 100 # Zhang
    model:
      glove_size: 100
      hidden_size: 1024
      findings_layers: 4
      text_projection_size: 0
      track_copying: false
      dropout: 0.5 # Zhang
      # Not stated, but that the background encoder is the shallower.
      background_layers: 1
      background_size: 1024
      attention_size: 1024
    optimisation:
      # Zhang, with Adam.
      learning_rate: 1.0e-3
      weight_decay: 0
      schedule: constant
      max_gradient_norm: 5
      batch_size: 25
      epochs: 30
      patience: 5 # The paper stops early, and does not say after how long.
