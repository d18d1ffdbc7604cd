# The full two-step model of Dalla Serra et al.: CXR + Ind -> Trp, then CXR + Trp -> RR with masking.
# Step 2 has the architecture and training of step 1, with its own ResNet and vocabulary.
extends: paper-triples
stages:
  report:
    masking: 0.4
    backbone: microsoft/resnet-101
    image_size: 224
    framing: crop
    spelling: words
    min_reports: 1
    augmentation: {random_crop: true, horizontal_flip: true, rotation: 10}
    model:
      image_grid: 7
      hidden_size: 512
      layers: 3
      heads: 8
      # Not stated: as in paper-triples.
      feed_forward_size: 2048
      dropout: 0.1
      max_input_tokens: 512
      max_output_tokens: 256
      num_beams: 1
    optimisation:
      learning_rate: 1.0e-4
      learning_rates: {backbone: 5.0e-5}
      weight_decay: 0
      schedule: step
      decay_factor: 0.8
      decay_every: 3
      # Not stated: as in paper-triples.
      epochs: 30
      batch_size: 16
      loader_workers: 4
