# The bundled model, from Open-i and NIH ChestX-ray14.
seed: 0
stages:
  film_check:
    max_films: 10000
    children_share: 0.12
    refused_share: 0.005
    min_threshold: [0.2, 0.17]
    adults_refused_share: 0.002
    optimisation: {epochs: 18, batch_size: 32, learning_rate: 6.0e-3, weight_decay: 0.05, validate_every: 18}
  classifier:
    backbone: timm/mobilenetv3_large_100.ra_in1k
    frozen: [embedder, encoder.stages.0]
    blur: 0.8
    bands: [0.025, 0.045, 0.075, 0.13]
    image_size: 288
    lateral_size: 144
    early_sizes: [128, 128, 128, 128, 160, 192, 224, 224, 256]
    peers:
      - {image_size: 160, epochs: 12, early_sizes: [128, 128, 128, 128, 128, 128, 128]}
    coded_only: true
    normal_share: 0.4
    coarse_share: 0.6
    trusted_repeats: 3
    twin_share: 0.25
    held_out: 0.08
    drawing: {lesions: 0.17, pneumothoraces: 0.12, consolidations: 0.12, devices: 0.1, drains: 0.14}
    augmentation: {rotation: 7, zoom: [0.95, 1.15], stretch: 1.06, shift: 0.04, gamma: 1.5, jpeg_quality: [60, 95],
      coarsest: 0.55, sharpening: 1.5, noise: 0.025, borders: 0.15, horizontal_flip: true}
    optimisation:
      epochs: 13
      validate_every: 4
      batch_size: 24
      learning_rate: 1.4e-3
      learning_rates: {indication_head: 3.0e-3}
      weight_decay: 0.05
      warmup_share: 0.05
  triples:
    indication_dropout: 0.3
    consensus: 32
    model: {image_grid: 3, hidden_size: 96, layers: 2, heads: 4, feed_forward_size: 256, max_input_tokens: 128, max_output_tokens: 48}
    optimisation: {epochs: 10, batch_size: 32, learning_rate: 2.0e-3, weight_decay: 0.05, max_gradient_norm: 1, validate_every: 2}
  report:
    use_image: false
    masking: 0.4
    recombined: 5
    model: {hidden_size: 128, layers: 2, heads: 4, feed_forward_size: 384, dropout: 0.1, max_input_tokens: 256, max_output_tokens: 120}
    optimisation: {epochs: 12, batch_size: 40, learning_rate: 2.0e-3, weight_decay: 0.05, max_gradient_norm: 1, validate_every: 4}
  impression:
    text_encoder: sentence-transformers/all-MiniLM-L6-v2
    text_encoder_layers: 3
    model: {hidden_size: 192, findings_layers: 1, text_projection_size: 96, background_size: 48, attention_size: 48, dropout: 0.25}
    max_impression_words: 80
    written_reports: true
    augmentation: {pairs: 8000, pairs_per_epoch: 1200, abnormal_repeats: 1, unfamiliar_share: 0.25, hidden_word_rate: 0.05, no_background_rate: 0.2}
    optimisation: {epochs: 40, batch_size: 24, learning_rate: 0.004, weight_decay: 0.05, max_gradient_norm: 2.0, validate_every: 4}
