"""Tells PEFT which layers a `LoraConfig` with no `target_modules` adapts. It is imported once PEFT is."""

from peft.utils import TRANSFORMERS_MODELS_TO_LORA_TARGET_MODULES_MAPPING

_TRANSFORMER = ["q_proj", "k_proj", "v_proj", "out_proj", "fc1", "fc2"]
_POINTER_GENERATOR = ["findings_attention.query", "findings_attention.key", "combine", "word_scores", "gate"]

TRANSFORMERS_MODELS_TO_LORA_TARGET_MODULES_MAPPING.update(
    {
        "cxr-finding-classifier": ["frontal_head", "lateral_head", "detail", "context", "evidence"],
        "cxr-triple-extractor": _TRANSFORMER,
        "cxr-report-generator": _TRANSFORMER,
        "cxr-impression-generator": _POINTER_GENERATOR,
        "cxr-report": _TRANSFORMER + _POINTER_GENERATOR,
    }
)
