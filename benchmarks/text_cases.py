"""Score a folder of hard cases: assertions.jsonl, sections.jsonl, impressions.jsonl and audits.jsonl.

python benchmarks/text_cases.py FOLDER --show

A line of each file, of which any may be missing:

    {"text": "No effusion.", "labels": {"pleural effusion": "absent", "edema": null}}
    {"text": "FINDINGS: Clear.", "sections": {"findings": "Clear."}}
    {"findings": "Left effusion.", "keep": ["effusion"], "never": ["right"], "reassures": false}
    {"findings": "Left effusion.", "impression": "Right effusion.", "flagged": true}

A null label is neither present nor uncertain. `keep` and `never` are regular expressions, and a null `reassures` allows
either answer.
"""

import json
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from statistics import median
from typing import Annotated, Any, NamedTuple

import typer

import cxr_report
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.schema import POSITIVE

TextCase = dict[str, Any]

# Independent of the annotator, which is under test.
REASSURANCE = re.compile(
    r"\bno (?:\w+ ){0,3}(?:acute|active) (?:[\w-]+ ){0,3}(?:abnormalit|disease|process|finding|patholog)"
    r"|\bwithout (?:\w+ ){0,2}(?:acute|active) (?:[\w-]+ ){0,3}(?:abnormalit|disease|process|finding|patholog)"
    r"|\b(?:normal|negative|unremarkable) (?:chest|study|exam)"
    r"|(?:^|\. )(?:clear lungs|normal\.|negative\.|no abnormalit)|\bnegative for acute|\blungs are clear",
    re.IGNORECASE,
)


class Outcome(NamedTuple):
    right: bool
    found: object
    falsely_reassures: bool = False
    length_ratio: float = 0
    is_decoders: bool = False


def score_assertion(case: TextCase) -> Outcome:
    labels = cxr_report.annotate(case["text"]).labels
    right = all(
        labels.get(label) == wanted if wanted else labels.get(label) not in POSITIVE
        for label, wanted in case["labels"].items()
    )
    return Outcome(right, {label: str(status) for label, status in labels.items()})


def score_sections(case: TextCase) -> Outcome:
    found = cxr_report.split_sections(case["text"])
    return Outcome(all(found[name].split() == text.split() for name, text in case["sections"].items()), found)


@cache
def _pipeline() -> Any:
    from transformers import pipeline

    return pipeline("radiology-impression")


def judge_impression(case: TextCase, text: str) -> Outcome:
    reassures, wanted = bool(REASSURANCE.search(text)), case.get("reassures")
    kept = all(re.search(pattern, text, re.IGNORECASE) for pattern in case.get("keep", ()))
    clean = not any(re.search(pattern, text, re.IGNORECASE) for pattern in case.get("never", ()))
    return Outcome(kept and clean and wanted in (None, reassures), text, reassures and wanted is False)


def score_impression(case: TextCase) -> Outcome:
    write = _pipeline()
    (impression,) = write._forward(write.preprocess([case["findings"]]))
    return judge_impression(case, impression.text)._replace(
        length_ratio=len(impression.text.split()) / len(case["findings"].split()),
        is_decoders=any(line.source == "decoder" for line in impression.lines),
    )


def score_audit(case: TextCase) -> Outcome:
    flags = cxr_report.audit(case["findings"], case["impression"])
    return Outcome(bool(flags) == case["flagged"], list(map(str, flags)))


SCORERS: dict[str, Callable[[TextCase], Outcome]] = {
    "assertions": score_assertion,
    "sections": score_sections,
    "impressions": score_impression,
    "audits": score_audit,
}


def _outcome(score: Callable[[TextCase], Outcome], case: TextCase) -> Outcome:
    try:
        return score(case)
    except InputError as refusal:
        return Outcome(False, f"Refused: {refusal}")


def main(
    folder: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="The folder of .jsonl files.")],
    show: Annotated[bool, typer.Option(help="Print each wrong case.")] = False,
) -> None:
    for name, score in SCORERS.items():
        if not (path := folder / f"{name}.jsonl").exists():
            continue
        cases = [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]
        outcomes = [_outcome(score, case) for case in cases]
        right = sum(outcome.right for outcome in outcomes)
        print(f"{name:<12}{right} of {len(cases)} right ({right / max(len(cases), 1):.0%})")
        if name == "impressions":
            abnormal = [own for case, own in zip(cases, outcomes, strict=True) if case.get("reassures") is False]
            print(f"  Of {len(abnormal)} abnormal cases, {sum(o.falsely_reassures for o in abnormal)} were reassured,")
            print(f"  and {sum(o.is_decoders for o in abnormal)} kept a line of the decoder's.")
            print(f"  Their median length is {median([o.length_ratio for o in abnormal] or [0]):.2f} of the findings'.")
        if name == "audits":
            for flagged, what in ((True, "errors passed"), (False, "right impressions were flagged")):
                own = [o.right for case, o in zip(cases, outcomes, strict=True) if case["flagged"] == flagged]
                print(f"  {own.count(False)} of {len(own)} {what}.")
        for case, outcome in zip(cases, outcomes, strict=True):
            if show and not outcome.right:
                print(f"  {json.dumps(case)}\n    found: {outcome.found}")


if __name__ == "__main__":
    typer.run(main)
