"""LoRA adapters in a pipeline."""
