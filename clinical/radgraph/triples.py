"""The annotation pipeline of Dalla Serra et al. (2022), section 2.1: RadGraph, merged with scispaCy, to triples."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

import spacy
from spacy.language import Language

from cxr_report.clinical.annotator.details import facts_of
from cxr_report.clinical.annotator.mentions import Mention
from cxr_report.clinical.annotator.segments import name_descriptors, split_segments
from cxr_report.clinical.annotator.tokens import Token, Tokenizer
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.facts import CERTAINTIES, Span
from cxr_report.clinical.lexicon import TOKEN, Lexicon, default_lexicon
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.limits import check_text
from cxr_report.clinical.radgraph.file_format import Graph, read_graphs
from cxr_report.clinical.schema import Relation, Status, Triple
from cxr_report.clinical.triples import reconcile, strongest

DEFAULT_SCISPACY_MODEL = "en_core_sci_scibert"
_FIRST_NUMBERS = 100
_ABBREVIATIONS = "abbreviation_detector"


@dataclass(eq=False)
class Node:
    """An entity after the merge. Only observations have a status."""

    span: Span
    text: str
    status: Status | None = None
    edges: list[tuple[Relation, "Node"]] = field(default_factory=list)


def load_scispacy(model: str | Path | Language) -> Language:
    """Load a scispaCy model by name or folder, with its abbreviation detector."""
    try:
        import scispacy.abbreviation  # noqa: F401 (registers the detector)
    except ImportError as error:
        raise InputError(
            "scispaCy is not installed. It needs Python 3.11 or 3.12. There, run pip install '.[scispacy]' in a clone."
        ) from error
    try:
        nlp = model if isinstance(model, Language) else spacy.load(model)
    except OSError as error:
        raise InputError(
            f"The scispaCy model {model} is not installed. Run pip install --no-deps with the model's address from "
            "https://github.com/allenai/scispacy#available-models (packages of that name on PyPI are not scispaCy's). "
            "Without --no-deps, pip would downgrade spaCy."
        ) from error
    if not nlp.has_pipe(_ABBREVIATIONS):
        nlp.add_pipe(_ABBREVIATIONS)
    return nlp


def merge_entities(graph: Graph, wider: Sequence[Span] = ()) -> list[Node]:
    """The paper's rule: a scispaCy entity replaces the RadGraph entities inside it, and takes their relations."""
    words = [match.span() for match in re.finditer(r"\S+", graph.text)]
    nodes: dict[Span, Node] = {}
    node_of: dict[str, Node] = {}
    for key, entity in graph.entities.items():
        start, end = words[entity.start_ix][0], words[entity.end_ix][1]
        span = next((outer for outer in wider if outer[0] <= start and end <= outer[1]), (start, end))
        node = node_of[key] = nodes.setdefault(span, Node(span, graph.text[slice(*span)]))
        # RadGraph often marks "large" as present in "no large effusion", so the weakest status is the whole's.
        if not entity.label.is_anatomy and (
            node.status is None or strongest(node.status, entity.label.status) == node.status
        ):
            node.status = entity.label.status
    for key, entity in graph.entities.items():
        edges = ((Relation(relation.upper()), node_of[target]) for relation, target in entity.relations)
        node_of[key].edges += [(relation, target) for relation, target in edges if target is not node_of[key]]
    return sorted(nodes.values(), key=lambda node: node.span)


def _phrase(head: Node, nodes: Sequence[Node]) -> list[Node]:
    """An entity with all that modifies it, directly or not."""
    phrase = [head]
    for member in phrase:
        phrase += [node for node in nodes if (Relation.MODIFY, member) in node.edges and node not in phrase]
    return phrase


def _targets(sources: Iterable[Node], relation: Relation) -> list[Node]:
    return [target for node in sources for edge, target in node.edges if edge == relation]


def _text_key(text: str) -> str:
    """RadGraph puts spaces around punctuation, so reports are compared by their words and numbers."""
    return " ".join(TOKEN.findall(text.lower()))


def _by_study_id(graphs: dict[str, Graph]) -> dict[str, Graph]:
    # The package numbers its results from 0, with gaps for failures. Taken for ids, those would swap patients' reports.
    if all(key.isdecimal() for key in graphs) and min(map(int, graphs), default=0) < _FIRST_NUMBERS:
        return {}
    # The original release keys its reports by path: p10/p10000032/s50414267.txt.
    stems = {PurePosixPath(key).stem: graph for key, graph in graphs.items() if key.endswith(".txt")}
    return {stem.removeprefix("s"): graph for stem, graph in stems.items()} | stems | graphs


