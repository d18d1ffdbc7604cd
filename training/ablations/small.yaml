# What `cxr-report ablate --size small` changes in the papers' recipes: about a minute a model on one CPU core.
triples: &transformer
  backbone: timm/resnet18.a1_in1k
  freeze_backbone: true # Its features are computed once, so the films are not augmented.
  image_size: 128
  min_reports: 3
  model: {image_grid: 2, hidden_size: 64, layers: 1, heads: 4, feed_forward_size: 128, dropout: 0, max_output_tokens: 100}
  optimisation: {epochs: 8, validate_every: 8, batch_size: 24, learning_rate: 5.0e-3, schedule: one_cycle, max_gradient_norm: 1}
report: *transformer
impression:
  text_encoder: sentence-transformers/all-MiniLM-L6-v2
  text_encoder_layers: 1
  cache_encoder: true
  max_impression_words: 50
  model: {hidden_size: 96, findings_layers: 1, background_size: 32, attention_size: 32, dropout: 0.2, copy_slots: 128}
  optimisation: {epochs: 6, validate_every: 6, learning_rate: 8.0e-3, schedule: one_cycle}
