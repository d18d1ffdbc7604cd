# CXR -> RR in one step (section 3.2).
extends: paper-report-no-mask
stages:
  triples: null
  report: {use_triples: false}
