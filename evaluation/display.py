"""How results are laid out for people, the same in the terminal and on the HTML page."""

from typing import NamedTuple

from cxr_report.evaluation.intervals import Json
from cxr_report.evaluation.metrics.overlap import METEOR_VARIANT
from cxr_report.evaluation.scorecard import Settings

_NAMES = {
    "bleu": "BLEU-",
    "rouge": "ROUGE-",
    "meteor": "METEOR",
    "f1": "F1",
    "auroc": "AUROC",
    "l": "L",
    "ap": "AP",
    "pa": "PA",
    "rsna": "RSNA",
    "lexrank": "LexRank",
    "bertscore": "BERTScore",
    "radgraph": "RadGraph",
    "f1chexbert": "CheXbert",
}
_HEADLINES = ("finding_f1", "micro_f1", "bleu_4", "rouge_l")


class Grid(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    caption: str = ""


def title_of(key: str) -> str:
    """`rouge_l` is "ROUGE-L" and `micro_f1` is "Micro F1"."""
    words = " ".join(_NAMES.get(word, word) for word in key.split("_")).replace("- ", "-")
    return words[:1].upper() + words[1:]


def with_interval(value: float | None, low: float | None, high: float | None, sign: str = "") -> str:
    if value is None:
        return "n/a"
    return f"{value:{sign}.3f}" + ("" if low is None else f" [{low:{sign}.3f},{high:{sign}.3f}]")


def settings_line(settings: Settings) -> str:
    return (
        f"Our scores run from 0 to 1, with 95% intervals from {settings.resamples} resamples of patients. "
        f"Uncertain findings: {settings.uncertain}. Tokens of the findings: {settings.tokens}. METEOR: {METEOR_VARIANT}"
    )


def section_grids(section: str, result: Json) -> dict[str, Grid]:
    """The tables of one section of a scorecard, by name."""
    name, labels, keys = section.capitalize(), result["labels"], list(result["intervals"])
    grids = {
        "scores": Grid(
            f"{name}, all scores",
            ["", "All studies", "Abnormal studies"],
            [
                [title_of(key), _cell(result, key), _cell(result["abnormal"], key)]
                for key in ("studies", "distinct", *keys)
            ],
            f"Labels of the predictions: {labels['predictions']}. Labels of the references: {labels['references']}. "
            f"Averages are over {len(labels['scored'])} labels.",
        ),
        "labels": _listing(f"{name}, by label", result["per_label"], ["positives", "precision", "recall", "f1"]),
    }
    headlines = [key for key in _HEADLINES if key in result] + keys[keys.index("meteor") + 1 :]  # Users' scores follow.
    if baselines := result.get("baselines"):
        systems = {"This system": result} | {title_of(key): baseline for key, baseline in baselines.items()}
        methods = [f"{title_of(key)}: {baseline['method']}." for key, baseline in baselines.items()]
        caption = " ".join([*methods, "Our annotator labels the baselines."])
        grids["baselines"] = _listing(f"{name}, beside the baselines", systems, ["distinct", *headlines], caption)
    for column, groups in result.get("by", {}).items():
        grids[f"by {column}"] = _listing(f"{name}, by {column}", groups, ["studies", *headlines])
    if other := result.get("comparison"):
        differences = other["differences"]
        rows = [
            [title_of(key), _cell(other, key), _cell(differences, key, "+"), f"{difference['p_value']:.3f}"]
            for key, difference in differences.items()
        ]
        caption = "Paired bootstrap test, two-sided. The p-values are not corrected for testing many scores."
        header = ["", other["system"], "This system minus it", "p"]
        grids["comparison"] = Grid(f"{name}, against {other['system']}", header, rows, caption)
    return grids


def benchmark_grids(results: Json) -> list[Grid]:
    """The tables of `measure_accuracy`'s results."""
    impression, drafts = results["impression"], results["drafts"]
    broken = ", ".join(f"{rule} ({count})" for rule, count in drafts["broken_rules"].items()) or "none"
    shares = {key: drafts[key] for key in ("accepted", "needed_plain_sentence", "broke_a_rule")}
    tables = [
        (f"Findings of {results['studies']} studies", results["findings"], ""),
        ("Observations", results["observations"], ""),
        ("Each finding", results["per_finding"], ""),
        ("Triples", results["triples"], f"Not assessed: {', '.join(drafts['not_assessed']) or 'none'}."),
        ("Drafts", {"default": shares}, f"Broken rules: {broken}."),
        (
            f"Impressions of {impression['studies']} real findings",
            {name: scores for name, scores in impression.items() if isinstance(scores, dict) and "rouge_l" in scores},
            f"{impression['abnormal_studies']} are abnormal. Accepted: {_cell(impression, 'accepted')}.",
        ),
    ]
    grids = [
        _listing(title, {title_of(name): row for name, row in rows.items()}, list(next(iter(rows.values()))), caption)
        for title, rows, caption in tables
    ]
    return grids + _hospital_grids(results.get("hospitals", {}))


def _hospital_grids(hospitals: Json) -> list[Grid]:
    """Side by side, and then each one's labels and panel."""
    overall = {f"{name} ({result['studies']} studies)": result["overall"] for name, result in hospitals.items()}
    grids = [_side_by_side("Default drafts, by hospital", overall)] if hospitals else []
    for name, result in hospitals.items():
        labels = result["per_label"]
        columns = [
            key for key in next(iter(labels.values()), ()) if any(_cell(row, key) != "n/a" for row in labels.values())
        ]
        grids.append(_listing(f"Each label in {name}", labels, columns))
        if panel := result.get("panel"):
            caption = f"The panel read {panel['studies']} films, and called {panel['normal_studies']} normal."
            grids.append(_side_by_side(f"Against the radiologists' panel in {name}", panel["systems"], caption))
    return grids


def _side_by_side(title: str, results: dict[str, Json], caption: str = "") -> Grid:
    """A column for each result, and a row for each score that any has."""
    keys = dict.fromkeys(key for result in results.values() for key in result)
    rows = [[title_of(key), *(_cell(result, key) for result in results.values())] for key in keys]
    return Grid(title, ["", *results], rows, caption)


def _listing(title: str, results: dict[str, Json], keys: list[str], caption: str = "") -> Grid:
    rows = [[name, *(_cell(result, key) for key in keys)] for name, result in results.items()]
    return Grid(title, ["", *map(title_of, keys)], rows, caption)


def _cell(result: Json, key: str, sign: str = "") -> str:
    if isinstance(estimate := result.get(key), dict):
        return with_interval(estimate["value"], estimate["low"], estimate["high"], sign)
    if key in result.get("intervals", ()):
        return with_interval(result[key], *result["intervals"][key])
    return str(result.get(key, "n/a"))
