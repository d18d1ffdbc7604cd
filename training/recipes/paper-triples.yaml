# Step 1 of Dalla Serra et al.: CXR + Ind -> Trp. Values are from its sections 2.2, 3.1 and 3.3, unless marked.
stages:
  triples:
    use_indication: true
    backbone: microsoft/resnet-101
    image_size: 224
    framing: crop
    spelling: words
    min_reports: 1 # Every training word is saved with the model, so the reports must be de-identified.
    augmentation: {random_crop: true, horizontal_flip: true, rotation: 10}
    model:
      image_grid: 7
      hidden_size: 512
      layers: 3
      heads: 8
      # Not stated. These two are those of the vanilla Transformer that the paper names.
      feed_forward_size: 2048
      dropout: 0.1
      # Not stated.
      max_input_tokens: 512
      max_output_tokens: 256
      num_beams: 1
    optimisation:
      learning_rate: 1.0e-4
      learning_rates: {backbone: 5.0e-5}
      weight_decay: 0 # Adam
      schedule: step
      decay_factor: 0.8
      decay_every: 3
      # Not stated.
      epochs: 30
      batch_size: 16
      loader_workers: 4
