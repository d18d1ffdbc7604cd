"""Results as one HTML file, with no script and nothing to fetch."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from cxr_report.evaluation.display import section_grids, settings_line
from cxr_report.evaluation.scorecard import Scorecard


def render_html(card: Scorecard) -> str:
    """The page quotes the worst reports, so it is as confidential as they are."""
    return render_page(
        "html_report.html", card=card, section_grids=section_grids, settings=settings_line(card.settings)
    )


def render_page(template: str, **values: Any) -> str:
    """Fill one of this folder's templates."""
    loader = FileSystemLoader(Path(__file__).parent)
    pages = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return pages.get_template(template).render(values)
