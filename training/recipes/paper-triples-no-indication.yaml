# CXR -> Trp, the first row of table 1.
extends: paper-triples
stages:
  triples: {use_indication: false}
