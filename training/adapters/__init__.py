"""LoRA adapters and recalibration: fitting one model of a suite to a table of a site's own studies."""
