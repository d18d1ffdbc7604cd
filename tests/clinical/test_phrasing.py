import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cxr_report import annotate
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.facts import DOUBTS, Certainty, Change, Fact, completed
from cxr_report.clinical.given import facts_from, parse_triples
from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.clinical.phrasing import Phrasing, load_style
from cxr_report.clinical.schema import SIDES, Relation, Status, Triple
from cxr_report.clinical.writing import write_findings, write_impression

LEXICON = default_lexicon()
EFFUSION = "pleural effusion"
# The places of the lungs. The middle lobe and the lingula imply a side, which the sentence would add.
PLACES = ["upper lobe", "lower lobe", "apex", "upper zone", "mid zone", "base", "retrocardiac"]
both_styles = pytest.mark.parametrize("style", ["prose", "structured"])


def fitting(subject, relation, attributes):
    return [triple for name in attributes if LEXICON.fits(triple := Triple.about(subject, relation, str(name)))]


def text_of(lines):
    return " ".join(line.text for line in lines)


@pytest.mark.parametrize(
    ("rows", "sentence"),
    [
        ([[EFFUSION, "LOCATED_AT", "left"], ["small", "MODIFY", EFFUSION]], "There is a small left pleural effusion."),
        ([[EFFUSION, "LOCATED_AT", "bilateral"]], "There are bilateral pleural effusions."),
        ([[EFFUSION, "STATUS", "absent"]], "There is no pleural effusion."),
        ([["edema", "STATUS", "uncertain"]], "There is possible pulmonary edema."),
        (
            [["moderate", "MODIFY", "cardiomegaly"], ["mild", "MODIFY", "cardiomegaly"]],
            "There is mild to moderate cardiomegaly.",
        ),
        (
            [["atelectasis", "LOCATED_AT", "bilateral"], ["atelectasis", "LOCATED_AT", "base"]],
            "There is atelectasis at both lung bases.",
        ),
        (
            [
                ["opacity", "LOCATED_AT", "lower lobe"],
                ["opacity", "LOCATED_AT", "right"],
                ["opacity", "SUGGESTIVE_OF", "pneumonia"],
            ],
            "There is an opacity in the right lower lobe, possibly pneumonia.",
        ),
        (
            [["pneumonia", "LOCATED_AT", place] for place in ("left", "upper lobe", "lower lobe")],
            "There is pneumonia in the left upper lobe and in the left lower lobe.",
        ),
        (
            [["opacity", "SUGGESTIVE_OF", name] for name in ("atelectasis", "pneumonia")],
            "There is an opacity, possibly atelectasis or pneumonia.",
        ),
        ([["lungs", "STATUS", "normal"]], "The lungs are clear."),
    ],
)
def test_plain_sentences(rows, sentence):
    assert text_of(Phrasing().sentences(facts_from(parse_triples(rows)))) == sentence


@pytest.mark.parametrize(
    ("findings", "item"),
    [
        ("The mediastinum is shifted to the left.", "Mediastinal shift to the left."),
        ("There are effusions, right greater than left.", "Effusions, right greater than left."),
        ("There is a left effusion. There is a right effusion.", "Bilateral effusions."),
        ("There is a new 8 mm nodule in the left upper lobe.", "New 8 mm left upper lobe nodule."),
        ("The chest tube has been removed.", "Chest tube removed."),
    ],
)
def test_an_item_keeps_the_details(findings, item):
    assert text_of(Phrasing().items(annotate(findings).facts)) == item


@both_styles
def test_every_status_of_every_concept_reads_back(style):
    phrasing = Phrasing(load_style(style))

    def read_back(triple):
        # A headed style's "Clear." needs its heading.
        paragraphs = write_findings("", facts_from([triple]), phrasing)
        return annotate("\n".join(text_of(lines) for lines in paragraphs if any(line.facts for line in lines))).triples

    specific = [name for name, entry in LEXICON.findings.items() if not entry.general]
    stated = [t for name in [*specific, *LEXICON.anatomy] for t in fitting(name, Relation.STATUS, Status)]
    assert [triple for triple in stated if read_back(triple) != (triple,)] == []