class RadGraphAnnotator:
    """Triples from RadGraph's output for a collection of reports.

    Entities are merged by `merge_entities`, and abbreviations that the report defines are spelt out. The lexicon then
    normalises synonyms and splits compounds, and the schema filters the triples. Words of comparison are dropped:
    RadGraph's denial or doubt stands, and a resolved finding is absent.

    `scispacy_model` is a model's name, its folder or a loaded pipeline. With None, RadGraph's entities stand alone.
    """

    def __init__(
        self,
        json_path: str | Path,
        scispacy_model: str | Path | Language | None = DEFAULT_SCISPACY_MODEL,
        lexicon: Lexicon | None = None,
    ) -> None:
        self._path = json_path
        self._nlp = None if scispacy_model is None else load_scispacy(scispacy_model)
        graphs = read_graphs(Path(json_path))
        self._by_id = _by_study_id(graphs)
        self._by_text = {_text_key(graph.text): graph for graph in graphs.values()}
        self._lexicon = lexicon or default_lexicon()
        self._tokenize = Tokenizer(self._lexicon)

    def triples(self, study_id: str, text: str) -> tuple[Triple, ...]:
        """The triples of a report, which is looked up by its id, or else by its text."""
        check_text(text, "the report")
        graph = self._by_id.get(study_id) or self._by_text.get(_text_key(text))
        if graph is None:
            raise InputError(
                f"{self._path} has no annotation of this report, by its id or its text. Run RadGraph on it."
            )
        nodes = self._merged(graph)
        return reconcile((triple for node in nodes for triple in self._normalise(node, nodes)), self._lexicon)

    def _merged(self, graph: Graph) -> list[Node]:
        if self._nlp is None:
            return merge_entities(graph)
        doc = self._nlp(graph.text)
        nodes = merge_entities(graph, [(entity.start_char, entity.end_char) for entity in doc.ents])
        long_forms = {short.text: short._.long_form.text for short in doc._.abbreviations}
        for node in nodes:
            node.text = " ".join(long_forms.get(word, word) for word in node.text.split())
        return nodes

    def _tokens(self, nodes: Iterable[Node]) -> list[Token]:
        text = _text(nodes)
        return self._tokenize(text, (0, len(text)))

    def _is_separate(self, node: Node, head: Node) -> bool:
        """Whether two entities name a finding each, and not one together as "enteric" and "tube" do."""
        parts = ([node], [head], [node, head])
        one, other, both = (sum(len(token.meaning.findings) for token in self._tokens(part)) for part in parts)
        return one > 0 and both > max(one, other)

    def _related(self, head: Node, nodes: Sequence[Node]) -> list[Node]:
        """An observation with its modifiers and its places. A related finding speaks for itself."""
        phrase = _phrase(head, nodes)
        places = _targets(phrase, Relation.LOCATED_AT) + _targets([head], Relation.MODIFY)
        related = phrase + [node for place in places for node in _phrase(place, nodes) if node.status is None]
        return [head, *(node for node in related if not self._is_separate(node, head))]

    def _mentions(self, related: Sequence[Node], status: Status) -> list[Mention]:
        """The findings that some entities name together. This also splits compound entities."""
        tokens = self._tokens(related)
        name_descriptors(segments := split_segments(tokens), self._lexicon)
        details = [token for token in tokens if not token.meaning.findings]
        return [
            Mention(token, token.meaning.findings, CERTAINTIES[status], segment, [segment], details)
            for segment in segments
            for token in segment.body
            if token.meaning.findings
        ]

    def _normalise(self, head: Node, nodes: Sequence[Node]) -> Iterator[Triple]:
        """Synonyms to concepts, and relations to those that the schema allows."""
        modified = [target for target in _targets([head], Relation.MODIFY) if target.status]
        if head.status is None or any(not self._is_separate(head, target) for target in modified):
            return
        related, phrase = self._related(head, nodes), _phrase(head, nodes)
        mentions, tokens = self._mentions(related, self._status(head.status, phrase)), self._tokens(related)
        if not mentions and head.status == Status.PRESENT and any(token.has(Cue.NORMAL) for token in tokens):
            yield from (
                Triple(name, Relation.STATUS, Status.NORMAL.value) for t in tokens for name in t.meaning.anatomy
            )
        suggested = (self._related(node, nodes) for node in _targets(phrase, Relation.SUGGESTIVE_OF))
        conclusions = [mention for own in suggested for mention in self._mentions(own, Status.UNCERTAIN)]
        for mention in mentions:
            for fact in facts_of(mention, conclusions, _text(related), self._lexicon):
                yield from fact.triples()

    def _status(self, status: Status, phrase: Sequence[Node]) -> Status:
        """The comparison step. "Unchanged" and its kin are no concepts, so they leave only the finding's status.

        The paper makes that status present. Here "no new effusion" stays denied, and a resolved finding is absent.
        """
        stated = self._tokens(node for node in phrase if node.status == Status.PRESENT)
        return Status.ABSENT if any(token.has(Cue.ABSENCE) for token in stated) else status


def _text(nodes: Iterable[Node]) -> str:
    return " ".join(node.text.lower() for node in sorted(set(nodes), key=lambda node: node.span))
