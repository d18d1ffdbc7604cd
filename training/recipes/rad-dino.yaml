# The bundled recipe on a frozen RAD-DINO. It was pretrained on public collections, so it may have seen your test films.
# The decoders read its features from a cache. The classifier's films are augmented, so it runs on them each epoch.
extends: bundled
stages:
  film_check: null
  classifier:
    backbone: microsoft/rad-dino
    frozen: [""] # Every name begins so.
    # It sees films as in its pretraining.
    image_size: null
    early_sizes: []
    blur: 0
    bands: []
    lateral_size: 224
    coded_only: false
    peers: []
    twin_share: 0
    optimisation: {epochs: 5, validate_every: 1, batch_size: 32, learning_rate: 1.0e-3, loader_workers: 4}
