"""NIH ChestX-ray14: frontal films with labels and no reports."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.lexicon import NO_FINDING
from cxr_report.datasets_scripts.labels.boxes import NIH_PIXELS, box_in
from cxr_report.datasets_scripts.labels.columns import answer
from cxr_report.datasets_scripts.labels.names import is_known, label_named, listed_labels, listed_names, spelt
from cxr_report.datasets_scripts.source import NOT_IN_SPLIT_FILE, Source
from cxr_report.datasets_scripts.splits import BY_HASH, hashed_split, split_named
from cxr_report.datasets_scripts.study import PANEL, RSNA_NORMAL, RSNA_OPACITY, Study
from cxr_report.datasets_scripts.tables import read_rows
from cxr_report.imaging.dates import ADULT_AGE, years

DEVICES = Path(__file__).with_name("devices.csv")
"""Model-labelled from contact sheets, since NIH labels no devices. A blank is a film that could not be told.

A film that RSNA's radiologists call normal has no device, unless this file says otherwise.
"""
_RSNA_CLASSES = {spelt(name): name for name in ("Lung Opacity", "Normal", "No Lung Opacity / Not Normal")}

Rows = list[dict[str, str]]


class Nih(Source):
    """NIH's download from https://nihcc.app.box.com/v/ChestXray-NIHCC, with its image archives packed or not.

    Credit the NIH Clinical Center, and cite Wang et al., CVPR 2017. The labels were mined from reports and are noisy.
    Radiologists' labels outrank them, from these tables where they lie beside NIH's: `rsna.csv` (Shih et al., 2019),
    `adjudicated.csv` (Majkowska et al., 2020) and `test_labels.csv` (Nabulsi et al., 2021), which is a panel's reading
    of all 14 findings. Children's films are left out.

    Args:
        split_file: A table of `Image Index` and `split`. By default `splits.csv`, or else NIH's `test_list.txt` with a
            tenth of the other patients for validation, or else a hash of the patient.
    """

    name = "nih"

    def __init__(self, path: Path, split_file: Path | None = None) -> None:
        super().__init__(path, BY_HASH)
        self._entries = self._table("Data_Entry_2017*.csv")
        if not self._entries:
            raise InputError(f"{path} is not NIH's download: it has no Data_Entry_2017 table.")
        self._boxes, self._rsna = self._table("BBox_List_2017.csv"), self._table("rsna.csv")
        self._adjudicated, self._panel = self._table("adjudicated.csv"), self._table("test_labels.csv")
        self._devices = _by_film(DEVICES)
        archives = [*self.path.glob("images_*.tar.gz"), *self.path.glob("images/images_*.tar.gz")]
        self.find_images(self._entries, self.path, archives)

        self._splits: dict[str, str] | None = None
        self._test: set[str] = set()
        if split_file := split_file or next(self.path.glob("splits.csv"), None):
            listed = _by_film(split_file).items()
            self._splits = {film: split_named(rows[0].get("split", ""), split_file) for film, rows in listed}
            self.split_by = split_file.name
            self.left_out[NOT_IN_SPLIT_FILE] = len(self._entries.keys() - self._splits.keys())
        elif test_list := next(self.path.glob("test_list*.txt"), None):
            self._test = {Path(name).stem for name in test_list.read_text(encoding="utf-8-sig").split()}
            self.split_by = test_list.name

    def _table(self, pattern: str) -> dict[str, Rows]:
        return _by_film(max(found)) if (found := list(self.path.glob(pattern))) else {}

    def studies(self, split: str) -> Iterator[Study]:
        for film, (entry, *_) in sorted(self._entries.items()):
            patient = film.partition("_")[0]
            if self._split(film, patient) != split:
                continue
            if (age := years(entry.get("patientage", ""))) is not None and age < ADULT_AGE:
                self.left_out[f"under {ADULT_AGE}"] += 1
            elif film not in self.images:
                self.left_out["no image file"] += 1
            else:
                yield self._study(film, patient, entry)

    def _split(self, film: str, patient: str) -> str | None:
        if self._splits is not None:
            return self._splits.get(film)
        return "test" if film in self._test else hashed_split(patient, test=0 if self._test else 0.1)

    def _study(self, film: str, patient: str, entry: dict[str, str]) -> Study:
        mined = listed_names(entry.get("findinglabels", ""))
        if not (mined and all(map(is_known, mined))):
            raise InputError(f"{self.path}: the `Finding Labels` of {film} are missing, or are not NIH's.")
        rsna, adjudicated, panel, devices = (
            table.get(film, [{}])[0] for table in (self._rsna, self._adjudicated, self._panel, self._devices)
        )
        if rsna and spelt(rsna.get("class", "")) not in _RSNA_CLASSES:
            raise InputError(
                f"{self.path}: rsna.csv gives {film} no `class` among {', '.join(_RSNA_CLASSES.values())}."
            )
        codes = (*mined, f"RSNA/{_RSNA_CLASSES[spelt(rsna['class'])]}") if rsna else tuple(mined)

        seen = [
            name
            for name, cell in panel.items()
            if (is_known(name) or name == "abnormal") and answer(cell, name, f"test_labels.csv: {film}")
        ]
        if panel:
            codes += tuple(PANEL + name.title() for name in seen or ["normal"])

        labels = listed_labels((seen or [NO_FINDING]) if panel else mined)
        read = {
            label: present
            for name, cell in adjudicated.items()
            if (label := label_named(name)) and (present := answer(cell, name, f"adjudicated.csv: {film}")) is not None
        }
        if rsna:
            read["lung opacity"] = RSNA_OPACITY in codes
        labels = read | labels if panel else labels | read
        if any(labels[label] for label in read):
            labels[NO_FINDING] = False
        if devices.get("device") or RSNA_NORMAL in codes:
            labels["support devices"] = devices.get("device") == "1"

        if not all(is_known(row.get("findinglabel", "")) for row in self._boxes.get(film, ())):
            raise InputError(f"BBox_List_2017.csv gives a box of {film} no `Finding Label` that is NIH's.")
        marked = [(label_named(row.get("findinglabel", "")), row) for row in self._boxes.get(film, ())]
        marked += [("lung opacity", row) for row in self._rsna.get(film, ())]
        boxes = (box_in(row, label, NIH_PIXELS, film) for label, row in marked if label and labels.get(label))
        return Study(
            id=film,
            patient_id=patient,
            images=(str(self.images[film]),),
            views=("frontal",),
            codes=codes,
            columns={"projection": entry.get("viewposition", ""), "chest drain": devices.get("chestdrain", "")},
            labels=labels,
            boxes=tuple(filter(None, boxes)),
        )


def _by_film(table: Path) -> dict[str, Rows]:
    """The headers are `spelt`, since copies of NIH's tables write them in many ways."""
    rows = defaultdict(list)
    for cells in read_rows(table):
        row = {spelt(header): cell for header, cell in cells.items()}
        if not (name := row.get("imageindex") or row.get("imageid") or row.get("id")):
            raise InputError(f"{table} needs an `Image Index` in every row.")
        rows[Path(name).stem].append(row)
    return dict(rows)
