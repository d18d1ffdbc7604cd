# GT-Trp -> RR (section 3.2): the generator of paper-report-no-image, to be given a report's true triples.
extends: paper-report-no-image
stages:
  triples: null
