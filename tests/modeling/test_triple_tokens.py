import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cxr_report.clinical.schema import Relation, Triple
from cxr_report.modeling.report.processing import report_words
from cxr_report.modeling.tokenization.triple_tokens import parse, spell
from cxr_report.modeling.tokenization.typesetting import typed

findings = st.sampled_from(["pleural effusion", "lung opacity", "edema"])
triples = st.dictionaries(findings, st.sampled_from(["present", "absent", "uncertain"])).map(
    lambda stated: [Triple(name, Relation.STATUS, status) for name, status in stated.items()]
)
attributes = st.lists(
    st.builds(
        Triple.about,
        findings,
        st.sampled_from([Relation.LOCATED_AT, Relation.MODIFY, Relation.SUGGESTIVE_OF]),
        st.sampled_from(["left", "lower lobe", "small"]),
    )
)
spellings = st.sampled_from(["words", "compact"])


@settings(derandomize=True)
@given(triples, attributes, spellings)
def test_triples_survive_their_spelling(stated, described, spelling):
    assert set(parse(spell(stated + described, spelling), spelling)) == {*stated, *described}


@settings(derandomize=True)
@given(
    st.lists(st.sampled_from(["[SEP]", "[UNK]", "STATUS", "edema", "<|MODIFY|small>", "<edema||>", "<a|b|c>"])),
    spellings,
)
def test_any_tokens_parse_to_whole_triples(tokens, spelling):
    assert all(head and tail and isinstance(relation, Relation) for head, relation, tail in parse(tokens, spelling))


@pytest.mark.parametrize(
    "text", ["A 1.5 cm nodule, right-sided. No COPD.", "Atelectasis/scarring (mild). Lungs: clear.", ""]
)
def test_text_is_typed_as_it_was_written(text):
    assert typed(report_words(text)) == text
