"""Facts such as the classifier gives, in the phrasebook's words. Real reports have too few with graded doubt."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from random import Random

import yaml

from cxr_report.clinical.facts import Certainty, Fact, completed
from cxr_report.clinical.given import facts_from
from cxr_report.clinical.labels import significant_labels
from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon
from cxr_report.clinical.phrasing import Phrasing
from cxr_report.clinical.phrasing.sentences import ADVERBS
from cxr_report.clinical.phrasing.style import LUNGS, default_style
from cxr_report.clinical.schema import SIDES, Relation, Status, Triple
from cxr_report.modeling.classifier.modeling import SIZES, ZONES
from cxr_report.pipelines.evidence import CONCLUSIONS, named_by_size

_BOOK = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
_LOBES = ("upper lobe", "lower lobe")
_GRADES = (Certainty.QUESTIONABLE, Certainty.POSSIBLE, Certainty.PROBABLE, Certainty.PRESENT)
OWN_FRAME_SHARE = 0.6


def random_finding(random: Random) -> list[Fact]:
    """One label with some details, and perhaps what it suggests."""
    lexicon = default_lexicon()
    labels = sorted({*lexicon.labels} - {NO_FINDING})
    weights = [
        {"lung opacity": 16, "lung lesion": 12}.get(label, 4 if label in significant_labels() else 1)
        for label in labels
    ]
    (label,) = random.choices(labels, weights)
    amounts = ("small", "moderate", "large") if lexicon.findings[label].say.startswith(("a ", "an ")) else SIZES
    in_lung = default_style().system_of(label) == LUNGS
    options = [
        (0.65 if label != "degenerative changes" else 0, Relation.LOCATED_AT, list(SIDES)),
        (0.55, Relation.LOCATED_AT, _BOOK["places"].get(label, [*ZONES, *ZONES, *_LOBES] if in_lung else [])),
        (0.7 if label == "lung lesion" else 0.3, Relation.MODIFY, amounts),
        (0.2, Relation.MODIFY, _BOOK["modifiers"].get(label, [])),
    ]
    said = [
        Triple.about(label, relation, random.choice(values))
        for share, relation, values in options
        if values and random.random() < share
    ]
    (fact,) = facts_from([Triple(label, Relation.STATUS, Status.PRESENT), *filter(lexicon.fits, said)])
    fact = named_by_size(fact._replace(certainty=random.choice(_GRADES)))
    if label not in CONCLUSIONS or random.random() > 0.6:
        return completed([fact])
    grades = _GRADES if fact.certainty == Certainty.PRESENT else _GRADES[:-1]
    conclusion = Fact(random.choice(CONCLUSIONS[label]), random.choice(grades))
    return completed([fact._replace(suggests=(conclusion.name,)), conclusion])


def phrased(finding: Sequence[Fact], random: Random) -> str:
    """Each label and grade has a frame that it takes most often, so that one report's sentences differ."""
    fact, grade, framed = finding[0], finding[0].certainty.word, Phrasing().framed
    if fact.suggests:
        link, end = random.choice(_BOOK["links"][finding[1].certainty.word]), framed(Fact(finding[1].name), "$finding")
        return framed(fact, f"$finding {link} {end.lower()}.")
    if fact.name in _BOOK["described"] and not fact.locations:
        degree = " ".join(ADVERBS[word] for word in fact.modifiers)
        return " ".join(_BOOK["description"][grade].format(**_BOOK["described"][fact.name], degree=degree).split())
    texts = [framed(fact, frame) for frame in _BOOK["frames"]["present"]]
    texts += [framed(fact._replace(certainty=Certainty.PRESENT), frame) for frame in _BOOK["frames"][grade]]
    own = texts[zlib.crc32(f"{fact.name} {grade}".encode()) % len(texts)]
    return own if random.random() < OWN_FRAME_SHARE else random.choice(texts)
