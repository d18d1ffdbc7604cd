"""A sentence's role and importance, from those of its clauses and mentions."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise

from cxr_report.clinical.annotator.findings.details import CHANGES
from cxr_report.clinical.annotator.findings.importance import weigh
from cxr_report.clinical.annotator.findings.reading import ParsedSentence
from cxr_report.clinical.annotator.results import NOT_EXCLUDED, Mention, Role, Sentence
from cxr_report.clinical.annotator.roles.clauses import read_clauses
from cxr_report.clinical.annotator.roles.verdicts import EMPTY_KINDS, Clause, ClauseSense
from cxr_report.clinical.annotator.text.segments import INFERENCES
from cxr_report.clinical.annotator.text.words import PLACEHOLDER, Word
from cxr_report.clinical.facts import reconcile
from cxr_report.clinical.lexicon import Lexicon
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind, vocabulary
from cxr_report.clinical.schema import Importance

_INESSENTIAL = EMPTY_KINDS | {Kind.COMPARISON, Kind.TECHNIQUE, Kind.SIZE, Kind.ATTRIBUTE, Kind.MODAL, *CHANGES}
_NOT_A_NAME = frozenset({Kind.ABNORMAL, Kind.MISPLACED, Kind.ADVICE})
_NEXT_STEPS = frozenset({Kind.TECHNIQUE, Kind.REFERRAL})
_REDACTED = frozenset({Kind.STRUCTURE, Kind.COMPARISON})
_BARE_PLURAL = re.compile(r"(?<=[^siu])s$|ly$")


def unobserved_role(text: str, reading: ParsedSentence) -> Role | None:
    """The role of a sentence whose findings are no observations: a heading, a referral or a draft's disclaimer."""
    words, sentence = reading.words, text[slice(*reading.span)]
    if sentence[: len(NOT_EXCLUDED)].lower() == NOT_EXCLUDED.lower():
        return Role.NOT_EXCLUDED
    headings = vocabulary().sets.headings
    if all(word.text in headings for word in words) and not (reading.mentions and sentence.endswith(".")):
        return Role.HEADING
    if words[0].kind == Kind.REFERRAL:
        body = next((words[index:] for index, word in enumerate(words) if word.kind != Kind.REFERRAL), [])
        observes = any(word.kind == Kind.OBSERVED or word.text in (":", "there") for word in body[1:])
        observes = observes or any(word.names_finding for word in dropwhile(lambda each: each.text != ";", body))
        if not body or (body[0].text == ":" and not observes):
            return Role.REFERRAL
    return None


def judge(text: str, reading: ParsedSentence, lexicon: Lexicon) -> Sentence:
    """Give a sentence its role. The sentence that it continues must have been judged."""
    clauses = read_clauses(reading, lexicon)
    unread = [word for clause in clauses for word in clause.unread]
    if any(mention.is_positive or mention.change for mention in reading.mentions):
        reading.mentions = _weighed(reading, clauses, lexicon)
    mentions = [*reading.mentions, *(reading.about.mentions if reading.about else ())]
    importance = max((mention.importance for mention in mentions), default=Importance.INCIDENTAL)
    recommendation = _recommendation(text, reading, clauses)
    if recommendation and not any(mention.importance for mention in reading.mentions):
        role, importance, unread = Role.RECOMMENDATION, _weigh_advice(reading.words), []
    elif unread and not importance and (harmless := _about_the_request(reading)):
        role, unread = harmless, []
    elif unread or recommendation or any(clause.alarming for clause in clauses):
        lost = any(c.verdict != ClauseSense.FINDING or not c.segment.findings for c in clauses if _has_unknown(c))
        understood = not unread or (importance >= Importance.SIGNIFICANT and not lost) or _only_advice(unread, clauses)
        role = Role.FINDING if understood else Role.NOT_UNDERSTOOD
        importance = max(importance, Importance.SIGNIFICANT)
    elif importance and (reading.mentions or any(clause.verdict == ClauseSense.FINDING for clause in clauses)):
        role = Role.FINDING if reading.about is None or _adds_to(reading, clauses) else _harmless_role(reading, clauses)
    else:
        role = _harmless_role(reading, clauses)
    if role not in (Role.FINDING, Role.RECOMMENDATION, Role.NOT_UNDERSTOOD):
        importance = Importance.INCIDENTAL
    elif role == Role.NOT_UNDERSTOOD:
        importance = max(importance, Importance.SIGNIFICANT)
    return Sentence(
        text[slice(*reading.span)],
        *reading.span,
        reconcile([triple for mention in reading.mentions for triple in mention.triples()], lexicon),
        tuple(reading.mentions),
        role,
        importance,
        tuple(dict.fromkeys(word.text for word in unread)),
        tuple(dict.fromkeys(_essentials(clauses, reading.mentions, lexicon)))
        if importance or role == Role.INCIDENTAL
        else (),
        recommendation,
        reading.about is not None,
    )


