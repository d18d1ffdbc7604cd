from dataclasses import replace

import pytest

from cxr_report.clinical.errors import InputError
from cxr_report.datasets_scripts.splits import read_split_file, split_by_patient, study_fingerprint
from cxr_report.datasets_scripts.study import Study


def test_patients_are_shared_out_whole_and_stay_put():
    studies = [Study(str(n), patient_id=f"p{n // 3}") for n in range(6000)]
    splits = split_by_patient(studies, validation=0.2)
    assert [len(split) / 6000 for split in splits.values()] == pytest.approx([0.7, 0.2, 0.1], abs=0.03)
    assert sum(len({study.patient_id for study in split}) for split in splits.values()) == 2000
    fewer = split_by_patient(studies[:300], validation=0.2)["test"]
    assert fewer == splits["test"][: len(fewer)]
    assert fewer != split_by_patient(studies[:300], validation=0.2, seed=1)["test"]


def test_a_fingerprint_knows_a_study_again_and_tells_others_apart():
    study = Study("1", patient_id="1", findings="The lungs are clear.", impression="Normal.")
    exported = Study("1", findings="the lungs\n are clear .", impression="NORMAL", images=("a.png",), views=("",))
    assert study_fingerprint(exported) == study_fingerprint(study)
    changes = [{}, {"id": "2"}, {"findings": "Effusion."}, {"patient_id": "ann"}, {"indication": "Cough"}]
    assert len({study_fingerprint(replace(study, **change)) for change in changes}) == len(changes)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("splits.csv", "study_id,split\nA,train\nA,test\n", "study A in two splits"),
        ("splits.csv", "study_id,fold\nA,1\n", "needs `study_id` and `split`"),
        ("annotation.json", "[1]", "not R2Gen's"),
    ],
)
def test_a_bad_split_file_is_refused(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=cause):
        read_split_file(tmp_path / name)
