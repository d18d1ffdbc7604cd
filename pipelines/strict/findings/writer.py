"""The report generator writes each passage, and the annotator checks it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

import torch
from torch import Tensor

from cxr_report.clinical.annotator import Role, Sentence, annotate
from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.clinical.phrasing import plain_sentence
from cxr_report.clinical.schema import Relation, Triple
from cxr_report.modeling.report.modeling import ReportGenerator
from cxr_report.modeling.report.processing import ReportGeneratorProcessor
from cxr_report.modeling.tokenization.special_tokens import END_ID, SPECIAL_TOKENS, UNKNOWN
from cxr_report.pipelines.draft import SentenceEntry
from cxr_report.pipelines.strict.findings.constraint import OnlyTokens
from cxr_report.pipelines.strict.findings.passages import DOUBTS, Passage, plan
from cxr_report.pipelines.strict.findings.words import WORDING, allowed_words, is_allowed, needs_more_than_one_film

MAX_PASSAGE_WORDS = 48
_BAD_GRAMMAR = re.compile(
    r"\ba [aeiou]|\ban [^aeiou]|\b(\w+) \1\b|^there (?:is|are|may be) (?:(?!which| and )[^,])* (?:is|are)\b"
    r"|\b(?:a|an|the|of|in|at|and|or|with|is|are|be|no)[.,]",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class DraftSentence:
    text: str
    triples: tuple[Triple, ...]
    source: Literal["decoder", "plain"] = "decoder"

    def to_dict(self) -> SentenceEntry:
        return {"text": self.text, "triples": [triple.as_list() for triple in self.triples], "source": self.source}


class FindingsWriter:
    """`features` are (studies, channels, rows, columns), or None for a model that takes no image."""

    def __init__(self, model: ReportGenerator, processor: ReportGeneratorProcessor) -> None:
        self.model, self.processor = model, processor
        self._tokens_for = cache(self._find_tokens)
        self._vocabulary = processor.tokenizer.get_vocab()
        self._reads_grades = reads_grades(processor)

    def write_plain(
        self, triples: Sequence[Sequence[Triple]], features: Tensor | None, **options: Any
    ) -> list[list[DraftSentence]]:
        """The whole section at once, with no constraint and no check."""
        texts = self._generate(triples, features, **options)
        return [[DraftSentence(found.text, found.triples) for found in annotate(text).sentences] for text in texts]

    def write_strict(
        self,
        triples: Sequence[Sequence[Triple]],
        features: Tensor | None,
        probabilities: Sequence[Mapping[str, float]] | None = None,
        **options: Any,
    ) -> list[list[DraftSentence]]:
        """Sentences that state these triples and nothing else. `probabilities` grade the doubt of uncertain findings.

        The decoder may use only a passage's words, and the annotator checks each sentence. A negative that it missed
        is put to it again alone. What is left gets a plain sentence.
        """
        plans = map(plan, triples, probabilities or [{}] * len(triples))
        passages = [(row, passage) for row, planned in enumerate(plans) for passage in planned]
        written = self.write_passages(passages, features, **options)

        again = [
            (index, row, passage.about([subject]))
            for index, (row, passage) in enumerate(passages)
            if not passage.is_positive and len(passage.subjects) > 1
            for subject in _unstated(passage, written[index])
        ]
        more = self.write_passages([(row, passage) for _, row, passage in again], features, **options)
        for (index, *_), sentences in zip(again, more, strict=True):
            written[index] += sentences

        drafts: list[list[DraftSentence]] = [[] for _ in triples]
        for (row, passage), sentences in zip(passages, written, strict=True):
            drafts[row] += _completed(passage, sentences)
        return [draft or [DraftSentence(WORDING["no_facts"], (), "plain")] for draft in drafts]

    def write_passages(
        self, passages: Sequence[tuple[int, Passage]], features: Tensor | None, **options: Any
    ) -> list[list[DraftSentence]]:
        """The decoder's sentences that pass the check, for each passage of the study in that row of `features`."""
        known = [(row, passage) for row, passage in passages if self._has_learnt(passage)]
        texts = dict(zip(known, self._generate_constrained(known, features, **options), strict=True)) if known else {}
        return [backed_sentences(texts.get(entry, ""), entry[1]) for entry in passages]

    def _has_learnt(self, passage: Passage) -> bool:
        """Reports name other findings than the labels too seldom to teach a small decoder their grammar."""
        common = not passage.is_positive or {*passage.subjects} <= {*default_lexicon().labels}
        return common and all(token in self._vocabulary for token in self.processor.source(passage.triples, False))

    def _generate_constrained(
        self, passages: Sequence[tuple[int, Passage]], features: Tensor | None, **options: Any
    ) -> list[str]:
        allowed = [torch.stack(list(map(self._tokens_for, self._concepts(passage)))) for _, passage in passages]
        full_stop = self._vocabulary.get(".", END_ID)
        constraint = OnlyTokens(torch.stack([masks.any(dim=0) for masks in allowed]).to(self.model.device), full_stop)
        processors = [*options.pop("logits_processor", ()), constraint]
        return self._generate(
            [passage.graded if self._reads_grades else passage.triples for _, passage in passages],
            None if features is None else features[[row for row, _ in passages]],
            **{"max_new_tokens": MAX_PASSAGE_WORDS} | options | {"logits_processor": processors},
        )

    def _concepts(self, passage: Passage) -> set[str]:
        """A decoder that was not taught the grades of doubt may hedge in any words."""
        return passage.concepts.union(DOUBTS if passage.doubts and not self._reads_grades else ())

    def _generate(self, triples: Sequence[Sequence[Triple]], features: Tensor | None, **options: Any) -> list[str]:
        inputs = self.processor(triples).to(self.model.device)
        fitting = {name: tensor[:, : self.model.config.max_input_tokens] for name, tensor in inputs.items()}
        return self.processor.batch_decode(self.model.generate(**fitting, image_features=features, **options))

    def _find_tokens(self, concept: str) -> Tensor:
        words = allowed_words([concept], self.processor.style_words)
        allowed = torch.tensor(
            [token not in SPECIAL_TOKENS and is_allowed(token, words) for token in self.processor.tokens]
        )
        allowed[END_ID] = True
        return allowed


