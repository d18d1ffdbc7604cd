# CXR + Ind -> Trp, then CXR + Trp -> RR with every triple shown in training.
extends: paper-report
stages:
  report: {masking: 0}