def _adds_to(reading: ParsedSentence, clauses: Sequence[Clause]) -> bool:
    return any(m.importance for m in reading.mentions) or any(c.verdict == ClauseSense.FINDING for c in clauses)


def _has_unknown(clause: Clause) -> bool:
    """Whether a clause may state something of its own that was missed, beyond describing a finding."""
    if clause.verdict == ClauseSense.FINDING and not clause.segment.has_own_subject:
        return any(word.kind == Kind.UNKNOWN for word in clause.unread)
    return bool(clause.unread) and not any(word.kind == Kind.ADVICE for word in clause.segment.words)


def _only_advice(unread: Sequence[Word], clauses: Sequence[Clause]) -> bool:
    advice = next((word.start for clause in clauses for word in clause.segment.words if word.kind == Kind.ADVICE), None)
    first = next((clause for clause in clauses if clause.unread), None)
    return advice is not None and first is not None and first.segment.words[-1].end > advice and bool(unread)


def _harmless_role(reading: ParsedSentence, clauses: Sequence[Clause]) -> Role:
    verdicts = {clause.verdict for clause in clauses}
    if verdicts & {ClauseSense.FINDING, ClauseSense.INCIDENTAL}:
        return Role.INCIDENTAL
    if verdicts & {ClauseSense.NORMAL, ClauseSense.DENIAL}:
        return Role.NORMAL
    if any(word.kind in (Kind.SYMPTOM, Kind.REFERRAL) for word in reading.words):
        return Role.REFERRAL
    # That nothing has changed says how the study compares, and is no evidence that it is normal.
    blank = all(word.text == PLACEHOLDER or word.kind == Kind.GLUE for word in reading.words)
    return Role.TECHNIQUE if blank or verdicts & {ClauseSense.TECHNIQUE, ClauseSense.UNCHANGED} else Role.NOT_UNDERSTOOD


def _about_the_request(reading: ParsedSentence) -> Role | None:
    """ "History of lymphoma" and "discussed with Dr. Who" have words that are harmless only where they stand."""
    words = reading.words
    if any(mention.is_positive for mention in reading.mentions):
        return None
    if any(word.text == PLACEHOLDER for word in words) and {word.kind for word in words} - EMPTY_KINDS == _REDACTED:
        return Role.TECHNIQUE  # "The heart and lungs have XXXX XXXX in the interval"
    told = next((index for index, word in enumerate(words) if word.kind == Kind.COMMUNICATION), None)
    if told is not None:
        known = not any(
            word.kind in (Kind.UNKNOWN, Kind.STRUCTURE)
            for word in words[:told]
            if word.text not in vocabulary().sets.told
        )
        # What follows is a name, unless it has an article: "discussed with Dr. Who the swallowed coin".
        known = known and not any(a.has(Cue.ARTICLE) and b.kind == Kind.UNKNOWN for a, b in pairwise(words[told + 3 :]))
        return Role.TECHNIQUE if known and not any(word.kind in _NOT_A_NAME for word in words) else None
    opens = any(word.kind == Kind.REFERRAL or word.has(Cue.HYPOTHETICAL) for word in words[:2])
    observes = any(
        word.kind == Kind.OBSERVED or word.has(Cue.STOP, Cue.VERB, Cue.COLON, Cue.WITH, Cue.COMMA) for word in words
    )
    return Role.REFERRAL if opens and not observes and not any(w.kind == Kind.UNKNOWN for w in words) else None


