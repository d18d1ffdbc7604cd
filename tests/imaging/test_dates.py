from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cxr_report import InputError
from cxr_report.imaging.dates import check_adult, possible_dates

FORMS = ("%Y%m%d", "%Y-%m-%d 10:15", "%Y.%m.%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%y", "%d-%b-%y", "%B %d, %Y")


@settings(derandomize=True, deadline=None)
@given(st.dates(date(1950, 1, 1), date(2024, 12, 31)), st.sampled_from(FORMS))
def test_a_date_is_among_its_readings(day, form):
    days = possible_dates(day.strftime(form))
    assert day in days and len(days) <= (2 if form[:5] in ("%d/%m", "%m/%d", "%d.%m") else 1)


@settings(derandomize=True, deadline=None)
@given(st.text("0123456789/-.: <+eTMFymarin|", max_size=14), st.sampled_from(["age", "dob"]))
def test_any_cell_passes_or_is_refused(cell, header):
    try:
        check_adult({header: cell})
    except InputError as error:
        assert "adults only" in str(error)


@pytest.mark.parametrize(
    "row",
    [
        *({"Age": age} for age in ("<1", "5F", "F/5", "15 y 11 m", "18M", "10-19", "under 18", "7,5", "40|4", 3.0)),
        {"Age/Sex": "12/M"},
        {"age_in_days": 900},
        *({"DOB": born, "study_date": "5/31/24"} for born in ("3/1/19", "01-Mar-19", "43525", "2008", "06/01/2008")),
        *({"DOB": "2008-03-01", "study_date": day} for day in ("42155", "31-May-15", 20150531.0)),
    ],
)
def test_what_may_be_a_child_is_refused(row):
    with pytest.raises(InputError, match="is a child"):
        check_adult(row)


@pytest.mark.parametrize(
    "row",
    [
        *({"Age": age} for age in ("newborn", "25/1/19", "43525", "-1")),
        *({"DOB": born} for born in ("Roe", "3 May", "13/13/2019")),
        {"DOB": "1990-01-01", "study_date": "Roe"},
    ],
)
def test_a_cell_that_cannot_be_read_is_named_and_not_quoted(row):
    with pytest.raises(InputError, match=f'^The cell under "{list(row)[-1]}" cannot be read as an? (age|date), and'):
        check_adult(row)


@pytest.mark.parametrize(
    "row",
    [
        *({"Age": age} for age in ("016Y", "45 F", "45/M", "90+", ">89", "20-29", "45 y.o.", "-", None, float("nan"))),
        {"Age/Sex": "45M", "agent": "x", "image": 1},
        {"DOB": "3/1/50", "study_date": ""},
        {"DOB": "2008-05-31", "study_date": "2024/05/31"},
        {"study_date": "Roe"},
    ],
)
def test_adults_pass(row):
    check_adult(row)
