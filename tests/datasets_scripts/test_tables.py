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
from cxr_report.datasets_scripts.tables.studies import given_dates, stated_date

ROWS = [{"id": "007", "findings": "Clear; no effusion, no mass."}, {"id": "8", "findings": ""}]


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


def workbook(tmp_path, **sheets):
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "Old" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    return tmp_path / "t.xlsx"


def outline(path):
    """Each study's id with its findings, or with None if it is bad."""
    return [(study.id, getattr(study, "findings", None)) for study in scan_studies(path)]


def test_every_sheet_is_read_or_named(tmp_path, capsys):
    path = workbook(
        tmp_path,
        Notes=[["Chest reports"]],
        Jan=[["id", "findings"], ["J1", "Clear."]],
        Feb=[["Findings", "notes", "Acc #"], ["Effusion.", "", "F1"]],
        Old=[["id", "findings"], ["J1", "Stale."]],
    )
    assert outline(path) == [("J1", "Clear."), ("F1", "Effusion.")]
    told = capsys.readouterr().err
    assert "sheet Notes holds no studies" in told and "sheet Old is hidden" in told


def test_a_sheet_without_a_header_is_refused(tmp_path):
    with pytest.raises(InputError, match="sheet Feb may hold studies"):
        outline(workbook(tmp_path, Jan=[["id", "findings"], [1, "Clear."]], Feb=[[2, "Effusion."]]))


def test_ids_that_start_again_on_each_sheet_are_not_one_study(tmp_path):
    (bad,) = scan_studies(workbook(tmp_path, Jan=[["id", "image"], [1, "a.png"]], Feb=[["id", "image"], [1, "b.png"]]))
    assert "sheet Feb, row 2 has the same id but a different image" in bad.error


def test_ids_that_excel_has_rounded_are_not_one_study(tmp_path):
    rows = [["id", "image"], [1.23456789012345e17, "a.png"], [1.23456789012345e17, "b.png"]]
    assert outline(workbook(tmp_path, Jan=rows)) == [("row 2", None), ("row 3", None)]


@pytest.mark.parametrize(
    "header",
    [
        "AccessionNumber,PatientID,ReasonForExam,ReportText",
        "Acc #,Patient MRN,Clinical History,Report",
        "ACCESSION_NO,PAT_ID,CLINICAL_INFO,RPT_TEXT",
        "StudyInstanceUID,Medical Record Number,Indications,Result Text",
        "Acc. No.,NHS No,History,Radiology Report",
        '"(0008,0050) Accession Number","(0010,0020)",Reason,report_body',
        "anon_accession,mrn_hashed,indication_text,narrative",
    ],
)
def test_headers_as_a_ris_writes_them(tmp_path, header, capsys):
    path = table(tmp_path, f"Exported by,RIS\n{header},Ward\nA1,9,Cough,FINDINGS: Clear. IMPRESSION: Normal.,Roe\n")
    assert list(read_studies(path)) == [Study("A1", "9", (), (), "Cough", "Clear.", "Normal.", columns={"ward": "Roe"})]
    told = capsys.readouterr().err
    for name, ours in zip(next(csv.reader([header])), ("id", "patient_id", "indication", "report"), strict=True):
        assert f'"{name}" is {ours}' in told
    assert '"Ward"' in told and "Roe" not in told


@pytest.mark.parametrize(
    "header", ["Prior Accession", "SeriesInstanceUID", "Patient Age", "Finding Labels", "No Finding"]
)
def test_other_columns_keep_their_names(tmp_path, header):
    (study,) = read_studies(table(tmp_path, f"Path,Frontal/Lateral,{header}\na.png,Frontal,7\n"))
    assert study == Study("1", "", (str(tmp_path / "a.png"),), ("frontal",), columns={header.lower(): "7"})


def test_no_column_of_films_is_left_out(tmp_path):
    (study,) = read_studies(table(tmp_path, "id,Image Path,Lateral Image,image_3\n1,a.png,b.png,c.png\n"))
    assert [image[-5:] for image in study.images] == ["a.png", "b.png", "c.png"]
    assert study.views == ("", "lateral", "")


