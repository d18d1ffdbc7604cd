"""Finds the header in a grid of cells, and makes rows of the lines below it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from pathlib import Path
from typing import NamedTuple

from cxr_report.clinical.errors import InputError
from cxr_report.datasets_scripts.tables.cells import COLUMNS, Row, column_name, is_code, is_prose, shape
from cxr_report.datasets_scripts.tables.headers import CONTENT, MAX_HEADER_CHARS, TEXTS, Layout, role_of

HEADER_SEARCH_ROWS = 30
_MOST_LISTED = 8

_TOO_WIDE = "it has more cells than the header. Quote text that holds the separator, or name the column"
_SPLIT = "a separator in its text seems to have moved its cells. Quote text that holds the separator"
_ABOVE = "it seems to be a study, and stands above the header. Move the header to the top"
_RUNS_ON = "it seems to run on to line {}. Quote text that holds a line break, and give every row all its cells"
_STRAY = "it seems to be a line of text and not a row. Quote text that holds a line break"
# What exports put under a table or its header.
_TRIMMING = re.compile(
    r"\(?\d+ (?:rows?|records?|studies|exams)(?: \w+)?\)?\.?"
    r"|(?:grand )?total(?: \w+)?:?[ \d.,-]*(?:rows|records|studies)?"
    r"|page \d+(?: of \d+)?|end of (?:file|export|list)|(?:generated|exported|printed) (?:on|by|at|from)\b.*|[-=+` ]+",
    re.IGNORECASE,
)


class Line(NamedTuple):
    """A row before the header is known. `number` is what an editor shows, and `last` that of a line it runs on to.

    `spaced` are the cells that follow a separator and a space outside quotation marks, as a clause follows a comma.
    """

    number: int
    cells: list[str]
    problem: str = ""
    last: int = 0
    ends_quoted: bool = False
    spaced: tuple[int, ...] = ()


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


def grid_rows(
    path: Path, lines: Iterator[Line], tell: Callable[[str], None], sheet: str = "", *, from_text: bool = False
) -> Iterator[Row]:
    """The rows below the header, which a title or notes may precede.

    Args:
        tell: Hears what is not read.
        from_text: Whether a line break that was not quoted can have split a row.
    """
    top = list(islice(lines, HEADER_SEARCH_ROWS))
    if not top:
        return
    at, where = header_index(top), f"sheet {sheet}, " if sheet else ""
    header, below, trimmings, unnamed = top[at], top[at + 1 :], [], set()
    for line in top[:at]:
        if below and _is_like(line.cells, below[0].cells, Layout.of(header.cells)):
            yield Row(f"{where}row {line.number}", problem=_ABOVE, sheet=sheet)
        else:
            trimmings.append(line.number)
    headed = _headed(path, header.cells, chain(below, lines), trimmings)
    for layout, line in _rejoined(headed) if from_text else headed:
        cells = list(zip(layout.headers, chain(line.cells, repeat("")), strict=False))
        unnamed |= {number for number, (name, cell) in enumerate(cells, start=1) if cell and not name}
        named = {name: cell for name, cell in cells if name}
        yield Row(f"{where}row {line.number}", named, _problem(line, layout, header), sheet)
    if trimmings:
        tell(f"{where}taken for a title or footer, and not read: {_listed('row', trimmings)}.")
    if unnamed:
        tell(f"{where}without a header, and not read: {_listed('column', sorted(unnamed))}.")


def _listed(kind: str, numbers: Sequence[int]) -> str:
    more = f" and {len(numbers) - _MOST_LISTED} more" if numbers[_MOST_LISTED:] else ""
    return f"{kind}{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:_MOST_LISTED]))}{more}"


def _is_like(cells: Sequence[str], row: Sequence[str], layout: Layout) -> bool:
    """Whether a line has what marks a row. Sorting a sheet can leave its header among the rows."""
    at = _id_index(layout)
    if min(len(cells), len(row)) <= at or sum(map(bool, cells)) < min(2, len(layout.headers)):
        return False
    return is_code(cells[at]) and shape(cells[at]) == shape(row[at]) and is_code(cells[0]) == is_code(row[0])


def _problem(line: Line, layout: Layout, header: Line) -> str:
    if line.last:
        return f"{line.problem} (the row runs on to line {line.last})" if line.problem else _RUNS_ON.format(line.last)
    if line.problem or any(line.cells[len(layout.headers) :]):
        return line.problem or _TOO_WIDE
    return _SPLIT if not header.spaced and any(_is_clause(line, at, layout) for at in line.spaced) else ""


def _is_clause(line: Line, at: int, layout: Layout) -> bool:
    """Whether a cell is the rest of the one before. In a row that ends with an empty cell, nothing else shows it."""
    if len(line.cells) > len(layout.headers):
        return True
    before, name, cell = layout.headers[at - 1], layout.headers[at], line.cells[at]
    continues = cell[:1].islower() and is_prose(cell) and name not in layout.images
    return role_of(before) in TEXTS and (continues or not name)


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


def _headed(
    path: Path, header: list[str], lines: Iterable[Line], trimmings: list[int]
) -> Iterator[tuple[Layout, Line]]:
    """Exports that were joined together repeat the header, not always with the same columns.

    The numbers of footers and rules are added to `trimmings`.
    """
    layout = Layout.of(distinct(path, header))
    for line in lines:
        if _heads_too(line.cells, layout):
            header, layout = line.cells, Layout.of(distinct(path, line.cells))
        elif not line.problem and _is_trimming(line.cells, layout):
            trimmings.append(line.number)
        elif line.problem or line.cells != header:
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
