"""Passages such as the classifier gives, in the phrasebook's words. Real reports have too few with graded doubt."""

import zlib
from pathlib import Path
from random import Random

import yaml

from cxr_report.clinical.facts import SIDES, attributes, statuses
from cxr_report.clinical.labels import significant_labels
from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon
from cxr_report.clinical.phrasing import ADVERBS, describe_finding
from cxr_report.clinical.schema import Relation, Status, Triple
from cxr_report.modeling.classifier.modeling import SIZES, ZONES
from cxr_report.pipelines.strict.facts import CONCLUSIONS
from cxr_report.pipelines.strict.findings.passages import DOUBTS, Passage, system_of

_BOOK = yaml.safe_load(Path(__file__).with_name("phrasebook.yaml").read_text(encoding="utf-8"))
_LOBES = ("upper lobe", "middle lobe", "lower lobe")
OWN_FRAME_SHARE = 0.6


def random_passage(random: Random) -> Passage:
    lexicon = default_lexicon()
    labels = sorted({*lexicon.labels} - {NO_FINDING})
    weights = [{"lung opacity": 16}.get(label, 4 if label in significant_labels() else 1) for label in labels]
    (label,) = random.choices(labels, weights)
    amounts = ("small", "moderate", "large") if describe_finding(label, ()).countable else SIZES
    in_lung = system_of(label) == system_of("lung")
    places = _BOOK["places"].get(label, [*ZONES, *ZONES, *_LOBES] if in_lung else [])
    options = [
        (0.65 if label != "degenerative changes" else 0, Relation.LOCATED_AT, list(SIDES)),
        (0.55, Relation.LOCATED_AT, places),
        (0.3, Relation.MODIFY, amounts),
        (0.2, Relation.MODIFY, _BOOK["modifiers"].get(label, [])),
    ]
    said = [
        Triple.about(label, relation, random.choice(values))
        for share, relation, values in options
        if values and random.random() < share
    ]
    grades = {label: random.choice([*DOUBTS, None])}
    if label in CONCLUSIONS and random.random() < 0.6:
        said.append(Triple(label, Relation.SUGGESTIVE_OF, conclusion := random.choice(CONCLUSIONS[label])))
        grades[conclusion] = random.choice([*DOUBTS, *([] if grades[label] else [None])])
    stated = (
        Triple(name, Relation.STATUS, Status.UNCERTAIN if grade else Status.PRESENT) for name, grade in grades.items()
    )
    doubts = tuple(sorted((name, grade) for name, grade in grades.items() if grade))
    return Passage((*stated, *filter(lexicon.fits, said)), doubts)


def phrased(passage: Passage, random: Random) -> str:
    """Each label and grade has a frame that it takes most often, so that one report's sentences differ."""
    label, grades = next(iter(statuses(passage.triples))), dict(passage.doubts)
    grade, said = grades.get(label, Status.PRESENT), describe_finding(label, passage.triples)
    modifiers = attributes(passage.triples, label, Relation.MODIFY)
    values = {
        **{doubt: said.with_article(doubt) for doubt in DOUBTS},
        "finding": said.with_article(),
        "where": said.where,
        "is": said.verb,
        "s": "" if said.plural else "s",
    }
    if conclusions := attributes(passage.triples, label, Relation.SUGGESTIVE_OF):
        values["conclusion"] = describe_finding(conclusions[0], ()).with_article()
        frames = [f"{_BOOK['sign'][grade]} {end}" for end in _BOOK["conclusion"][grades.get(conclusions[0], "present")]]
    elif label in _BOOK["described"]:
        values |= _BOOK["described"][label] | {"degree": " ".join(ADVERBS[word] for word in modifiers)}
        frames = [_BOOK["description"][grade]]
    else:
        frames = _BOOK["any"][grade]
    own = frames[zlib.crc32(f"{passage.subjects} {grade}".encode()) % len(frames)]
    text = " ".join((own if random.random() < OWN_FRAME_SHARE else random.choice(frames)).format_map(values).split())
    return text[0].upper() + text[1:].replace(" .", ".")
