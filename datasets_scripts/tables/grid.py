"""Finds the header in a grid of cells, and makes rows of the lines below it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from cxr_report.clinical.errors import InputError
from cxr_report.datasets_scripts.tables.cells import COLUMNS, Row, column_name, is_code, is_prose, shape
from cxr_report.datasets_scripts.tables.headers import CONTENT, MAX_HEADER_CHARS, TEXTS, Layout, role_of

HEADER_SEARCH_ROWS = 30

_TOO_WIDE = "it has more cells than the header. Quote text that holds the separator, or name the column"
_RUNS_ON = "it seems to run on to line {}. Quote text that holds a line break, and give every row all its cells"
_STRAY = "it seems to be a line of text and not a row. Quote text that holds a line break"
# What exports put under a table or its header.
_TRIMMING = re.compile(
    r"\(?\d+ (?:rows?|records?|studies|exams)(?: \w+)?\)?\.?|(?:grand )?total(?: \w+)?:?[ \d]*(?:rows|records|studies)?"
    r"|page \d+(?: of \d+)?|end of (?:file|export|list)|(?:generated|exported|printed) (?:on|by|at|from)\b.*|[-=+` ]+",
    re.IGNORECASE,
)


class Line(NamedTuple):
    """A row before the header is known. `number` is what an editor shows, and `last` that of a line it runs on to."""

    number: int
    cells: list[str]
    problem: str = ""
    last: int = 0
    ends_quoted: bool = False


def header_score(cells: Sequence[str]) -> tuple[int, int]:
    """How many of our columns a row names, then how many short labels it has."""
    labels = [cell for cell in cells if 0 < len(cell) <= MAX_HEADER_CHARS]
    return len(Layout.of(labels).kinds), len(set(labels))


def header_index(top: Sequence[Line]) -> int:
    """The row that names most of our columns. In a table of other columns, the first that is not a lone title."""
    scores = [header_score(line.cells) for line in top]
    most = max(known for known, _ in scores)
    likely = [index for index, (known, _) in enumerate(scores) if known == most]
    best = next((index for index in likely if scores[index][1] > 1), likely[0])
    layout = Layout.of(top[best].cells)
    return next((index for index in range(best) if _heads_too(top[index].cells, layout)), best)


def grid_rows(path: Path, lines: Iterator[Line], sheet: str = "", *, from_text: bool = False) -> Iterator[Row]:
    """The rows below the header, which a title or notes may precede.

    Args:
        from_text: Whether a line break that was not quoted can have split a row.
    """
    top = list(islice(lines, HEADER_SEARCH_ROWS))
    if not top:
        return
    at = header_index(top)
    headed = _headed(path, top[at].cells, chain(top[at + 1 :], lines))
    for layout, (number, cells, problem, last, _) in _rejoined(headed) if from_text else headed:
        if last:
            problem = f"{problem} (the row runs on to line {last})" if problem else _RUNS_ON.format(last)
        problem = problem or (_TOO_WIDE if any(cells[len(layout.headers) :]) else "")
        padded = chain(cells, [""] * len(layout.headers))
        named = {header: cell for header, cell in zip(layout.headers, padded, strict=False) if header}
        yield Row(f"sheet {sheet}, row {number}" if sheet else f"row {number}", named, problem, sheet)


def distinct(path: Path, headers: Iterable[str]) -> list[str]:
    """Headers under which no cell is lost. A second "Comment" becomes "Comment 2"."""
    names: dict[str, int] = {}
    kept = []
    for header in headers:
        name = column_name(header)
        names[name] = names.get(name, 0) + 1
        if names[name] > 1 and (name in COLUMNS or role_of(header) in CONTENT):
            raise InputError(f"{path} has two columns named {name}. Rename or remove one.")
        kept.append(f"{header} {names[name]}" if name and names[name] > 1 else header)
    return kept


def _headed(path: Path, header: list[str], lines: Iterable[Line]) -> Iterator[tuple[Layout, Line]]:
    """Exports that were joined together repeat the header, not always with the same columns."""
    layout = Layout.of(distinct(path, header))
    for line in lines:
        if _heads_too(line.cells, layout):
            header, layout = line.cells, Layout.of(distinct(path, line.cells))
        elif line.problem or not (line.cells == header or _is_trimming(line.cells, layout)):
            yield layout, line


def _heads_too(cells: Sequence[str], layout: Layout) -> bool:
    """Whether a row is another header of the same kind of table."""
    if sum(len(cell) <= MAX_HEADER_CHARS and not cell[:1].isdigit() and bool(role_of(cell)) for cell in cells) < 2:
        return False
    ours, theirs = layout.kinds, Layout.of(cells).kinds
    return len(ours & theirs) > 1 and not CONTENT.isdisjoint(theirs) and ("id" in theirs or "id" not in ours)


def _is_trimming(cells: Sequence[str], layout: Layout) -> bool:
    """In a table of one column, every line is a row."""
    return len(layout.headers) > 1 and _TRIMMING.fullmatch(" ".join(filter(None, cells))) is not None


def _rejoined(lines: Iterable[tuple[Layout, Line]]) -> Iterator[tuple[Layout, Line]]:
    """A row that a line break has split is one bad row: its first part lacks text, and the rest has text for an id."""
    held: tuple[Layout, Line] | None = None
    usual = ""  # The last id, which shows what an id looks like.
    shapes: set[str] = set()
    for layout, line in lines:
        if held and held[0] == layout and _is_fragment(line, held[1], usual, shapes, layout):
            if _can_run_on(held[1], layout):
                held = layout, held[1]._replace(last=line.number)
                continue
            line = Line(line.number, [], _STRAY)
        if held:
            yield held
        held, usual = (layout, line), _from_id(line, layout)[0] or usual
        if is_code(usual):
            shapes.add(shape(usual))
    if held:
        yield held


def _id_index(layout: Layout) -> int:
    return layout.headers.index(layout.ids[0]) if layout.ids else 0


def _from_id(line: Line, layout: Layout) -> list[str]:
    """The id, or the first cell in a table without ids, and the cell after it."""
    return [*line.cells[_id_index(layout) :], "", ""][:2]


def _can_run_on(line: Line, layout: Layout) -> bool:
    has_text = len(line.cells) != len(layout.headers) or not layout.kinds.isdisjoint(TEXTS)
    return bool(line.problem or line.last) or (has_text and not line.ends_quoted)


def _is_fragment(line: Line, before: Line, usual: str, shapes: set[str], layout: Layout) -> bool:
    """Some programs leave out a row's last cells if they are empty, so a short row alone proves nothing."""
    width, (own, following) = len(layout.headers), _from_id(line, layout)
    if line.problem:
        return False
    coded = is_code(usual) or not usual
    if before.last and is_code(usual):  # Within text that is known to run on, only a row like the others ends it.
        return shape(own) not in shapes or len(line.cells) == 1 < width
    if before.cells and is_code(before.cells[0]) and _id_index(layout) and is_prose(line.cells[0]):
        return _can_run_on(before, layout)
    undigited = coded and not any(map(str.isdigit, own))
    if len(line.cells) >= width and not 0 < len(before.cells) < width:
        clause = undigited and own[:1].isupper() and following[:1].islower() and is_prose(following)  # "However, a"
        textual = clause or (coded and is_prose(own)) or (undigited and len(line.cells) > width)
        return bool(layout.ids) and textual and _can_run_on(before, layout)
    if not layout.ids and role_of(layout.headers[0]) in TEXTS:
        return _can_run_on(before, layout)  # Nothing marks where a row starts.
    unlike = (
        undigited or (is_prose(own) and not is_prose(usual)) or (len(line.cells) == 1 and shape(own) != shape(usual))
    )
    return unlike or not own or 0 < len(before.cells) <= _id_index(layout)
