# A headed style, with one line for each part. What it leaves out comes from prose.yaml. Model-written.
format_version: 1

parts:
  - {heading: "LINES AND TUBES:", systems: [devices]}
  - {heading: "LUNGS:", systems: [lungs], open: Review needed., unassessed: Not assessed.}
  - {heading: "PLEURA:", systems: [pleura], open: Review needed., unassessed: Not assessed.}
  - {heading: "HEART AND MEDIASTINUM:", systems: [heart, vessels], open: Review needed., unassessed: Not assessed.}
  - {heading: "BONES AND SOFT TISSUES:", systems: [bones]}

sentences:
  present: $bare.
  stable: $bare, again seen.
  absent: No $bare.
  resolved: $bare no longer seen.

normal:
  lung: Clear.
  heart: Normal heart size.
  pulmonary vasculature: Normal pulmonary vasculature.