@st.composite
def descriptions(draw):
    """One finding with any details that the schema allows, and what it suggests."""
    name = draw(
        st.sampled_from([name for name, entry in LEXICON.findings.items() if not (entry.only_denied or entry.general)])
    )

    def some(relation, attributes, most):
        options = [triple.attribute for triple in fitting(name, relation, attributes)]
        return tuple(draw(st.lists(st.sampled_from(options), max_size=most, unique=True))) if options else ()

    certainty = draw(st.sampled_from([Certainty.PRESENT, *DOUBTS.values()]))
    places = some(Relation.LOCATED_AT, SIDES, 1) + some(Relation.LOCATED_AT, PLACES, 3)
    places = () if LEXICON.findings[name].toward else places
    suggests = some(Relation.SUGGESTIVE_OF, sorted(LEXICON.supports(name)), 2)
    fact = Fact(name, certainty, places, some(Relation.MODIFY, LEXICON.modifiers, 3), suggests=suggests)
    doubt = draw(st.sampled_from(list(DOUBTS.values())))
    return completed([fact, *(Fact(conclusion, doubt) for conclusion in suggests)])


@st.composite
def everyday_facts(draw):
    """A common finding with the details that triples lack."""
    name = draw(st.sampled_from([EFFUSION, "pneumothorax", "nodule", "mass", "consolidation", "lung opacity"]))
    side = draw(st.sampled_from([None, *SIDES]))
    fact = Fact(
        name,
        draw(st.sampled_from([Certainty.PRESENT, *DOUBTS.values()])),
        locations=(*filter(None, [side]), *draw(st.sampled_from([(), ("apex",), ("base",)]))),
        modifiers=draw(st.sampled_from([(), ("small",), ("large",), ("small", "moderate")])),
        greater=draw(st.sampled_from([None, "left", "right"])) if side == "bilateral" else None,
        measurements=draw(st.sampled_from([(), (4,), (8.5,), (25, 18)])),
        change=draw(st.sampled_from([None, Change.NEW, Change.LARGER, Change.SMALLER, Change.STABLE])),
    )
    return completed([fact])


def meaning(facts):
    return [(f.name, f.certainty, {*f.triples()}, f.greater, f.measurements, f.change, f.understood) for f in facts]


@both_styles
@settings(derandomize=True, deadline=None, max_examples=150)
@given(facts=descriptions())
def test_any_description_reads_back(style, facts):
    text = text_of(Phrasing(load_style(style)).sentences(facts))
    assert meaning(annotate(text).facts) == meaning(facts), text


@both_styles
@pytest.mark.parametrize("form", ["sentences", "items"])
@settings(derandomize=True, deadline=None, max_examples=100)
@given(facts=everyday_facts())
def test_doubt_size_and_change_read_back(style, form, facts):
    text = text_of(getattr(Phrasing(load_style(style)), form)(facts))
    assert meaning(annotate(text).facts) == meaning(facts), text


HOUSE = """
terms: {pleural effusion: a pleural fluid collection}
sentences:
  present: We see $finding.
impression:
  advice: {nodule: Chest CT is recommended.}
"""


def test_a_style_takes_what_it_leaves_out_from_the_built_in_one(tmp_path):
    (tmp_path / "house.yaml").write_text(HOUSE)
    phrasing = Phrasing(load_style(tmp_path / "house.yaml"))
    facts = annotate("Left effusion. No pneumothorax.").facts
    assert text_of(phrasing.sentences(facts)) == "We see a left pleural fluid collection. There is no pneumothorax."
    (item,) = write_impression("", annotate("Left upper lobe nodule.").facts, phrasing)
    assert text_of(item) == "Left upper lobe nodule. Chest CT is recommended."
    assert phrasing.style.impression.normal == load_style().impression.normal
    assert load_style().terms == {}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("format_version: 9", "format version 9"),
        ("sentenses: {}", "sentenses"),
        ("sentences: {present: There it is.}", r"sentences > present: a sentence needs \$finding"),
        ("sentences: {present: $finding on the $side.}", "sentences > present"),
        ("sentences: plain", "sentences"),
        ("terms: {unicorn: a horse}", "terms names 'unicorn'"),
        ("normal: {nodule: Fine.}", "normal names 'nodule'"),
        ("impression: {advice: {unicorn: Call a vet.}}", "advice names 'unicorn'"),
        ("impression: {numbered: perhaps}", "impression > numbered"),
        ("doubts: {certain: sure}", "doubts > certain"),
        ("parts: [{systems: [gills]}]", "parts names 'gills'"),
        ("terms: [", "not valid YAML"),
        ("", "no sections"),
    ],
)
def test_a_faulty_style_is_refused_in_one_line(tmp_path, content, cause):
    (tmp_path / "house.yaml").write_text(content)
    with pytest.raises(InputError, match=cause) as refusal:
        load_style(tmp_path / "house.yaml")
    assert "house.yaml" in str(refusal.value) and "\n" not in str(refusal.value)


def test_a_missing_style_is_named(tmp_path):
    with pytest.raises(InputError, match=r"missing\.yaml: No such file"):
        load_style(tmp_path / "missing.yaml")
