# Fine-tunes every weight of the bundled models on your own studies, and calibrates them anew.
extends: finetune-impression
stages:
  classifier:
    frozen: [embedder, encoder.stages.0]
    augmentation: {rotation: 7, zoom: [0.92, 1.15], shift: 0.05, gamma: 1.5, jpeg_quality: [60, 95]}
    optimisation: {epochs: 6, batch_size: 32, learning_rate: 3.0e-4, weight_decay: 0.05, patience: 3}
  triples:
    indication_dropout: 0.3
    optimisation: {epochs: 8, batch_size: 32, learning_rate: 1.0e-3, max_gradient_norm: 1, patience: 3}
  report:
    recombined: 3
    optimisation: {epochs: 10, batch_size: 32, learning_rate: 1.0e-3, max_gradient_norm: 1, patience: 3}
