import csv
import json

import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from cxr_report.clinical.errors import InputError
from cxr_report.datasets_scripts.study import Study
from cxr_report.datasets_scripts.tables import BadStudy, read_rows, read_studies, scan_studies

ROWS = [{"id": "007", "findings": "Clear; no effusion, no mass."}, {"id": "8", "findings": "NA"}]


def table(tmp_path, text, name="t.csv"):
    (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return tmp_path / name


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.csv", 'id,findings\n007,"Clear; no effusion, no mass."\n8,NA'),
        ("t.CSV", '\ufeffsep=;\r\n ID ;Findings;\r\n007;"Clear; no effusion, no mass.";\r\n;;\r\n8;NA;\r\n'),
        ("t.csv", 'Export, May\n\nid, findings\n="007", "Clear; no effusion, no mass."\nid,findings\n8,NA\n'),
        ("t.tsv", "id\tfindings\n007\tClear; no effusion, no mass.\n8\tNA\n"),
        ("t.jsonl", json.dumps(ROWS[0]) + '\n\n{"ID": 8.0, "findings": "NA"}\n'),
    ],
)
def test_text_tables(tmp_path, name, text):
    assert list(read_rows(table(tmp_path, text, name))) == ROWS


def test_parquet(tmp_path):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(ROWS), tmp_path / "t.parquet")
    assert list(read_rows(tmp_path / "t.parquet")) == ROWS


def test_workbook_with_notes_a_title_and_formatted_ids(tmp_path):
    book = Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in [["Chest studies"], [], [None, "ID", "Findings"], [None, 7, ROWS[0]["findings"]], [], [None, 8.0, "NA"]]:
        sheet.append(row)
    sheet["B4"].number_format = "000"
    book.save(tmp_path / "t.xlsx")
    assert list(read_rows(tmp_path / "t.xlsx")) == ROWS

    book.copy_worksheet(sheet)
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="2 sheets"):
        list(read_rows(tmp_path / "t.xlsx"))


def test_rows_with_one_id_are_one_study(tmp_path):
    path = table(
        tmp_path,
        "id,Patient ID,image,view,Clinical History,report,Modality\n"
        "2,p,films\\a.png,PA,Cough,FINDINGS: Clear. IMPRESSION: Normal.,CR\n"
        "1,,b.png; /c.png,,,,\n"
        "2,,d.png,Lateral,,,\n",
    )
    first, second = read_studies(path)
    images = (str(tmp_path / "films/a.png"), str(tmp_path / "d.png"))
    texts = ("Cough", "Clear.", "Normal.")
    assert first == Study("2", "p", images, ("frontal", "lateral"), *texts, columns={"modality": "CR"})
    assert second.images == (str(tmp_path / "b.png"), "/c.png")


def test_a_list_of_images_and_no_id(tmp_path):
    (study,) = read_studies(table(tmp_path, '{"images": ["a.png", "b.png"]}', "t.jsonl"))
    assert (study.id, study.images) == ("1", (str(tmp_path / "a.png"), str(tmp_path / "b.png")))


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("2,FINDINGS: Clear, mostly", "more cells"),
        (",FINDINGS: Clear.", "no id"),
        ("1.23E+15,FINDINGS: Clear.", "scientific notation"),
        ('2,"FINDINGS" Clear', "quotation"),
        ("2,Kein Erguss.", "English"),
        ("2,FINDINGS: Clear.\n2,FINDINGS: Mass.", "different report"),
    ],
)
def test_a_bad_row_does_not_stop_the_others(tmp_path, rows, cause):
    path = table(tmp_path, f"id,report\n1,FINDINGS: One.\n{rows}\n3,FINDINGS: Three.\n")
    first, bad, last = scan_studies(path)
    assert (first.findings, last.findings) == ("One.", "Three.")
    assert isinstance(bad, BadStudy) and "t.csv, row 3" in bad.error and cause in bad.error
    with pytest.raises(InputError, match=cause):
        list(read_studies(path))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", b"", "no rows"),
        ("t.csv", "id,findings\n1,café".encode("cp1252"), "UTF-8"),
        ("t.csv", b"id,findings,Findings\n1,a,b", "two columns"),
        ("t.csv", b"id,notes\n1,a", "no column named findings"),
        ("t.xlsx", b"id,findings", "damaged"),
        ("t.parquet", b"PAR1", "damaged"),
        ("t.xls", b"x", "Save it as"),
    ],
)
def test_an_unreadable_table_is_named(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        list(scan_studies(table(tmp_path, content, name), needs=["findings"]))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.text('ab ,;\t|"\n0é', max_size=12), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_any_text_survives_any_separator(tmp_path_factory, texts, separator):
    path = tmp_path_factory.mktemp("table") / "t.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows([("id", "findings"), *enumerate(texts)])
    assert [row["findings"] for row in read_rows(path)] == [text.strip() for text in texts]
