# What `cxr-report ablate --size small` changes in the papers' recipes: a few minutes a model on one CPU core.
triples: &transformer
  backbone: bundled
  freeze_backbone: true # Its features are computed once, so the films are not augmented.
  min_reports: 3
  model: {image_grid: 2, hidden_size: 128, layers: 2, heads: 4, feed_forward_size: 256, dropout: 0.1, max_output_tokens: 100}
  optimisation: {epochs: 20, validate_every: 5, batch_size: 24, learning_rate: 2.0e-3, weight_decay: 0.05, schedule: one_cycle, max_gradient_norm: 1, loader_workers: 0}
report: *transformer
impression:
  text_encoder: sentence-transformers/all-MiniLM-L6-v2
  text_encoder_layers: 1
  cache_encoder: true
  max_impression_words: 50
  model: {hidden_size: 96, findings_layers: 1, background_size: 32, attention_size: 32, dropout: 0.2, copy_slots: 128}
  optimisation: {epochs: 6, validate_every: 6, learning_rate: 8.0e-3, schedule: one_cycle}
