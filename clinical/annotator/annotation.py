"""Report text to facts, and to the triples and labels that are views of them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from cxr_report.clinical.annotator.details import facts_of, general_name, normal_facts, side_by_reference
from cxr_report.clinical.annotator.grammar import GRAMMAR, symbols_of
from cxr_report.clinical.annotator.mentions import Mention, MentionReader
from cxr_report.clinical.annotator.quoting import foreign_tokens, with_own_words, with_statements_quoted
from cxr_report.clinical.annotator.results import Annotation, Entity, Role, Sentence
from cxr_report.clinical.annotator.scope import apply_grammar, recast, run_on_starts
from cxr_report.clinical.annotator.segments import Segment, name_descriptors, noun_phrase, split_segments
from cxr_report.clinical.annotator.sentences import sentence_spans
from cxr_report.clinical.annotator.tokens import Token, Tokenizer
from cxr_report.clinical.facts import ADVICE, QUALIFIED, UNNAMED, Certainty, Fact, Span, completed, is_harmless, on_side
from cxr_report.clinical.labels import labels_from
from cxr_report.clinical.lexicon import NO_FINDING, Lexicon, default_lexicon
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind
from cxr_report.clinical.limits import check_text
from cxr_report.clinical.schema import Category, Importance, Status
from cxr_report.clinical.triples import reconcile


class Annotator:
    """Reads reports with one lexicon. Build it once for many reports.

    >>> Annotator()("Small left effusion.").mentions[0].side
    'left'
    """

    def __init__(self, lexicon: Lexicon | None = None) -> None:
        self.lexicon = lexicon or default_lexicon()
        self.tokenize = Tokenizer(self.lexicon)
        self._of_lungs = frozenset(self.lexicon.rules_out("lung"))

    def __call__(self, text: str) -> Annotation:
        """Read all of a text. `cxr_report.annotate` first leaves out a report's history and markup."""
        check_text(text, "the report")
        tokenized, reader = dict(self._tokenized(text)), MentionReader(self.lexicon)
        spans, parsed = list(tokenized), list(map(self._parse, tokenized.values()))
        for segments in parsed:
            reader.read(segments)
        starts = [start for start, _ in spans]
        facts: dict[int, list[Fact]] = defaultdict(list)
        unread: dict[int, list[Token]] = defaultdict(list)
        sequels: set[int] = set()
        read = list(self._facts(reader.mentions, text))
        quoted = with_statements_quoted(_with_remarks_understood([(mention, fact) for mention, fact, _ in read]), text)
        for (mention, _, foreign), fact in zip(read, quoted, strict=True):
            facts[own := bisect_right(starts, fact.span[0]) - 1].append(fact)
            for token in foreign:
                unread[bisect_right(starts, token.start) - 1].append(token)
            for segment in mention.passage:
                if (other := bisect_right(starts, segment.tokens[0].start) - 1) != own:
                    sequels.add(max(own, other))
        stated = {fact.name for own in facts.values() for fact in own if fact.is_positive}
        is_clear = any(self._clears_lungs(segment) for segments in parsed for segment in segments)
        rows = [
            row
            for row in GRAMMAR["presupposing"]
            if stated.isdisjoint(row.get("needs", stated)) and not (is_clear and "clears" in row)
        ]
        sentences = tuple(
            self._sentence(text, span, segments, facts[index], unread[index], index in sequels, rows)
            for index, (span, segments) in enumerate(zip(spans, parsed, strict=True))
        )
        triples = reconcile((triple for sentence in sentences for triple in sentence.triples), self.lexicon)
        labels = labels_from(triples, self.lexicon, complete=any(s.role == Role.NORMAL for s in sentences))
        if any(s.importance >= Importance.SIGNIFICANT or s.role == Role.NOT_UNDERSTOOD for s in sentences):
            labels.pop(NO_FINDING, None)
        named = (own for own, sentence in zip(parsed, sentences, strict=True) if sentence.mentions)
        entities = (entity for own in named for segment in own for t in segment.tokens for entity in self._entities(t))
        return Annotation(triples, labels, sentences, tuple(entities))

    def _tokenized(self, text: str) -> Iterator[tuple[Span, list[Token]]]:
        """Each sentence's span and tokens."""
        for start, end in sentence_spans(text):
            tokens, first = self.tokenize(text, (start, end)), 0
            for at in run_on_starts(tokens):
                yield (start, tokens[at - 1].end), tokens[first:at]
                start, first = tokens[at].start, at
            yield (start, end), tokens[first:]

    def _parse(self, tokens: list[Token]) -> list[Segment]:
        recast(tokens)
        segments = split_segments(tokens)
        name_descriptors(segments, self.lexicon)
        apply_grammar(tokens, segments)
        return segments

    def _facts(self, mentions: Sequence[Mention], text: str) -> Iterator[tuple[Mention, Fact, list[Token]]]:
        """Each fact with its mention, and the words of its statement that nothing accounts for."""
        related: dict[Mention, list[Mention]] = defaultdict(list)
        for mention in mentions:
            related[mention.sign or mention].append(mention)
        earlier: list[Fact] = []
        for sign, family in related.items():
            conclusions = [mention for mention in family if mention is not sign]
            read = [
                (mention, on_side(fact, side) if side and self._has_sides(fact) else fact)
                for mention in family
                for side in [side_by_reference(mention, earlier[-8:], self.lexicon)]
                for fact in facts_of(mention, conclusions if mention is sign else (), text, self.lexicon)
            ]
            for (mention, _), fact in zip(read, completed((fact for _, fact in read), self.lexicon), strict=True):
                fact, foreign = self._judged(fact, mention, text)
                earlier.append(fact)
                yield mention, fact, foreign

    def _has_sides(self, fact: Fact) -> bool:
        entry = self.lexicon.findings.get(fact.name)
        return entry is None or (entry.located and not entry.toward and "edema" not in entry.labels)

    def _judged(self, fact: Fact, mention: Mention, text: str) -> tuple[Fact, list[Token]]:
        """A lesser finding stays lesser only if all its words are known. Anything else nothing may reassure beside."""
        if fact.name == ADVICE:
            tokens = [token for segment in mention.passage for token in segment.body]
            is_courtesy = all(not symbols_of(token).isdisjoint(("COURTESY", "EMPTY")) for token in tokens)
            is_optional = all(any(token.has(kind) for token in tokens) for kind in (Kind.CONDITION, Kind.OPTIONAL))
            level = Importance.NOTABLE if is_optional else Importance.SIGNIFICANT
            return with_own_words(fact, mention, (), text)._replace(
                importance=Importance(level * (not is_courtesy))
            ), []
        if mention.segment.role and not fact.is_positive and not fact.importance:
            return fact, []
        if fact.name == UNNAMED and fact.is_positive and (name := general_name(mention, self.lexicon)):
            locations = tuple(place for place in fact.locations if not self.lexicon.is_implied(name, place))
            quoted = with_own_words(fact, mention, (), text)._replace(locations=locations)
            return quoted._replace(name=name, importance=self.lexicon.importance(name)), []
        is_significant = fact.importance >= Importance.SIGNIFICANT
        foreign = foreign_tokens(mention, is_significant or bool(fact.position and fact.position.landmarks))
        # A denial counts as harmless only where the grammar matched it.
        is_loose = fact.is_negative and not (fact.change or mention.model or mention.segment.follows(Cue.COLON))
        is_loose = is_loose and not any(t.has(Kind.FINDING) and t.certainty for t in mention.segment.body if not t.cue)
        symbols = {symbol for token in foreign for symbol in symbols_of(token)}
        # Beside a finding that bars reassurance anyway, a word that does not alarm can hide nothing.
        is_hiding = is_harmless(fact, self.lexicon) or "ALARMING" in symbols or mention.is_treatment(self.lexicon)
        if not fact.is_named or is_loose or (foreign and is_hiding and not is_significant):
            symbols = {symbol for token in mention.details for symbol in symbols_of(token)}
            is_calm = "ALARMING" not in symbols and (fact.is_named or "CALMING" in symbols)
            level = max(fact.importance, Importance.NOTABLE if is_calm else Importance.SIGNIFICANT)
            if fact.certainty == Certainty.NORMAL:  # It is not known to be.
                fact = fact._replace(name=UNNAMED, certainty=Certainty.PRESENT)
            foreign = foreign or [token for token in mention.segment.body if "EMPTY" not in symbols_of(token)]
            return with_own_words(fact, mention, foreign, text)._replace(importance=level, understood=False), foreign
        # An unknown word in a significant finding's own phrase only describes it. One in its predicate may say more.
        lead, subject = noun_phrase(mention.segment.body, mention.token)[0], mention.segment.subject
        predicate = mention.segment.body[len(subject) :][:4] if mention.token in subject else []
        telling = [
            t for t in foreign if not (is_significant and t.has(Kind.UNKNOWN)) or t.cue or t in (*lead, *predicate)
        ]
        return with_own_words(fact, mention, telling, text), foreign

    def _clears_lungs(self, segment: Segment) -> bool:
        """Whether it calls the lungs or the whole chest normal, or denies a disease of theirs."""
        names = {name for token in segment.body for name in token.meaning.concepts}
        is_about = any(not {name, *self.lexicon.rules_out(name)}.isdisjoint(self._of_lungs) for name in names)
        is_plain = any(each.has(Cue.NORMAL, Cue.NEGATION, Cue.ABSENCE) for each in segment.clause)  # Not "stable"
        return segment.role == Role.NORMAL and is_about and is_plain

    def _sentence(
        self,
        text: str,
        span: Span,
        segments: Sequence[Segment],
        facts: list[Fact],
        unread: Sequence[Token],
        continues: bool,
        presupposing: Sequence[Mapping[str, str]],
    ) -> Sentence:
        """`presupposing` are the grammar's rows that nothing in the report meets."""
        for clause in (segment.clause for segment in segments if segment.role and segment is segment.clause[0]):
            symbols = {symbol for segment in clause for token in segment.tokens for symbol in symbols_of(token)}
            if clause[0].role in (Role.NORMAL, Role.TECHNIQUE) and any(
                symbols.issuperset(row["has"].split()) and symbols.isdisjoint(row.get("unless", "").split())
                for row in presupposing
            ):
                own = " ".join(text[clause[0].body[0].start : clause[-1].body[-1].end].split())
                unknown = Fact(UNNAMED, importance=Importance.SIGNIFICANT, span=span, quote=own, understood=False)
                facts.append(unknown._replace(description=tuple(own.lower().split())))
            if clause[0].role == Role.NORMAL:
                facts += completed(normal_facts(clause), self.lexicon)
        has_caveat = any(s.follows(Cue.STOP) and s.has(Kind.LIMITATION, Kind.UNSEEN) for s in segments)
        if has_caveat or not all(fact.understood for fact in facts):
            facts = [
                fact._replace(modifiers=(*fact.modifiers, QUALIFIED)) if fact.is_negative else fact for fact in facts
            ]
        facts = sorted(facts, key=lambda fact: fact.span)
        triples = reconcile((triple for fact in facts for triple in fact.triples()), self.lexicon)
        words = tuple(dict.fromkeys(token.text for token in unread))
        role = _role(facts, {segment.role for segment in segments}, continues)
        return Sentence(text[slice(*span)], *span, role, tuple(facts), triples, words, continues)

    def _entities(self, token: Token) -> Iterator[Entity]:
        for name in token.meaning.concepts:
            yield Entity(token.start, token.end, name, self.lexicon.category(name) or Category.FINDING)
        status = next((status for cue, status in _STATUS_CUES.items() if token.has(cue)), None)
        if status and not token.meaning.findings:
            yield Entity(token.start, token.end, status.value, Category.STATUS)


