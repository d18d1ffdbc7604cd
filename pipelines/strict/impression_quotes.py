"""A statement of the findings, cut down so that it reads on its own in an impression."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from cxr_report.clinical.annotator import Change, Role, Sentence, annotate, default_annotator
from cxr_report.clinical.annotator.text.words import Word
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind, vocabulary
from cxr_report.clinical.phrasing import describe_finding, plain_sentence
from cxr_report.clinical.schema import Status
from cxr_report.pipelines.strict.impression_evidence import Statement, affirmed, doubts_in, is_reassurance

_LEAD_IN = re.compile(
    r"(?:(?:however|additionally|otherwise|also|in addition|furthermore|incidentally|but|and),? )?"
    r"(?:(?:there (?:is|are|has been)|(?:incidental )?note is made of) (?:also )?(?:an? )?(?!no|now))?",
    re.IGNORECASE,
)
_REPORTED = re.compile(
    r"(?:an? )?(?!the )([^,;]+?) (?:is|are) (?:also )?(?:seen|noted|present|identified|demonstrated)\.?", re.IGNORECASE
)
_HEADING = re.compile(r"([A-Za-z][A-Za-z /&,-]{0,40}):\s*(\S.*)")
_ANSWER = re.compile(r"(?:yes|present|positive)\b[\s,.;-]*", re.IGNORECASE)
_EXCEPT = r"(?:except(?: for)?|apart from|aside from|other than|save for|with the exception of|besides) (?:an? )?"
_CUT = re.compile(
    rf",? (?P<except>{_EXCEPT})|[,;] (?:(?:and|but|however|although|though|with|otherwise),? )?"
    r"| (?:but|and|with) | (?=without )",
    re.IGNORECASE,
)
_REFERS_BACK = re.compile(r"^(?:\w+ ){0,4}of (?:which|them|these|those)\b|^(?:which|whose|its|their)\b", re.IGNORECASE)
_JOINT = re.compile(r"[\u00ad\u200b-\u200d\u2060]\s*|(?<=-)[ \t]*\r?\n\s*")
_PREDICATE = re.compile(
    r"\w+(?:ed|ly)\b|(?:of|not|now|large|small|wide|low|high|prominent|borderline)\b", re.IGNORECASE
)
_HARMLESS = (Role.NORMAL, Role.TECHNIQUE, Role.INCIDENTAL)
_LONGEST_TRIMMED = 400


def without_lead_in(text: str) -> str:
    """An impression says "Small effusion" for "There is also a small effusion" and "A small effusion is seen"."""
    text = _LEAD_IN.sub("", text, count=1) or text
    return reported[1] if (reported := _REPORTED.fullmatch(text)) else text


def quote(statement: Statement) -> list[str]:
    """Its sentences, without headings, lead-ins or clauses that only call something else normal."""
    first, *rest = (_typed(sentence.text) for sentence in statement.sentences)
    if statement.sentences[0].role == Role.HEADING and rest:
        first = f"{first.rstrip('.:')}: {rest.pop(0)}"
    elif rest and statement.sentences[0].role in (Role.NORMAL, Role.TECHNIQUE):
        first = first if rest[0].split()[0].lower() in vocabulary().sets.pronouns else rest.pop(0)
    first = _without_heading(first)
    if rest:  # "It" may stand for any part of the first sentence, so that stays whole.
        return [without_lead_in(first), *rest]
    own = without_lead_in(_trimmed(first))
    return min([[own], _named(statement) or [own]], key=lambda texts: len(" ".join(texts).split()))


def _typed(text: str) -> str:
    text = re.sub("[\ufb00-\ufb06]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), _JOINT.sub("", text))
    return " ".join(text.replace("*", "").split())


def _named(statement: Statement) -> list[str] | None:
    """ "Mild cardiomegaly" for "The heart is mildly enlarged", where that loses nothing."""
    found = [mention for mention in affirmed(statement.sentences) if mention.importance]
    if any(mention.status == Status.NORMAL for sentence in statement.sentences for mention in sentence.mentions):
        return None  # "Upper normal or mildly enlarged" is not plain cardiomegaly.
    concluded = {name for mention in found for name in mention.suggests}
    triples = [triple for mention in found for triple in mention.triples()]
    texts = {
        ("Stable " if m.change == Change.STABLE else "") + without_lead_in(plain_sentence(m.name, triples)): m
        for m in found
        if m.name not in concluded and m.status == Status.PRESENT
    }
    grades = doubts_in(" ".join(sentence.text for sentence in statement.sentences))
    if len(found) == len(grades) == 1 and found[0].status == Status.UNCERTAIN:
        said = describe_finding(found[0].name, triples)
        texts = {f"{grades[0].capitalize()} {said.noun} {said.where}".strip() + ".": found[0]}
    lines = annotate(" ".join(texts)).sentences
    return list(texts) if statement.is_covered_by(lines) and all(map(statement.backs, lines)) else None


def _words(text: str) -> list[Word]:
    return default_annotator().find_terms.read(text, (0, len(text)))[0]


def _without_heading(text: str) -> str:
    """Drop a heading, or where the rest needs it, work it in: "Heart enlarged", "2 cm nodule (right lung)"."""
    if not (match := _HEADING.fullmatch(text)):
        return text
    heading, body = match[1].strip(), match[2].rstrip(".")
    words, said = _words(heading), _words(body)
    if len(words) > 5 or any(word.has(Cue.VERB) or word.kind in (Kind.OBSERVED, Kind.ADVICE) for word in words):
        return text
    heading = heading.lower() if heading.isupper() and len(heading) > 3 else heading
    is_plain = all(word.text in vocabulary().sets.headings for word in words)
    if any(word.names_finding for word in words) and not (is_plain and any(word.names_finding for word in said)):
        body = _ANSWER.sub("", body, count=1) if _ANSWER.match(body) else body
        return f"{heading}, {_lowered(body)}" if body else heading
    if _PREDICATE.match(body) and not _names_subject(said) and any(word.kind == Kind.STRUCTURE for word in words):
        return f"{heading} {_lowered(body)}"
    is_general = is_plain and not any(word.kind == Kind.STRUCTURE for word in words)
    names = [mention.name for mention in affirmed(annotate(body).sentences)]
    same = names == [
        m.name for m in affirmed(annotate(text).sentences) if m.name != "support devices" or m.name in names
    ]
    if is_general or (is_plain and same and (names or any(word.kind == Kind.STRUCTURE for word in said))):
        return _without_heading(body)
    return f"{body} ({_lowered(heading)})"


def _names_subject(words: Sequence[Word]) -> bool:
    """Whether a noun comes before any preposition: "elevated left hemidiaphragm", and not "enlarged to 16 cm"."""
    for word in words:
        if word.has(Cue.PREPOSITION, Cue.COMMA, Cue.WITH, Cue.AND, Cue.CONCLUSION, Cue.SUGGESTION):
            break
        if word.names_finding or word.kind == Kind.STRUCTURE:
            return True
    return False


def _lowered(text: str) -> str:
    return text[0].lower() + text[1:] if text[1:2].islower() else text


def _trimmed(text: str) -> str:
    """Cut off a normal beginning or end, if what is left still says all that the whole did."""
    if len(text) > _LONGEST_TRIMMED:
        return text
    whole = _gist(annotate(text).sentences)
    return next((_trimmed(part) for part in _parts(text) if _gist(annotate(part).sentences) == whole), text)


def _parts(text: str) -> Iterator[str]:
    for cut in _CUT.finditer(text):
        start, end = text[: cut.start()], text[cut.end() :]
        borrows_side = "with" in cut[0] and any(word.kind == Kind.SIDE for word in _words(start))
        has_subject = not borrows_side and (_names_subject(_words(end)) or end[:5].lower() == "there")
        if (cut["except"] or has_subject) and not _REFERS_BACK.match(end) and _is_harmless(start):
            yield re.sub("^an? ", "", end)
        ending = annotate(end)
        is_summary = any(m.status == Status.NORMAL or is_reassurance(m) for m in ending.mentions)
        if _is_harmless(end) and (is_summary or re.search(r"\bac(?:ute|tive)\b", end, re.IGNORECASE)):
            yield re.sub(f"(?i)^{_EXCEPT}", "", start)


def _is_harmless(text: str) -> bool:
    sentences = annotate(text).sentences
    return bool(sentences) and all(sentence.role in _HARMLESS for sentence in sentences)


def _gist(sentences: Sequence[Sentence]) -> list[object]:
    mentions = [m._replace(span=(0, 0)) for s in sentences for m in s.mentions if m.importance]
    return [*mentions, *(word for sentence in sentences for word in sentence.unread)]
