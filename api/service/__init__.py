"""Running unattended: the HTTP service, and the watcher of a DICOMweb archive."""
