# The bundled model's stages, for Open-i alone.
extends: bundled
