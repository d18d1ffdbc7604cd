"""A draft in the formats of a hospital's systems: DICOM SR and FHIR."""
