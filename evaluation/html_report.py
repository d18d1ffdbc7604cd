"""A scorecard as one HTML file, with no script and nothing to fetch."""

from pathlib import Path

from jinja2 import Environment, StrictUndefined

from cxr_report.evaluation.display import section_grids, settings_line
from cxr_report.evaluation.scorecard.scoring import Scorecard


def render_html(card: Scorecard) -> str:
    """The page quotes the worst reports, so it is as confidential as they are."""
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    template = environment.from_string(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))
    return template.render(card=card, section_grids=section_grids, settings=settings_line(card.settings))
