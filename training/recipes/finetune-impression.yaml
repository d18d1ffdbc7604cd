# Fine-tunes the bundled impression model on your own reports (section III-D of Gundogdu et al.). It needs no images.
start_from: bundled
stages:
  impression:
    augmentation: {hidden_word_rate: 0.05, no_background_rate: 0.2}
    optimisation: {epochs: 10, batch_size: 24, learning_rate: 1.0e-3, max_gradient_norm: 2, patience: 3}
