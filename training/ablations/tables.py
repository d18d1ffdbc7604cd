"""The papers' tables over seeds, as JSON and Markdown."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import isnan
from statistics import fmean, stdev
from typing import Self

from pydantic import BaseModel, ConfigDict

FORMAT_VERSION = 1
Row = dict[str, float]
Tables = dict[str, dict[str, Row]]
"""One run's scores: by the paper's number for the table, then by row, then by column."""

CAPTIONS = {
    "1": "Triple extraction (Dalla Serra et al.)",
    "2": "Findings (Dalla Serra et al.). Trp are the triples that CXR + Ind → Trp extracted",
    "III": "Impressions (Gundogdu et al.)",
}
DECIMALS = {"ROUGE-1": 2, "ROUGE-2": 2, "ROUGE-L": 2, "Distinct": 0}
LEGEND = (
    "Each cell is the mean ± the sample standard deviation over seeds. Constant and LexRank have no seed. "
    "P, R and F1 are micro averages over CheXpert's 14 label names as this project's annotator reads them, not the "
    "CheXpert labeler, with uncertain as positive. MTR is NLTK's METEOR without synonyms. The papers have no Constant "
    "row (one training output for every study), train F1 (on up to 500 training studies), Finding F1 (the mean over "
    "eight findings) or Distinct (different outputs). The last two are on the test studies."
)


class SeedScores(BaseModel):
    """What is kept of a finished seed, so that its test studies are decoded once."""

    model_config = ConfigDict(ser_json_inf_nan="constants")

    format_version: int = FORMAT_VERSION
    tables: Tables


class Cell(BaseModel):
    """`values` has one score for each seed, and `spread` is their sample standard deviation."""

    mean: float
    spread: float | None
    values: list[float]

    @classmethod
    def of(cls, values: Sequence[float]) -> Self:
        defined = len(values) > 1 and not any(map(isnan, values))
        return cls(mean=fmean(values), spread=stdev(values) if defined else None, values=list(values))

    def text(self, decimals: int) -> str:
        return " ± ".join(f"{number:.{decimals}f}" for number in (self.mean, self.spread) if number is not None)


class Results(BaseModel):
    """`studies` counts each split, for each of the two experiments."""

    format_version: int = FORMAT_VERSION
    size: str
    changes: list[str]
    seeds: list[int]
    studies: dict[str, dict[str, int]]
    tables: dict[str, dict[str, dict[str, Cell]]]

    def markdown(self) -> str:
        lines = [f"Size: {', '.join([self.size, *self.changes])}. Seeds: {', '.join(map(str, self.seeds))}."]
        for experiment, counts in self.studies.items():
            lines.append(f"Studies for {experiment}: {', '.join(f'{n:,} {split}' for split, n in counts.items())}.")
        for number, rows in self.tables.items():
            columns = list(next(iter(rows.values())))
            grid = [["Model", *columns], ["---", *["---:"] * len(columns)]]
            grid += [[name, *(row[key].text(DECIMALS.get(key, 3)) for key in columns)] for name, row in rows.items()]
            lines += ["", f"**Table {number}.** {CAPTIONS[number]}.", "", *(f"| {' | '.join(row)} |" for row in grid)]
        return "\n".join([*lines, "", LEGEND, ""])


def over_seeds(runs: Iterable[Tables]) -> dict[str, dict[str, dict[str, Cell]]]:
    """Gather each row from the runs that have it."""
    gathered: defaultdict[str, defaultdict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for tables in runs:
        for number, rows in tables.items():
            for name, row in rows.items():
                gathered[number][name].append(row)
    return {
        number: {name: {key: Cell.of([row[key] for row in seeds]) for key in seeds[0]} for name, seeds in rows.items()}
        for number, rows in gathered.items()
    }
