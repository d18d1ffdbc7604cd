# PG: the same network with GloVe vectors alone.
extends: paper-impression
stages:
  impression: {text_encoder: null}
