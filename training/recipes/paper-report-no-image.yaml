# CXR + Ind -> Trp, then Trp -> RR.
extends: paper-report-no-mask
stages:
  report: {use_image: false}