def _weighed(reading: ParsedSentence, clauses: Sequence[Clause], lexicon: Lexicon) -> list[Mention]:
    clause_at = {term.start: clause for clause in clauses for term in clause.segment.findings}
    later = {word.text for sequel in reading.sequels for word in sequel.words}

    def weighed(mention: Mention, explanations: Sequence[Importance] = ()) -> Mention:
        if (clause := clause_at.get(mention.span[0])) is None:
            return mention
        level = weigh(mention, later.union(word.text for word in clause.stated), explanations, lexicon)
        if mention.is_positive and clause.alarming:  # "Acute on chronic fracture" is not settled by "chronic".
            level = max(level, lexicon.importance(mention.name), Importance.SIGNIFICANT)
        return mention._replace(importance=level)

    levels = {m.name: weighed(m).importance for m in reading.mentions if m.is_positive}
    return [
        weighed(mention, [levels.get(name, lexicon.importance(name)) for name in mention.suggests])
        for mention in reading.mentions
    ]


def _recommendation(text: str, reading: ParsedSentence, clauses: Sequence[Clause]) -> str:
    """From the clause that advises something to the end of the sentence."""
    kinds = {word.kind for word in reading.words}
    if Kind.ADVICE not in kinds and (Kind.MODAL not in kinds or kinds.isdisjoint(_NEXT_STEPS)):
        return ""
    for index, clause in enumerate(clauses):
        own = {word.kind for word in [*clause.segment.link_words, *clause.segment.words]}
        suggests = (
            Kind.MODAL in own and own & _NEXT_STEPS and clause.verdict in (ClauseSense.TECHNIQUE, ClauseSense.BARE)
        )
        if Kind.ADVICE in own or (suggests and not clause.segment.has(Cue.DISCLAIMER)):
            if clause.verdict == ClauseSense.DENIAL and not clause.segment.findings and len(clauses) == 1:
                return ""  # "No follow-up is needed" is left to the reader.
            observed = any(earlier.verdict == ClauseSense.FINDING for earlier in clauses[:index])
            return text[clause.segment.start if observed else reading.span[0] : reading.span[1]]
    return ""


def _weigh_advice(words: Sequence[Word]) -> Importance:
    """ "If pain persists, consider rib views" may follow a normal study. Other advice has a reason."""
    if all(word.kind in EMPTY_KINDS or word.text in vocabulary().sets.courtesies for word in words):
        return Importance.INCIDENTAL  # Some hospitals end every report with "please correlate clinically".
    conditional = any(word.text == "if" for word in words)
    plain = not any(word.kind in (Kind.UNKNOWN, Kind.SIDE, Kind.DEVICE, Kind.MISPLACED) for word in words)
    return Importance.NOTABLE if conditional and plain else Importance.SIGNIFICANT


def _essentials(clauses: Sequence[Clause], mentions: Sequence[Mention], lexicon: Lexicon) -> Iterator[str]:
    """Concepts for what has several names, and words for the rest: not every catheter is a PICC."""
    implied = {place for m in mentions if m.is_positive for place in lexicon.findings[m.name].implied}
    weighty = {mention.span[0] for mention in mentions if mention.importance}
    for clause in clauses:
        yield from (word.text for word in clause.unread)
        starts = [term.start for term in clause.segment.findings]
        if weighty and starts and weighty.isdisjoint(starts) and not clause.segment.follows(*INFERENCES):
            continue  # Something incidental, beside what matters.
        if clause.verdict not in (ClauseSense.FINDING, ClauseSense.BARE, ClauseSense.INCIDENTAL):
            continue
        for word in clause.stated:
            term = word.term
            if term and term.findings:
                yield from term.findings
                named = {part for name in term.findings for part in name.split()}
                specific = not term.descriptors and any(lexicon.findings[name].located for name in term.findings)
                if specific and word.kind not in EMPTY_KINDS and named.isdisjoint([word.text, _stem(word.text)]):
                    yield _stem(word.text).replace("opacitie", "opacity")
            elif term and term.locations:
                yield from term.locations + term.anatomy
            elif term and term.anatomy and not any(lexicon.anatomy[name].at for name in set(term.anatomy) - implied):
                continue
            elif word.kind not in _INESSENTIAL:
                yield _stem(word.text)


def _stem(word: str) -> str:
    return _BARE_PLURAL.sub("", word)
