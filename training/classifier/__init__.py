"""The finding classifier's targets, batches and calibration."""
