"""What a findings text can back: the test that each sentence of a strict impression must pass."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from cxr_report.clinical.annotator import Change, Mention, Role, Sentence, annotate, default_annotator
from cxr_report.clinical.annotator.findings.importance import is_harmless
from cxr_report.clinical.facts import BILATERAL, contradictions
from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind
from cxr_report.clinical.schema import Importance, Status
from cxr_report.clinical.wording import has_comparison
from cxr_report.modeling.impression.domain import content_words
from cxr_report.pipelines.strict.findings.passages import USUAL_DOUBT
from cxr_report.pipelines.strict.findings.words import WORDING

_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_ENDING = re.compile(r"(?<=\w{4})(?:us|um|al|ar|ic|a|s)$")
_NOUN_PHRASE_WORDS = frozenset({"there", "is", "are", "a", "an", "the", "of", "in"})
_SUMMARY = re.compile(
    r"^(?:normal|negative|unremarkable)\b.*\b(?:study|ct|mri|scan|ultrasound|radiograph|film)"
    r"|^no acute (?!bon|oss|skel)\w+ (?:abnormalit|disease|process|finding)",
    re.IGNORECASE,
)
_CLEAR_LUNGS = re.compile(r"clear lungs\W*", re.IGNORECASE)
_LINKS = "of|or|and|for|with|without|in|within|to|on|is|are"
_SUMMARY_GLUE = re.compile(rf"{_LINKS}|no|negative|the|an?|there|otherwise|both|,|radio\w+|grossly|significantly")
_BROKEN = re.compile(
    rf"^(?:{_LINKS})\b|\b(?:{_LINKS}|no|the|an?|there|both)\W*$|\b(\w+) \1\b|^negative ac"
    rf"|\b(?:no|the|an?|of|or|for|acute|active) (?:{_LINKS})\b(?<!acute or)(?<!active or)"
    r"|\b(?:no|acute) (?:the|an?|no)\b"
    r"|^(?:the|an?|both|there) no\b",
    re.IGNORECASE,
)
_CAVEAT = re.compile(
    r"\b(?:(?:al)?though|albeit|but|however|limit(?:ed|ations?)|within the limits|suboptimal|(?:ex|not in)cluded)\b",
    re.IGNORECASE,
)
_WHOLE_STUDY = "chest"
_GRADE_OF = {word: grade for grade, entry in WORDING["doubts"].items() for word in entry["words"].split()}


def affirmed(sentences: Iterable[Sentence]) -> list[Mention]:
    return [mention for sentence in sentences for mention in sentence.mentions if mention.is_positive]


def is_reassurance(mention: Mention) -> bool:
    """Whether it is a summary such as "no acute disease"."""
    entry = default_lexicon().findings.get(mention.name)
    return bool(entry and entry.only_denied)


def sums_up(line: Sentence) -> bool:
    """Whether a line speaks for the whole study, as "no acute disease" and "normal chest" do and "no mass" does not."""
    named = any(is_reassurance(mention) or mention.name == _WHOLE_STUDY for mention in line.mentions)
    return named or (line.role == Role.NORMAL and bool(_SUMMARY.search(line.text)))


def says_lungs_are_clear(line: Sentence) -> bool:
    """Whether it is the two words with which some radiologists sum up a normal film."""
    return bool(_CLEAR_LUNGS.fullmatch(line.text))


def _is_well_formed(line: Sentence) -> bool:
    """A line that affirms nothing has few function words. Any other is a stray copy: "Neither acute abnormality"."""
    words = default_annotator().find_terms.read(line.text, (0, len(line.text)))[0]
    glue = (
        w for w in words if w.kind == Kind.GLUE or (w.has(Cue.NEGATION, Cue.STOP) and w.term and w is w.term.words[0])
    )
    return all(_SUMMARY_GLUE.fullmatch(word.text) for word in glue) and not _BROKEN.search(line.text)


@dataclass(frozen=True, eq=False)
class Statement:
    """A sentence of the findings, with those that go on about it."""

    sentences: tuple[Sentence, ...]

    @property
    def importance(self) -> Importance:
        return max(sentence.importance for sentence in self.sentences)

    @property
    def is_advice(self) -> bool:
        return self.sentences[0].role == Role.RECOMMENDATION

    def backs(self, line: Sentence) -> bool:
        """Whether a line says part or all of this in other words. What was not wholly read can only be reordered."""
        if self._is_reordered_in(line):
            return True
        if line.unread or line.recommendation or any(own.unread or own.recommendation for own in self.sentences):
            return False
        text = " ".join(own.text for own in self.sentences)
        facts, essentials = _facts(self.sentences), [word for own in self.sentences for word in own.essentials]
        # With two findings in a sentence, a word that moves may come to describe the other. Facts bind places.
        remaining = iter(essentials) if len(facts) > 1 else essentials
        places = {word for m in line.mentions for place in m.locations for word in (place, *place.split())}
        is_doubted = any(mention.status == Status.UNCERTAIN for mention in line.mentions)
        return (
            _facts([line]) <= facts
            and Counter(m.name for m in affirmed([line])) <= Counter(m.name for m in affirmed(self.sentences))
            and all(word in (essentials if word in places else remaining) for word in line.essentials)
            and (not is_doubted or (doubts_in(line.text) or [USUAL_DOUBT]) == (doubts_in(text) or [USUAL_DOUBT]))
            and set(_NUMBER.findall(line.text)) <= set(_NUMBER.findall(text))
            and (has_comparison(text) or not has_comparison(line.text))
            and {m.change for m in line.mentions} <= {None, *(m.change for own in self.sentences for m in own.mentions)}
        )

    def is_covered_by(self, lines: Sequence[Sentence]) -> bool:
        essentials = {word for line in lines for word in line.essentials}
        return any(map(self._is_reordered_in, lines)) or (
            bool(lines)
            and _facts(self.sentences, Importance.NOTABLE) <= _facts(lines)
            and all(essentials.issuperset(own.essentials) for own in self.sentences)
        )

    def _is_reordered_in(self, line: Sentence) -> bool:
        """ "Left meniscal tear" for "There is a tear of the left meniscus": one noun phrase, with every word kept."""
        own = self.sentences[0]
        return len(self.sentences) == 1 and bool(
            own.unread and (words := _noun_phrase(own)) and words == _noun_phrase(line)
        )


def _noun_phrase(sentence: Sentence) -> list[str]:
    """Its content words as sorted stems, or nothing where their order could matter."""
    words = default_annotator().find_terms.read(sentence.text, (0, len(sentence.text)))[0]
    content = [word for word in words if word.text not in _NOUN_PHRASE_WORDS and word.kind != Kind.OBSERVED]
    kinds = Counter(word.kind for word in content)
    if kinds[Kind.SIDE] > 1 or kinds[Kind.NUMBER] or kinds[Kind.GLUE] or any(w.term and w.term.cues for w in content):
        return []
    return sorted(_ENDING.sub("", word.text) for word in content)


def _facts(sentences: Iterable[Sentence], least: Importance = Importance.INCIDENTAL) -> set[tuple[object, ...]]:
    """Each finding that is there or has resolved, with all its details."""
    return {
        (m.name, m.status, m.side, frozenset(m.places), frozenset(m.modifiers), m.measurements, _news(m), m.position)
        for sentence in sentences
        for m in sentence.mentions
        if (m.is_positive or m.importance) and m.importance >= least
    }


def doubts_in(text: str) -> list[str]:
    """The grades of its doubts, in order. A status cannot tell "probable" from "questionable"."""
    grades = filter(None, map(_GRADE_OF.get, re.findall("[a-z]+", text.lower())))
    return [grade for grade, _ in groupby(grades)]


def _news(mention: Mention) -> Change | None:
    """That a minor finding is stable goes without saying."""
    is_minor = mention.importance < Importance.SIGNIFICANT
    return None if is_minor and mention.change == Change.STABLE else mention.change


class Evidence:
    """One report's findings.

    Args:
        summary_words: Words that the findings lack, but that a sentence which affirms nothing may use.
        reassure: False where the caller knows of a reason not to, beyond the findings.
    """

    def __init__(self, findings: str, summary_words: Collection[str] = (), reassure: bool = True) -> None:
        self.annotation = annotate(findings)
        self.sentences = self.annotation.sentences
        self.statements = _statements(self.sentences)
        self._words = {*content_words(findings), *summary_words}
        denials = [(m, sentence) for sentence in self.sentences for m in sentence.mentions if not m.is_positive]
        # A line that repeated a denial would lose its caveat.
        self._denials = [denial for denial, sentence in denials if not _CAVEAT.search(sentence.text)]
        has_grounds = bool(denials) or any(sentence.role == Role.NORMAL for sentence in self.sentences)
        harmless = all(is_harmless(mention, default_lexicon()) for mention in self.annotation.mentions)
        self.reassures = reassure and has_grounds and harmless and self.annotation.importance < Importance.SIGNIFICANT

    def backs(self, line: Sentence) -> bool:
        if _facts([line]) or line.unread:
            return self.source(line) is not None
        says_something = line.role == Role.NORMAL and (bool(line.mentions) or sums_up(line)) and _is_well_formed(line)
        return says_something and self._words.issuperset(_wording(line)) and self._backs_denials(line)

    def source(self, line: Sentence) -> Statement | None:
        """The one statement that backs all that a line affirms. A line may not splice two."""
        if not (line.unread or (_facts([line]) and self._backs_denials(line))):
            return None
        return next((statement for statement in self.statements if statement.backs(line)), None)

    def stating(self, line: Sentence) -> list[Sentence]:
        """The sentences that affirm a finding of the same name as a line does, rightly or not."""
        names = {mention.name for mention in affirmed([line])}
        return [own for own in self.sentences if any(mention.name in names for mention in affirmed([own]))]

    def _backs_denials(self, line: Sentence) -> bool:
        denials = [mention for mention in line.mentions if not (mention.is_positive or mention.importance)]
        if not self.reassures:
            # "No pneumothorax" is worth saying beside a rib fracture, but only where all else was understood.
            specific = all(m.status == Status.ABSENT and not is_reassurance(m) for m in denials)
            broad = not line.mentions or re.search(r"\b(?:no|without)\b.*\bac(?:ute|tive)\b", line.text, re.IGNORECASE)
            if broad or not specific or (denials and self.annotation.not_understood):
                return False
        return all(map(self._backs_denial, denials)) and not contradictions([*self.annotation.triples, *line.triples])

    def _backs_denial(self, claim: Mention) -> bool:
        """A denial needs the same denial, a broader one, or for a summary ("clear lungs") a part of what it sums up."""
        lexicon = default_lexicon()
        if is_reassurance(claim):
            return True
        if claim.name == _WHOLE_STUDY or (claim.status == Status.NORMAL and not lexicon.rules_out(claim.name)):
            return not any(lexicon.is_abnormal(m.name) and m.importance for m in affirmed(self.sentences))
        for denial in self._denials:
            as_wide = denial.side in (None, BILATERAL, claim.side) and set(denial.severity) <= set(claim.severity)
            if as_wide and denial.name == claim.name:
                return True
            related = claim.name in lexicon.rules_out(denial.name) or denial.name in lexicon.rules_out(claim.name)
            if as_wide and related and self.reassures:
                return True
        return False


def _wording(line: Sentence) -> list[str]:
    """A line's content words, other than those that name what it denies."""
    text = line.text
    for mention in line.mentions:
        if not is_reassurance(mention):
            text = text[: mention.span[0]] + " " * (mention.span[1] - mention.span[0]) + text[mention.span[1] :]
    return [word for word in content_words(text) if word not in ("normal", "unremarkable", "clear", "negative")]


def _statements(sentences: Sequence[Sentence]) -> list[Statement]:
    groups: list[list[Sentence]] = []
    for sentence in sentences:
        if sentence.continues and groups:
            groups[-1].append(sentence)
        else:
            groups.append([sentence])
    return [Statement(tuple(group)) for group in groups]
