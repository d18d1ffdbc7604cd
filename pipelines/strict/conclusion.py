"""A draft's impression concludes: it leads with what is most urgent, groups, and leaves out what is minor."""

import re
from collections.abc import Sequence

from cxr_report.clinical.annotator import Sentence, annotate
from cxr_report.clinical.annotator.findings.importance import is_harmless
from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.clinical.schema import Importance
from cxr_report.pipelines.strict.facts import PATTERNS, deniable_labels
from cxr_report.pipelines.strict.findings.passages import DOUBTS
from cxr_report.pipelines.strict.impression_evidence import affirmed, doubts_in

MAX_GROUP = 3
_NOT_A_NOUN_PHRASE = re.compile(r",|\b(?:is|are|be|may|could|with|represents?|reflects?)\b", re.IGNORECASE)


def concluded(impression: str) -> str:
    """Of an impression that restates each finding in a line of its own."""
    lines = annotate(impression).sentences
    if len(lines) < 2 or not affirmed(lines):
        return impression
    if any(line.importance >= Importance.SIGNIFICANT for line in lines):
        lines = tuple(line for line in lines if not _is_minor(line))
    groups: list[list[Sentence]] = []
    for line in sorted(lines, key=lambda line: (-line.importance, _is_minor(line), _doubt(line))):
        if group := next((group for group in groups if _go_together([*group, line])), None):
            group.append(line)
        else:
            groups.append([line])
    return " ".join(map(_joined, groups))


def _is_minor(line: Sentence) -> bool:
    """A device that was only seen, or a harmless finding. Nothing that a draft would otherwise have had to deny is."""
    lexicon, found = default_lexicon(), affirmed([line])
    return line.importance < Importance.SIGNIFICANT and all(
        (lexicon.findings[mention.name].device or is_harmless(mention, lexicon))
        and mention.name not in deniable_labels()
        for mention in found
    )


def _doubt(line: Sentence) -> int:
    """0 for a line that has none."""
    return next((1 + DOUBTS.index(grade) for grade in doubts_in(line.text)), 0)


def _go_together(lines: Sequence[Sentence]) -> bool:
    """Whether they fit one pattern, and read the same in one sentence."""
    names = {mention.name for mention in affirmed(lines)}
    if len(lines) > MAX_GROUP or not any(map(names.issubset, PATTERNS)):
        return False
    if any(_NOT_A_NOUN_PHRASE.search(line.text) or not affirmed([line]) for line in lines):
        return False
    return {*annotate(_joined(lines)).triples} == {triple for line in lines for triple in line.triples}


def _joined(lines: Sequence[Sentence]) -> str:
    """The surest comes first, since a reader carries a doubt over to all that follows it."""
    first, *others = (line.text for line in sorted(lines, key=_doubt))
    rest = " and ".join(text[0].lower() + text[1:].rstrip(".") for text in others)
    return f"{first.rstrip('.')} with {rest}." if others else first