_STATUS_CUES = (
    {Cue.NORMAL: Status.NORMAL}
    | dict.fromkeys((Cue.NEGATION, Cue.ABSENCE), Status.ABSENT)
    | dict.fromkeys((Cue.DOUBT, Cue.HEDGE, Cue.SUGGESTION, Cue.VERSUS), Status.UNCERTAIN)
)


def _with_remarks_understood(read: Sequence[tuple[Mention, Fact]]) -> list[tuple[Mention, Fact]]:
    """A remark on a significant finding hides nothing, since it is restated with it. "And" may add another finding."""
    weighty = {
        segment
        for mention, fact in read
        if fact.is_named and fact.understood and fact.importance >= Importance.SIGNIFICANT
        for part in mention.passage
        for segment in part.statement
    }

    def is_remark(mention: Mention) -> bool:
        is_other = mention.segment.follows(Cue.AND) and mention.segment.has(Kind.UNKNOWN)
        return (mention.sign or mention).segment in weighty and not is_other

    return [(mention, fact._replace(understood=fact.understood or is_remark(mention))) for mention, fact in read]


def _role(facts: Sequence[Fact], roles: set[Role | None], continues: bool) -> Role:
    """A sentence's role is that of its weightiest clause."""
    stated = [fact for fact in facts if fact.is_named and (fact.is_positive or fact.importance)]
    if not all(fact.understood for fact in facts):
        return Role.NOT_UNDERSTOOD
    if any(fact.certainty == Certainty.NOT_EXCLUDED for fact in facts):
        return Role.NOT_EXCLUDED
    if any(fact.importance for fact in stated) or (continues and None in roles and not stated):
        return Role.FINDING
    order = (Role.RECOMMENDATION, Role.INCIDENTAL, Role.NORMAL, Role.REFERRAL, Role.TECHNIQUE, Role.HEADING)
    return next((role for role in order if role in roles or (stated and role == Role.INCIDENTAL)), Role.TECHNIQUE)


@cache
def default_annotator() -> Annotator:
    return Annotator()


def annotate(text: str) -> Annotation:
    """Read all of a text with the bundled lexicon.

    >>> annotate("Small left pleural effusion. No pneumothorax.").labels["pneumothorax"].value
    'absent'
    """
    return default_annotator()(text)
