"""New probabilities and thresholds for any classifier. Nothing is trained, so cross-validation can score them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.model_selection import GroupKFold
from tqdm import tqdm

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.lexicon import NO_FINDING
from cxr_report.datasets_scripts.labels.known import known_labels
from cxr_report.datasets_scripts.own_table import stated_splits
from cxr_report.datasets_scripts.splits import patient_of
from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.html_report import render_page
from cxr_report.evaluation.intervals import Bootstrap
from cxr_report.evaluation.operating_points import Outcomes, operating_grids
from cxr_report.evaluation.provenance import record_studies
from cxr_report.imaging.read import read_film
from cxr_report.modeling.classifier.calibration import Calibration, LabelCalibration, Reading, Scores
from cxr_report.pipelines.adapters.info import CROSS_VALIDATION, AdapterInfo, OtherClassifier
from cxr_report.pipelines.adapters.merging import fingerprint
from cxr_report.pipelines.classifiers import Classifier, load_classifier, scores_of
from cxr_report.pipelines.evidence import deniable_labels
from cxr_report.training.adapters.adapt import Adaptation, AdaptSettings, compare, note_seen, score_grid, usable_studies
from cxr_report.training.adapters.triples import ClassifierMethod, label_table
from cxr_report.training.classifier.calibrate import MIN_CASES, fit_calibration
from cxr_report.training.loop import make_accelerator
from cxr_report.training.stages.classifier import scored

FOLDS = 5
PAGE = "calibration.html"


def make_calibration(
    method: ClassifierMethod,
    studies: Sequence[Study],
    folder: Path,
    settings: AdaptSettings,
    where: dict[str, list[str]],
) -> Adaptation:
    """Write an adapter with no weights into `folder`, with a page of its figures and curves."""
    splits = stated_splits(studies, "The table")
    fitted_on = [study for study in studies if splits.get(patient_of(study)) != "test"]
    if len(fitted_on) < len(studies):
        method.notes.append(f"The {len(studies) - len(fitted_on)} studies of the table's test split were left alone.")
    studies = usable_studies(method, fitted_on)
    device = make_accelerator().device
    info = AdapterInfo(stage=method.stage, base="", where=where, studies={CROSS_VALIDATION: len(studies)})
    given = None if settings.classifier is None else load_classifier(settings.classifier, device)
    if given is None or given.model:  # One of this package's, which has a calibration to begin from.
        model = (given and given.model) or method.part.model.to(device)
        info.base, info.base_name = fingerprint(model), (given or method.base).name
        note_seen(method, studies)
        labels, method.base_calibration = model.config.labels, Calibration.from_dict(model.config.calibration)
        predictions = scored(model, studies)
    else:
        info.classifier, predictions = _predicted(given, studies, method.notes)
        labels = info.classifier.labels
        method.base_calibration = Calibration(dict.fromkeys(labels, LabelCalibration()))

    calibration = method.calibrate(labels, studies, predictions, settings.sensitivity)
    if calibration == method.base_calibration or not calibration.assessed:
        raise InputError(
            f"These studies have too few cases, or show that the classifier detects none. It takes {MIN_CASES} cases "
            "or more of what it detects. Check the labels, add studies, or train with `adapt classifier`."
        )
    patients = list(map(patient_of, studies))
    read: dict[int, Reading] = {}
    for rest, fold in GroupKFold(FOLDS, shuffle=True, random_state=settings.seed).split(patients, groups=patients):
        others = [studies[row] for row in rest], [predictions[row] for row in rest]
        without = fit_calibration(labels, *others, method.base_calibration, settings.sensitivity)
        read |= {row: without.read(labels, predictions[row]) for row in fold}
    readings = {
        "before": [method.base_calibration.read(labels, scores) for scores in predictions],
        "after": [read[row] for row in range(len(studies))],
    }
    before, after = (method.scored(labels, studies, each) for each in readings.values())
    bootstrap = Bootstrap(seed=settings.seed, patients=patients)
    info.calibration, info.scores, info.notes = calibration.to_dict(), compare(before, after, bootstrap), method.notes
    info.write(folder)
    record_studies(folder, studies, ())

    known, ranks = list(map(known_labels, studies)), np.stack([scores.labels for scores in predictions])
    findings = [
        Outcomes(
            label,
            label_table(known, [label])[:, 0],
            ranks[:, labels.index(label)],
            {name: label_table([r.observations for r in own], [label])[:, 0] for name, own in readings.items()},
            _flagged(label, calibration, readings["after"]),
        )
        for label in sorted((method.base_calibration.assessed | calibration.assessed).keys() - {NO_FINDING})
    ]
    grids = operating_grids(findings, MIN_CASES, bootstrap)
    page = render_page(
        "operating_points.html",
        name=info.classifier.name if info.classifier else info.base_name,
        info=info,
        grids=[score_grid(info), *grids],
        findings=[finding for finding in findings if not finding.lacks(MIN_CASES)],
    )
    (folder / PAGE).write_text(page, encoding="utf-8")
    return Adaptation(info, [], grids)


def _predicted(
    classifier: Classifier, studies: Sequence[Study], notes: list[str]
) -> tuple[OtherClassifier, list[Scores]]:
    """Another classifier's scores of each study, from all its frontal films, as a draft takes them."""
    films = [
        [classifier(read_film(path)) for path, view in zip(study.images, study.views, strict=True) if view == "frontal"]
        for study in tqdm(studies, desc=classifier.name, leave=False, disable=None)
    ]
    labels, unmapped = map(list, films[0][0])
    if unmapped:
        notes.append(f"These labels have no place in the lexicon, and are not calibrated: {', '.join(unmapped)}.")
    fitted_to = OtherClassifier(name=classifier.name, fingerprint=classifier.fingerprint, labels=labels)
    return fitted_to, [scores_of(own, labels, classifier.name) for own in films]


def _flagged(label: str, calibration: Calibration, readings: Sequence[Reading]) -> dict[str, np.ndarray]:
    if (shown := calibration.assessed.get(label)) is None:
        return {}
    flagged = {f"stated from {shown.threshold:.3f}": np.array([label in reading.stated for reading in readings])}
    if shown.denial and label in deniable_labels():
        undenied = [label not in reading.denied for reading in readings]
        flagged[f"denied below {min(shown.denial, shown.threshold):.3f}"] = np.array(undenied)
    return flagged
