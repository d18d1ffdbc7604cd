import pytest

from cxr_report.clinical.saving import whole


def fill(path, as_folder, text):
    if as_folder:
        path.mkdir()
    (path / text if as_folder else path).write_text(text)


def content(path):
    return [file.name for file in path.iterdir()] if path.is_dir() else [path.read_text()]


@pytest.mark.parametrize("as_folder", [False, True])
def test_the_target_is_replaced_whole_or_left_alone(tmp_path, as_folder):
    fill(target := tmp_path / "target", as_folder, "old")
    with pytest.raises(KeyboardInterrupt), whole(target) as new:
        fill(new, as_folder, "half")
        raise KeyboardInterrupt
    assert content(target) == ["old"]
    with whole(target) as new:
        fill(new, as_folder, "new")
    assert content(target) == ["new"]
    assert content(tmp_path) == ["target"]