def reads_grades(processor: ReportGeneratorProcessor) -> bool:
    """Whether its model was taught the grades of doubt."""
    return processor.source([Triple(DOUBTS[0], Relation.MODIFY, "edema")], partial=False)[-1] in processor.tokens


def is_sound(sentence: Sentence) -> bool:
    """Whether a sentence is whole and understood, and names each of its subjects once."""
    text, subjects = sentence.text, {triple.subject for triple in sentence.triples}
    return (
        len(sentence.mentions) == len(subjects) > 0
        and sentence.role != Role.NOT_UNDERSTOOD
        and text.endswith(".")
        and not (UNKNOWN in text or needs_more_than_one_film(text) or _BAD_GRAMMAR.search(text))
    )


def backed_sentences(text: str, passage: Passage) -> list[DraftSentence]:
    """The sentences that say something new, and say of each of their subjects exactly what the passage does."""
    kept: list[DraftSentence] = []
    for sentence in annotate(text).sentences if text else ():
        subjects = {triple.subject for triple in sentence.triples}
        exact = {*sentence.triples} == {*passage.about(subjects).triples}
        if exact and subjects <= {*_unstated(passage, kept)} and is_sound(sentence):
            kept.append(DraftSentence(sentence.text, sentence.triples))
    return kept


def _unstated(passage: Passage, sentences: Sequence[DraftSentence]) -> list[str]:
    """Signs come before what they suggest."""
    stated = {triple for sentence in sentences for triple in sentence.triples}
    missing = sorted({*passage.triples} - stated, key=lambda t: (t.relation != Relation.SUGGESTIVE_OF, t.subject))
    return list(dict.fromkeys(triple.subject for triple in missing))


def _completed(passage: Passage, sentences: Sequence[DraftSentence]) -> list[DraftSentence]:
    """With a plain sentence for each subject that is left. That of a sign also states what it suggests."""
    sentences = list(sentences)
    while missing := _unstated(passage, sentences):
        text = plain_sentence(missing[0], passage.triples)
        read_back = (triple for triple in annotate(text).triples if triple in passage.triples)
        plain = DraftSentence(text, tuple(dict.fromkeys([*passage.about(missing[:1]).triples, *read_back])), "plain")
        sentences = [*(said for said in sentences if not {*said.triples} <= {*plain.triples}), plain]
    return sentences
