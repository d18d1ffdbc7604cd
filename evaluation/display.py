"""How results are laid out for people, the same in the terminal and on the HTML page."""

from typing import NamedTuple

from cxr_report.evaluation.metrics.meteor import METEOR_VARIANT
from cxr_report.evaluation.scorecard.section_results import Json, Settings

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
    return words[0].upper() + words[1:]


def with_interval(value: float | None, low: float | None, high: float | None, sign: str = "") -> str:
    if value is None:
        return "n/a"
    return f"{value:{sign}.3f}" + ("" if low is None else f" [{low:{sign}.3f},{high:{sign}.3f}]")


def settings_line(settings: Settings) -> str:
    return (
        f"Scores run from 0 to 1, with 95% intervals from {settings.resamples} resamples of patients. "
        f"Uncertain findings: {settings.uncertain}. Tokens of the findings: {settings.tokens}. METEOR: {METEOR_VARIANT}"
    )


def section_grids(section: str, result: Json) -> dict[str, Grid]:
    """The tables of one section of a scorecard, by name."""
    name, labels = section.capitalize(), result["labels"]
    grids = {
        "scores": Grid(
            f"{name}, all scores",
            ["", "All studies", "Abnormal studies"],
            [[title_of(key), _cell(result, key), _cell(result["abnormal"], key)] for key in _keys(result)],
            f"Labels of the predictions: {labels['predictions']}. Labels of the references: {labels['references']}. "
            f"Averages are over {len(labels['scored'])} labels.",
        ),
        "labels": _listing(f"{name}, by label", result["per_label"], ["positives", "precision", "recall", "f1"]),
    }
    headlines = [key for key in _HEADLINES if key in result]
    if baselines := result.get("baselines"):
        systems = {"This system": result} | {title_of(key): baseline for key, baseline in baselines.items()}
        methods = [f"{title_of(key)}: {baseline['method']}." for key, baseline in baselines.items()]
        caption = " ".join([*methods, "Our annotator labels the baselines."])
        grids["baselines"] = _listing(f"{name}, beside the baselines", systems, ["distinct", *headlines], caption)
    for column, groups in result.get("by", {}).items():
        grids[f"by {column}"] = _listing(f"{name}, by {column}", groups, ["studies", *headlines])
    if other := result.get("comparison"):
        rows = [
            [
                title_of(key),
                _cell(other, key),
                with_interval(d["value"], d["low"], d["high"], "+"),
                f"{d['p_value']:.3f}",
            ]
            for key, d in other["differences"].items()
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
    """Side by side, and then each one's labels."""
    if not hospitals:
        return []
    keys = next(iter(hospitals.values()))["overall"]
    rows = [[title_of(key), *(_cell(result["overall"], key) for result in hospitals.values())] for key in keys]
    header = ["", *(f"{name} ({result['studies']} studies)" for name, result in hospitals.items())]
    grids = [Grid("Default drafts, by hospital", header, rows)]
    for name, result in hospitals.items():
        labels = result["per_label"]
        columns = [
            key for key in next(iter(labels.values()), ()) if any(_cell(row, key) != "n/a" for row in labels.values())
        ]
        grids.append(_listing(f"Each label in {name}", labels, columns))
    return grids


def _keys(result: Json) -> list[str]:
    return ["studies", "distinct", *result["intervals"]]


def _listing(title: str, results: dict[str, Json], keys: list[str], caption: str = "") -> Grid:
    rows = [[name, *(_cell(result, key) for key in keys)] for name, result in results.items()]
    return Grid(title, ["", *map(title_of, keys)], rows, caption)


def _cell(result: Json, key: str) -> str:
    if isinstance(result.get(key), dict):
        return with_interval(**result[key])
    if key in result.get("intervals", ()):
        return with_interval(result[key], *result["intervals"][key])
    return str(result.get(key, "n/a"))
