"""Draft chest X-ray reports and show the facts behind each sentence.

Importing the package registers its models and the pipelines "cxr-report" and "radiology-impression", at once if
`transformers` is loaded and else as soon as it is. Each public name is imported on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wrapt import register_post_import_hook

if TYPE_CHECKING:  # `as` tells a type checker that a name is public.
    from cxr_report.adaptation import adapt as adapt
    from cxr_report.adaptation import merge_adapters as merge_adapters
    from cxr_report.checkpoints import BUNDLED as BUNDLED
    from cxr_report.clinical.audit import audit as audit
    from cxr_report.clinical.audit import audit_report as audit_report
    from cxr_report.clinical.errors import InputError as InputError
    from cxr_report.clinical.reports import annotate as annotate
    from cxr_report.clinical.sections import read_report as read_report
    from cxr_report.clinical.sections import split_sections as split_sections
    from cxr_report.imaging.read import read_film as read_film
    from cxr_report.imaging.sample import sample_path as sample_path
    from cxr_report.interchange.dicom_sr import to_dicom_sr as to_dicom_sr
    from cxr_report.interchange.fhir import to_fhir as to_fhir
    from cxr_report.modeling.classifier.modeling import FindingClassifier as FindingClassifier
    from cxr_report.modeling.impression.modeling import ImpressionGenerator as ImpressionGenerator
    from cxr_report.modeling.impression.processing import ImpressionProcessor as ImpressionProcessor
    from cxr_report.modeling.report.modeling import ReportGenerator as ReportGenerator
    from cxr_report.modeling.report.processing import ReportGeneratorProcessor as ReportGeneratorProcessor
    from cxr_report.modeling.suite.modeling import CxrReportModel as CxrReportModel
    from cxr_report.modeling.suite.processing import CxrReportProcessor as CxrReportProcessor
    from cxr_report.modeling.triples.modeling import TripleExtractor as TripleExtractor
    from cxr_report.modeling.triples.processing import TripleExtractorProcessor as TripleExtractorProcessor

_HOMES = {
    "BUNDLED": "checkpoints",
    "CxrReportModel": "modeling.suite.modeling",
    "CxrReportProcessor": "modeling.suite.processing",
    "FindingClassifier": "modeling.classifier.modeling",
    "ImpressionGenerator": "modeling.impression.modeling",
    "ImpressionProcessor": "modeling.impression.processing",
    "InputError": "clinical.errors",
    "ReportGenerator": "modeling.report.modeling",
    "ReportGeneratorProcessor": "modeling.report.processing",
    "TripleExtractor": "modeling.triples.modeling",
    "TripleExtractorProcessor": "modeling.triples.processing",
    "adapt": "adaptation",
    "annotate": "clinical.reports",
    "audit": "clinical.audit",
    "audit_report": "clinical.audit",
    "merge_adapters": "adaptation",
    "read_film": "imaging.read",
    "read_report": "clinical.sections",
    "sample_path": "imaging.sample",
    "split_sections": "clinical.sections",
    "to_dicom_sr": "interchange.dicom_sr",
    "to_fhir": "interchange.fhir",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


register_post_import_hook(lambda _: import_module(f"{__name__}.registration"), "transformers")
register_post_import_hook(lambda _: import_module(f"{__name__}.lora_targets"), "peft")