@pytest.mark.parametrize(
    ("header", "cell"),
    [("Finding", "No Finding."), ("Findings", "No Finding"), ("findings", "Mass|Nodule")]
    + [("findings", empty) for empty in ("NULL", "NA", "n/a", "nan", "\\N", "#N/A", "-")],
)
def test_a_label_or_a_null_does_not_hide_the_report(tmp_path, header, cell):
    path = table(tmp_path, f"id,{header},report\n1,{cell},FINDINGS: Large pneumothorax. IMPRESSION: Pneumothorax.\n")
    assert outline(path) == [("1", "Large pneumothorax.")]


@pytest.mark.parametrize(
    ("header", "one", "other"),
    [
        ("MRN", "1", "2"),
        ("Patient Name", "Roe", "Doe"),
        ("DOB", "19400102", "19500102"),
        ("Accession", "A1", "A2"),
        ("Study UID", "1.2", "1.3"),
        ("Exam Date", "2024-01-02 10:00", "2024-03-02 10:00"),
    ],
)
def test_rows_that_share_an_id_and_little_else_are_not_one_study(tmp_path, header, one, other):
    (bad,) = scan_studies(table(tmp_path, f"id,{header},image\n1,{one},a.png\n1,{other},b.png\n"))
    assert "same id but a different" in bad.error and "Roe" not in bad.error
    (study,) = read_studies(table(tmp_path, f"id,{header},image\n1,{one},a.png\n1,{one},b.png\n"))
    assert len(study.images) == 2


def test_the_accession_number_outranks_dicoms_study_id_and_a_placeholder_joins_nothing(tmp_path):
    rows = "Study ID,Accession Number,StudyUID,File\n1,A1,,a\n1,A2,,b\n,UNKNOWN,1.2,c\n,UNKNOWN,,d\n,UNKNOWN,,e\n"
    assert outline(table(tmp_path, rows)) == [("A1", ""), ("A2", ""), ("1.2", ""), ("row 5", None), ("row 6", None)]


@pytest.mark.parametrize(
    "broken",
    [
        "Heart is normal.\nLarge pneumothorax.,Pneumothorax",
        "Heart is normal.\nPneumothorax\n\nNo effusion, no mass.,Pneumothorax",
        'Query "mass."\nOther,Findings\nT12,L1,x\nNone seen.,Mass',
        "Heart is normal.\n,Pneumothorax",
        "Clear.,1. No effusion.\n2. Large pneumothorax.",
        "Clear.,No effusion.\nHowever, there is a large, left pneumothorax.",
        '"Heart is normal.,Normal',
        '"Heart" is normal.\nLarge pneumothorax.,Pneumothorax',
    ],
)
def test_a_broken_row_is_one_error_and_its_text_is_no_id(tmp_path, broken):
    path = table(tmp_path, f'id,findings,impression\n1,One.,x\n2,{broken}\n3,Three.,x\n4,Tip at 2",x\n')
    first, (bad_id, bad), *rest = outline(path)
    assert (first, rest) == (("1", "One."), [("3", "Three."), ("4", 'Tip at 2"')])
    assert bad is None and bad_id in ("2", "row 3")


def test_ids_may_be_words(tmp_path):
    text = 'id,x,report\nCT1,ct,"FINDINGS: One,\ntwo."\nChest Film,xr,FINDINGS: Clear.\nOld Film,xr,FINDINGS: Mass.'
    assert outline(table(tmp_path, text)) == [
        ("CT1", "One, two."),
        ("Chest Film", "Clear."),
        ("Old Film", "Mass."),
    ]


def test_a_broken_row_whose_id_is_not_first(tmp_path):
    path = table(tmp_path, "mrn,id,findings,impression\n7,A1,Normal heart.\nLarge mass.,Mass\n8,A2,Clear.,Normal\n")
    assert outline(path) == [("row 2", None), ("A2", "Clear.")]


def test_a_stray_quotation_mark_in_tsv_is_text(tmp_path):
    path = table(tmp_path, 'id\tfindings\tx\n1\t"Tram tracks.\ta\n2\tMass.\tb\n3\tTip at 2"\tc\n', "t.tsv")
    assert outline(path) == [("1", '"Tram tracks.'), ("2", "Mass."), ("3", 'Tip at 2"')]


