"""A site's reports to its house style, as the entries that a style's file would have.

Wording is kept only where several patients' reports share it, and where it reads back as the facts that it stands for.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from statistics import mode
from typing import Any, NamedTuple

from cxr_report.clinical.annotator import annotate
from cxr_report.clinical.comparing import sums_up
from cxr_report.clinical.facts import ADVICE, Certainty, Fact, denial_of
from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.clinical.phrasing import Part, Phrasing
from cxr_report.clinical.phrasing.sentences import capitalised
from cxr_report.clinical.phrasing.style import default_style, load_style, style_with
from cxr_report.clinical.schema import BILATERAL
from cxr_report.clinical.wording import has_comparison, has_placeholder
from cxr_report.clinical.writing import HEADING
from cxr_report.datasets_scripts.study import Study
from cxr_report.modeling.impression.domain import is_about_the_chest
from cxr_report.modeling.tokenization.vocabulary import widely_shared
from cxr_report.pipelines.evidence import ALWAYS_ADDRESSED
from cxr_report.training.stages.impression import MIN_PATIENTS

USUAL, ALWAYS = 0.5, 0.9
"""The shares of its chances that make a wording the site's, and of the reports that make a heading a fixed one."""
_FRAME = re.compile(
    r"(?P<before>(?:there (?:is|are) )?(?:no (?:(?:evidence|signs?) of )?)?)(?P<article>an? )?(?P<noun>.*?)"
    r"(?P<after>(?: is| are)?(?: (?:noted|seen|present|identified|demonstrated|evident|shown))?)\.?",
    re.DOTALL,
)
_VERB = re.compile(r"\b(?:is|are)\b")
_CATCH_ALL = re.compile(r"other|additional|misc", re.IGNORECASE)
Votes = list[tuple[str, str]]
"""Pairs of a patient and a wording, which is "" where a chance to use one was passed over."""


class _Said(NamedTuple):
    """A sentence without its heading. `gap` is the space before it, or before the heading that it `opens`."""

    patient: str
    heading: str
    opens: bool
    gap: str
    text: str
    facts: list[Fact]


def findings_style(studies: Sequence[Study]) -> dict[str, Any]:
    """The layout of a site's findings, its terms, its sentences and the negatives that it leaves out."""
    reports = [list(_sentences(study)) for study in studies]
    said = [each for report in reports for each in report]
    layout = _layout(reports)
    style, normal, frames = style_with(layout), defaultdict(list), defaultdict(list)
    for each in said:
        for fact in each.facts:
            if fact.certainty == Certainty.NORMAL:
                normal[fact.name].append((each.patient, capitalised(each.text.rstrip(".")) + "."))
            elif fact.said(fact.name) and fact.certainty in (Certainty.PRESENT, Certainty.ABSENT) and not fact.change:
                frames[fact.certainty.word].append(_pattern(each.text, fact))
    headings = {name: style.parts[style.opener_of(style.part_of(name))].heading for name in normal}
    denied = {fact.name for each in said for fact in each.facts if fact.is_negative}
    case = mode([*("lower" if each.text[0].islower() else "sentence" for each in said if each.opens), "sentence"])
    return layout | {
        "case": "upper" if mode(study.findings.isupper() for study in studies) else case,
        "unsaid": [fact.name for row in ALWAYS_ADDRESSED for fact in row if fact.name not in denied],
        "sentences": {kind: pattern for kind, used in frames.items() if (pattern := mode(used))},
        "terms": dict(_terms(said)),
        "normal": {
            name: text
            for name, votes in normal.items()
            if (text := _usual(votes)) and _reads_as(f"{headings[name]} {text}", denial_of(name))
        },
    }


