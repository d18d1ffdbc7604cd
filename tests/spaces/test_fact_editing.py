import pytest

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.schema import Status
from cxr_report.spaces.fact_editing import fact_lines, read_fact_lines, with_finding

LINES = "pleural effusion STATUS present\npleural effusion LOCATED_AT left\nsmall MODIFY pleural effusion"


def test_facts_are_read_as_people_type_them():
    typed = "Effusion | status | Present\r\n\n  pleural effusion located at left.\nsmall, MODIFY, effusion\n"
    assert fact_lines(read_fact_lines(typed)) == LINES == fact_lines(read_fact_lines(LINES))


def test_a_line_with_no_relation_is_named():
    with pytest.raises(InputError, match="Fact 2 needs one of STATUS"):
        read_fact_lines("heart STATUS normal\nbig heart")


def test_setting_a_finding_replaces_all_that_was_said_of_it():
    triples = read_fact_lines(f"{LINES}\nheart STATUS normal")
    assert fact_lines(with_finding(triples, "pleural effusion", Status.UNCERTAIN, "right", "")).splitlines() == [
        "pleural effusion STATUS uncertain",
        "pleural effusion LOCATED_AT right",
        "heart STATUS normal",
    ]


def test_an_absent_finding_has_no_side_and_nothing_suggests_it():
    triples = read_fact_lines("lung opacity STATUS present\nlung opacity SUGGESTIVE_OF pneumonia")
    denied = with_finding(triples, "pneumonia", Status.ABSENT, "left", "small")
    assert fact_lines(denied) == "pneumonia STATUS absent\nlung opacity STATUS present"
