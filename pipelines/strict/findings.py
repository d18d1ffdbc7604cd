"""Triples to the findings section."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

import torch
from torch import Tensor
from transformers import LogitsProcessor

from cxr_report.clinical.annotator import annotate
from cxr_report.clinical.phrasing import plain_sentence
from cxr_report.clinical.schema import Relation, Triple
from cxr_report.modeling.report.modeling import ReportGenerator
from cxr_report.modeling.report.processing import ReportGeneratorProcessor
from cxr_report.modeling.tokenization.special_tokens import END_ID, SPECIAL_TOKENS, START_ID, UNKNOWN, UNKNOWN_ID
from cxr_report.pipelines.strict.words import allowed_words, concepts_of, is_allowed, needs_more_than_one_film

MIN_ALLOWED_SHARE = 0.1


@dataclass(frozen=True)
class DraftSentence:
    text: str
    triples: tuple[Triple, ...]
    source: Literal["decoder", "plain"] = "decoder"

    def to_dict(self) -> dict[str, object]:
        return {"text": self.text, "triples": [triple.as_list() for triple in self.triples], "source": self.source}


class OnlyTokens(LogitsProcessor):
    """Keeps each study of a batch to its own tokens. `allowed` is (studies, vocabulary).

    A sentence that can go on only with a forbidden word ("changes of the ...") would end in nonsense. It is ended with
    the unknown token instead, which marks it to be dropped.
    """

    def __init__(self, allowed: Tensor, full_stop: int) -> None:
        self.forbidden, self.full_stop = ~allowed, full_stop

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        beams, last = len(scores) // len(self.forbidden), input_ids[:, -1]
        kept = scores.masked_fill(self.forbidden.repeat_interleave(beams, dim=0), -torch.inf)
        allowed_share = (kept.logsumexp(dim=1) - scores.logsumexp(dim=1)).exp()
        derailed = (allowed_share < MIN_ALLOWED_SHARE) & (last != self.full_stop) & (last != START_ID)
        for rows, token in ((derailed, UNKNOWN_ID), (last == UNKNOWN_ID, self.full_stop)):
            kept[rows] = -torch.inf
            kept[rows, token] = 0
        return kept


class FindingsWriter:
    def __init__(self, model: ReportGenerator, processor: ReportGeneratorProcessor) -> None:
        self.model, self.processor = model, processor
        self._tokens_for = cache(self._find_tokens)

    def write_plain(self, triples: Sequence[Sequence[Triple]], features: Tensor | None) -> list[list[DraftSentence]]:
        """The paper's decoding, with no constraint and no check."""
        texts = self._generate(triples, features)
        return [[DraftSentence(found.text, found.triples) for found in annotate(text).sentences] for text in texts]

    def write_strict(self, triples: Sequence[Sequence[Triple]], features: Tensor | None) -> list[list[DraftSentence]]:
        """Sentences that state these triples and nothing else.

        The decoder may use only the triples' words, and the annotator checks each sentence. Whatever it missed is put
        to it again, one subject at a time, and only then said in a plain sentence.
        """
        texts = self._generate_constrained(triples, features)
        drafts = [_with_backed_sentences([], text, facts) for text, facts in zip(texts, triples, strict=True)]

        missed = [(row, group) for row, facts in enumerate(triples) for group in _unstated(drafts[row], facts)]
        if missed:
            rows = [row for row, _ in missed]
            texts = self._generate_constrained(
                [group for _, group in missed], None if features is None else features[rows]
            )
            for row, text in zip(rows, texts, strict=True):
                drafts[row] = _with_backed_sentences(drafts[row], text, triples[row])

        for draft, facts in zip(drafts, triples, strict=True):
            for group in _unstated(draft, facts):
                if not {*group} <= _stated(draft):  # The sentence for an opacity also states what it suggests.
                    text = plain_sentence(group[0].subject, facts)
                    read_back = (triple for triple in annotate(text).triples if triple in facts)
                    plain = DraftSentence(text, tuple(dict.fromkeys([*group, *read_back])), "plain")
                    draft[:] = [*(said for said in draft if not {*said.triples} <= {*plain.triples}), plain]
        return drafts

    def _generate_constrained(self, triples: Sequence[Sequence[Triple]], features: Tensor | None) -> list[str]:
        allowed = [torch.stack([self._tokens_for(), *map(self._tokens_for, concepts_of(facts))]) for facts in triples]
        full_stop = self.processor.tokenizer.get_vocab().get(".", END_ID)
        constraint = OnlyTokens(torch.stack([masks.any(dim=0) for masks in allowed]).to(self.model.device), full_stop)
        return self._generate(triples, features, logits_processor=[constraint])

    def _generate(self, triples: Sequence[Sequence[Triple]], features: Tensor | None, **options: Any) -> list[str]:
        inputs = self.processor(triples).to(self.model.device)
        fitting = {name: tensor[:, : self.model.config.max_input_tokens] for name, tensor in inputs.items()}
        return self.processor.batch_decode(self.model.generate(**fitting, image_features=features, **options))

    def _find_tokens(self, *concepts: str) -> Tensor:
        words = allowed_words(concepts, self.processor.style_words)
        allowed = torch.tensor(
            [token not in SPECIAL_TOKENS and is_allowed(token, words) for token in self.processor.tokens]
        )
        allowed[END_ID] = True
        return allowed


def _stated(draft: Sequence[DraftSentence]) -> set[Triple]:
    return {triple for sentence in draft for triple in sentence.triples}


def _with_backed_sentences(draft: Sequence[DraftSentence], text: str, facts: Sequence[Triple]) -> list[DraftSentence]:
    """Add the sentences that say something new, and say of each of their subjects exactly what the facts do."""
    draft = list(draft)
    for sentence in annotate(text).sentences:
        subjects = {triple.subject for triple in sentence.triples}
        exact = set(sentence.triples) == {triple for triple in facts if triple.subject in subjects}
        once = len(sentence.mentions) == len(subjects) and subjects.isdisjoint(t.subject for t in _stated(draft))
        whole = sentence.text.endswith(".") and UNKNOWN not in sentence.text
        if subjects and exact and once and whole and not needs_more_than_one_film(sentence.text):
            draft.append(DraftSentence(sentence.text, sentence.triples))
    return draft


def _unstated(draft: Sequence[DraftSentence], facts: Sequence[Triple]) -> list[list[Triple]]:
    """The triples of each subject that the draft has not covered. Those that suggest another come first."""
    stated = _stated(draft)
    missing = sorted(
        (triple for triple in facts if triple not in stated), key=lambda t: t.relation != Relation.SUGGESTIVE_OF
    )
    return [
        [triple for triple in facts if triple.subject == subject]
        for subject in dict.fromkeys(t.subject for t in missing)
    ]
