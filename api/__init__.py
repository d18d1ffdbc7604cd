"""Draft chest X-ray reports and show the facts behind each sentence.

Importing the package registers its models and the pipelines "cxr-report" and "radiology-impression".
"""

from cxr_report.adaptation import adapt, merge_adapters
from cxr_report.checkpoints import BUNDLED
from cxr_report.clinical.annotator import annotate
from cxr_report.clinical.audit import audit
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.sections import split_sections
from cxr_report.imaging.read import read_film
from cxr_report.imaging.sample import sample_path
from cxr_report.modeling.impression.modeling import ImpressionGenerator
from cxr_report.modeling.impression.processing import ImpressionProcessor
from cxr_report.modeling.report.modeling import ReportGenerator
from cxr_report.modeling.report.processing import ReportGeneratorProcessor
from cxr_report.modeling.suite.modeling import CxrReportModel
from cxr_report.modeling.suite.processing import CxrReportProcessor
from cxr_report.modeling.triples.modeling import TripleExtractor
from cxr_report.modeling.triples.processing import TripleExtractorProcessor
from cxr_report.registration import register

__all__ = [
    "BUNDLED",
    "CxrReportModel",
    "CxrReportProcessor",
    "ImpressionGenerator",
    "ImpressionProcessor",
    "InputError",
    "ReportGenerator",
    "ReportGeneratorProcessor",
    "TripleExtractor",
    "TripleExtractorProcessor",
    "adapt",
    "annotate",
    "audit",
    "merge_adapters",
    "read_film",
    "sample_path",
    "split_sections",
]

register()
