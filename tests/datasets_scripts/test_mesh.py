import json

import pytest

from cxr_report.clinical.labels import EIGHT_FINDINGS, labels_from, positive_labels
from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.datasets_scripts.openi.mesh import coded_triples


def test_a_tag_gives_its_finding_side_and_size():
    assert set(coded_triples(["Pleural Effusion/left/small"])) == {
        ("pleural effusion", "STATUS", "present"),
        ("pleural effusion", "LOCATED_AT", "left"),
        ("small", "MODIFY", "pleural effusion"),
    }


@pytest.mark.parametrize("codes", [[], ["No Indexing"]])
def test_an_uncoded_study_is_not_a_normal_one(codes):
    assert coded_triples(codes) is None
    assert coded_triples(["normal"]) == ()


def test_the_eight_findings_are_the_reference_groups(shared_data):
    for group, tags in json.loads((shared_data / "openi" / "mesh_groups.json").read_text()).items():
        for tag in tags:
            triples = coded_triples([tag])
            assert all(map(default_lexicon().fits, triples))
            assert positive_labels(labels_from(triples)) & set(EIGHT_FINDINGS) == {group}