def impression_style(studies: Sequence[Study]) -> dict[str, Any]:
    """A site's normal line, whether it numbers its items, and the advice that usually follows a finding."""
    lexicon, normal, advice, numbered = default_lexicon(), defaultdict(list), defaultdict(list), []
    for study in studies:
        following: dict[str, list[str]] = {}
        latest: list[str] = []
        sentences = annotate(study.impression).sentences
        for sentence in sentences:
            if sentence.facts and all(sums_up(fact) and not fact.modifiers for fact in sentence.facts):
                key = "normal" if is_about_the_chest(study.findings) else "normal_elsewhere"
                normal[key].append((study.patient_id, f"{sentence.text.rstrip('.')}."))
            if stated := [fact.name for fact in sentence.mentions if fact.is_positive and not fact.continues]:
                # The classifier states labels, so what follows a nodule must follow a lung lesion too.
                labels = (
                    label for name in stated if name not in lexicon.labels for label in lexicon.labels_of(name)[:1]
                )
                following |= dict.fromkeys([*stated, *labels], latest := [])
            latest += [f"{capitalised(fact.quote)}." for fact in sentence.facts if fact.name == ADVICE]
        for name, texts in following.items():
            advice[name].append((study.patient_id, " ".join(texts)))
        if sum(bool(sentence.mentions) for sentence in sentences) > 1:
            numbered.append(bool(re.match(r"\s*\(?1[.)]", study.impression)))
    wording: dict[str, Any] = {key: text for key, votes in normal.items() if (text := _usual(votes, share=0))}
    wording["advice"] = {name: text for name, votes in advice.items() if _is_standing(text := _usual(votes))}
    return {"impression": wording | {"numbered": sum(numbered) >= USUAL * len(numbered)}}


def _usual(votes: Votes, share: float = USUAL) -> str:
    """The commonest wording that enough patients share, if it has this share of the votes. Otherwise ""."""
    counts = Counter(text for _, text in votes)
    shared = widely_shared(((patient, [text]) for patient, text in votes if text), MIN_PATIENTS)
    return next((text for text in shared if counts[text] >= share * len(votes) and not has_placeholder(text)), "")


def _reads_as(text: str, fact: Fact) -> bool:
    read = annotate(text)
    is_plain = not (read.not_understood or has_comparison(text))
    return is_plain and [(f.name, f.certainty, {*f.locations, *f.modifiers} - {BILATERAL}) for f in read.facts] == [
        (fact.name, fact.certainty, set())
    ]


def _is_standing(text: str) -> bool:
    """Whether it only advises, in words that hold on either side."""
    is_sided = re.search(r"\b(?:left|right|bilateral)\b", text, re.IGNORECASE)
    return not is_sided and {fact.name for fact in annotate(text).facts} == {ADVICE}


def _sentences(study: Study) -> Iterator[_Said]:
    typed = re.search(r"\.?\s+".join(re.escape(word.rstrip(".")) for word in study.findings.split()), study.report)
    text, heading, end = typed[0] if typed else study.findings, "", 0
    for sentence in annotate(text).sentences:
        breaks = text.count("\n", end, sentence.start)
        gap, end = ("\n" * min(breaks, 2) or " ") if end else "", sentence.end
        if opening := HEADING.match(sentence.text):
            heading = opening[0].strip() + "\n" * ("\n" in opening[0])
        words = " ".join(HEADING.sub("", sentence.text).split())
        words = words.capitalize() if text.isupper() else words
        yield _Said(study.patient_id, heading, bool(opening), gap, words, sentence.mentions)


def _pattern(text: str, fact: Fact) -> str:
    """The frame of a sentence, such as "there $is $finding.". It is "" for one that is built otherwise."""
    frame = _FRAME.fullmatch(text.lower())
    assert frame  # All of its parts may be empty.
    if ("no " in frame["before"]) != fact.is_negative or _VERB.search(frame["noun"]):
        return ""
    has_verb = _VERB.search(frame["before"] + frame["after"])
    noun = "$finding" if fact.is_positive and has_verb else "$bare"
    return _VERB.sub("$is", f"{frame['before']}{noun}{frame['after']}.")


def _terms(said: Sequence[_Said]) -> Iterator[tuple[str, str]]:
    """The words for each finding where it is stated, or else where it is denied."""
    lexicon, counted = default_lexicon(), set()
    votes: defaultdict[str, tuple[Votes, Votes]] = defaultdict(lambda: ([], []))
    for each in said:
        for fact in (fact for fact in each.facts if fact.name in lexicon.findings):
            term = fact.said(fact.name).lower()
            frame = _FRAME.fullmatch(each.text.lower())
            assert frame
            if not term and len(each.facts) == 1:  # "Enlargement of the cardiac silhouette" is no one phrase.
                details = {fact.said(key).lower() for key in (*fact.modifiers, *fact.locations, "certainty")}
                term = " ".join(word for word in frame["noun"].split() if word not in details)
            counted |= {term} if frame["article"] and fact is each.facts[0] else set()
            is_noun = term in each.text.lower() and not _VERB.search(term)
            votes[fact.name][fact.is_negative].append((each.patient, term * is_noun))
    for name, (stated, denied) in votes.items():
        term, say = _usual(stated) or _usual(denied), lexicon.findings[name].say
        is_countable = say.startswith(("a ", "an ")) if say.split()[-1:] == term.split()[-1:] else term in counted
        terms = {name: f"a {term}" if is_countable else term}
        facts, phrasing = (Fact(name), denial_of(name)), Phrasing(style_with({"terms": terms}))
        if term and all(_reads_as(phrasing.sentences([fact])[0].text, fact) for fact in facts):
            yield name, terms[name]