def test_short_rows_joined_exports_and_a_footer(tmp_path):
    text = "id,findings,impression\n1,One.\n2,Two.\nfindings,id,mrn,impression\nThree.,3,9,x\n(3 rows affected)\n"
    assert outline(table(tmp_path, text)) == [("1", "One."), ("2", "Two."), ("3", "Three.")]


@pytest.mark.parametrize(
    ("cell", "day"),
    [("20240531", "2024-05-31"), ("2024/05/31 10:00", "2024-05-31"), ("01/02/2024 9:00", "01/02/2024"), ("Roe", "")],
)
def test_a_date_is_never_guessed(cell, day):
    assert stated_date({"birth date": "19400102", "studydate": cell}) == day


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
@given(st.lists(st.text('ab ,;\t|"\né', max_size=12), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_any_text_survives_any_separator(tmp_path_factory, texts, separator):
    path = tmp_path_factory.mktemp("table") / "t.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows([("id", "findings"), *enumerate(texts)])
    assert [row["findings"] for row in read_rows(path)] == [text.strip() for text in texts]


@pytest.mark.parametrize(
    "text",
    [
        "id,findings,impression\n1,One.,x\n2,No effusion, pneumothorax,\n",
        "id,findings,impression\n1,One.,x\n2,No effusion, but a large pneumothorax\n",
        "id;findings;\n1;One.;\n2;No effusion; pneumothorax\n",
    ],
)
def test_a_separator_in_text_does_not_cut_it_short(tmp_path, text):
    assert outline(table(tmp_path, text)) == [("1", "One."), ("2", None)]


def test_a_row_above_the_header_is_not_taken_for_a_title(tmp_path, capsys):
    path = table(tmp_path, "Exported,2024\nA1,Mass.\nAccession,findings,\nB1,Clear.,see note\nTotal,2.5\n")
    assert outline(path) == [("row 2", None), ("B1", "Clear.")]
    told = capsys.readouterr().err
    assert "title or footer, and not read: rows 1, 5" in told and "without a header, and not read: column 3" in told


def test_a_hidden_sheet_is_named_before_the_table_is_refused(tmp_path, capsys):
    path = workbook(tmp_path, Cover=[["ward", "beds"], ["A", 3]], Old=[["id", "image"], [1, "a.png"]])
    with pytest.raises(InputError, match="no column named image"):
        list(scan_studies(path, needs=["image"]))
    assert "sheet Old is hidden" in capsys.readouterr().err


def test_dates_are_found_under_any_header():
    dates = given_dates({"pt dob": "3/1/19", "completed dt": "", "dos": "42155"})
    assert dates == {"birth_date": "3/1/19", "study_date": "42155"}


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("Addendum", "Pneumothorax."),
        ("Addendum Text 1,Addendum Text 2", "N,Pneumothorax."),
        ("report", "FINDINGS: No pneumothorax. IMPRESSION: Normal. ADDENDUM: Pneumothorax."),
        ("report,addenda", "No pneumothorax. Normal. ADDENDUM: Pneumothorax.,Pneumothorax."),
    ],
)
def test_an_addendum_in_another_column_ends_the_findings(tmp_path, header, cell):
    (study,) = read_studies(table(tmp_path, f"id,findings,impression,{header}\n1,No pneumothorax.,Normal.,{cell}\n"))
    assert (study.findings, study.impression) == ("No pneumothorax. Pneumothorax.", "Normal.")


def test_films_joined_by_a_scanners_study_id_are_pointed_out(tmp_path, capsys):
    list(read_studies(table(tmp_path, "Study ID,MRN,image\n1,7,a.jpg\n1,7,b.jpg\n")))
    assert "joined" not in capsys.readouterr().err
    list(read_studies(table(tmp_path, "Study ID,image\n1,a.jpg\n1,b.jpg\n")))
    assert 'films were joined by an id of "1" under "Study ID"' in capsys.readouterr().err


def test_a_path_may_hold_a_semicolon(tmp_path):
    (study,) = read_studies(table(tmp_path, f"id,image\n1,{table(tmp_path, '', 'Doe; Jane.png').name}\n"))
    assert study.images == (str(tmp_path / "Doe; Jane.png"),)
