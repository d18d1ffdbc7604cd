"""Any system's reports scored against their references."""

from cxr_report.evaluation.scorecard.scoring import group_studies, score_system

__all__ = ["group_studies", "score_system"]