def _layout(reports: Sequence[Sequence[_Said]]) -> dict[str, Any]:
    """`parts` and `systems`: each heading holds what is said under it, in the usual order."""
    prose, lexicon = default_style(), default_lexicon()
    written = [(report[0].patient, {each.heading for each in report}) for report in reports if report]
    shares = {h: sum(h in own for _, own in written) / len(written) for h in widely_shared(written, MIN_PATIENTS)}
    if shares.get("", 0) > USUAL > max((share for heading, share in shares.items() if heading), default=0):
        shares = {"": 1}  # A few headed reports do not make a template.
    reports = [[each for each in report if each.heading in shares] for report in reports]
    seen = Counter((fact.name, each.heading) for report in reports for each in report for fact in each.facts)
    homes: dict[str, str] = {}
    for (name, heading), _ in seen.most_common():
        homes.setdefault(name, heading)
    homes |= {kind: homes[name] for name in homes for kind in lexicon.rules_out(name) if kind not in homes}

    # A system lies where its leading concept does. What lies elsewhere, as the aorta may, is its heading's own system.
    leading = [name for names in prose.systems.values() for name in names if name in homes] + list(homes)
    held = {prose.system_of(name): homes[name] for name in reversed(leading)}
    together = {pair for _, own in written for pair in permutations(own, 2)}  # Others are two names for one heading.
    moved = {name: heading for name, heading in homes.items() if (held[prose.system_of(name)], heading) in together}
    systems = {system: [name for name in names if name not in moved] for system, names in prose.systems.items()}
    for heading in dict.fromkeys(moved.values()):
        systems[f"under {heading}"], held[f"under {heading}"] = [n for n in moved if moved[n] == heading], heading
    spare = next(filter(_CATCH_ALL.match, shares), "")
    for part in prose.parts:
        held |= {system: held.get(part.systems[0], spare) for system in part.systems if system not in held}

    system_of = style_with({"systems": systems}).system_of
    gaps: defaultdict[str, list[str]] = defaultdict(list)
    turns: Counter[tuple[str, str]] = Counter()
    for report in reports:
        first: dict[str, _Said] = {}
        for each in report:
            for key in (each.heading, *(system_of(fact.name) for fact in each.facts)):
                first.setdefault(key, each)
        turns.update(combinations(first, 2))
        for key, each in first.items():
            gaps[key] += [each.gap] * bool(each.gap and (key == each.heading or not each.opens))

    def in_order(keys: Sequence[str]) -> list[str]:
        """By how many of the others usually come before it. What was never written comes last."""
        return sorted(keys, key=lambda key: (key not in gaps, sum(turns[k, key] > turns[key, k] for k in keys)))

    parts = []
    opened = {part.systems[0]: part for part in prose.parts if part.open}
    terse = next(part for part in load_style("structured").parts if part.open)
    for heading in in_order(list(dict.fromkeys([*shares, *held.values()]))):
        own = in_order([system for system in held if held[system] == heading])
        # Under a heading that is about one system, "Review needed." cannot be mistaken.
        is_clear = heading and len(opened.keys() & own) == 1 and own[0] in opened
        for at, system in enumerate(own or [""]):
            part = (terse if is_clear else opened[system]) if system in opened else Part(systems=())
            entry = {"systems": [system] * bool(system), "heading": "", "gap": mode(gaps[system] or [" "])}
            if not at:
                entry |= {"heading": heading, "gap": mode(gaps[heading] or ["\n"])}
                if heading and shares[heading] >= ALWAYS and not part.open:
                    entry["unassessed"] = terse.unassessed
            parts.append(part.model_dump(exclude_defaults=True) | entry)
    return {"parts": parts, "systems": {key: names for key, names in systems.items() if moved}}
