"""The image networks under the classifier and the two Transformers."""

from transformers import AutoConfig, AutoModel

from cxr_report.modeling.backbones.mobilenet import MobileNetV3Config, MobileNetV3Model

AutoConfig.register(MobileNetV3Config.model_type, MobileNetV3Config, exist_ok=True)
AutoModel.register(MobileNetV3Config, MobileNetV3Model, exist_ok=True)
