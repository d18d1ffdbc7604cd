"""The two papers' summaries of a reader study, and the readers' agreement."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from cxr_report.evaluation.reader_study.design import Design, Errors, ErrorType, Protocol, Vote
from cxr_report.evaluation.reader_study.store import Rating


def gwet_ac1(ratings: Iterable[Sequence[Hashable]], categories: Sequence[Hashable]) -> float | None:
    """Gwet's AC1 (Handbook of Inter-Rater Reliability, 2014), for any number of raters a subject.

    Args:
        ratings: For each subject, the categories that its raters chose.
        categories: Every category that a rater could have chosen.

    Returns:
        None where no subject has two ratings.
    """
    subjects = [Counter(chosen) for chosen in ratings if chosen]
    agreeing = [
        sum(count * (count - 1) for count in subject.values()) / (raters * (raters - 1))
        for subject in subjects
        if (raters := subject.total()) > 1
    ]
    if not agreeing:
        return None
    shares = [fmean(subject[category] / subject.total() for subject in subjects) for category in categories]
    chance = sum(share * (1 - share) for share in shares) / (len(categories) - 1)
    return (fmean(agreeing) - chance) / (1 - chance)


@dataclass(frozen=True)
class ErrorSummary:
    """Table 4 of Dalla Serra et al., over the `studies` for which some reader has read every system's draft.

    Attributes:
        errors: For each system, the errors of each type, "total" and "critical". A study's readers are averaged.
        relative_change: The same for each later system, against the first. None where the first has no such error.
        ac1: Agreement on whether a draft has each type of error, over the `shared_pairs` that two readers read.
    """

    studies: int
    errors: dict[str, dict[str, float]]
    relative_change: dict[str, dict[str, float | None]]
    ac1: float | None
    shared_pairs: int


@dataclass(frozen=True)
class Tally:
    """One system's studies, by the vote of most of their readers. With no majority a study is left out, as disputed."""

    better: int
    equal: int
    worse: int
    disputed: int
    at_least_as_good: float | None


@dataclass(frozen=True)
class PreferenceSummary:
    """The votes as Gundogdu et al. report them, and agreement over the `shared_pairs` that two readers read."""

    votes: dict[str, Tally]
    ac1: float | None
    shared_pairs: int


def summarise(design: Design, readings: Sequence[Rating]) -> ErrorSummary | PreferenceSummary:
    summary = _error_summary if design.protocol == Protocol.ERRORS else _preference_summary
    return summary(design.systems, readings)


def _error_summary(systems: Sequence[str], readings: Sequence[Rating]) -> ErrorSummary:
    pairs: dict[tuple[str, str], dict[str, Errors]] = defaultdict(dict)
    for reader, study_id, system, answer in readings:
        if isinstance(answer, Errors):
            pairs[study_id, system][reader] = answer
    shared = [by_reader.values() for by_reader in pairs.values() if len(by_reader) > 1]
    has_error = ([answer.counts.get(kind, 0) > 0 for answer in answers] for answers in shared for kind in ErrorType)

    errors = {system: dict.fromkeys(_table_column(Errors()), 0.0) for system in systems}
    studies = 0
    for study_id in sorted({study_id for study_id, _ in pairs}):
        # Systems are compared on the same studies by the same readers, or a half-read study would favour one.
        readers = set.intersection(*(set(pairs[study_id, system]) for system in systems))
        studies += bool(readers)
        for system in systems:
            for reader in readers:
                for row, count in _table_column(pairs[study_id, system][reader]).items():
                    errors[system][row] += count / len(readers)
    first = errors[systems[0]]
    change = {
        system: {row: (errors[system][row] - count) / count if count else None for row, count in first.items()}
        for system in systems[1:]
    }
    return ErrorSummary(studies, errors, change, gwet_ac1(has_error, (False, True)), len(shared))


def _table_column(answer: Errors) -> dict[str, int]:
    counts = {kind.value: answer.counts.get(kind, 0) for kind in ErrorType}
    return counts | {"total": sum(counts.values()), "critical": sum(answer.critical.values())}


def _preference_summary(systems: Sequence[str], readings: Sequence[Rating]) -> PreferenceSummary:
    pairs: dict[tuple[str, str], list[Vote]] = defaultdict(list)
    for _, study_id, system, answer in readings:
        if isinstance(answer, Vote):
            pairs[study_id, system].append(answer)
    shared = [votes for votes in pairs.values() if len(votes) > 1]
    tallies = {system: _tally(votes for (_, of), votes in pairs.items() if of == system) for system in systems}
    return PreferenceSummary(tallies, gwet_ac1(shared, tuple(Vote)), len(shared))


def _tally(studies: Iterable[list[Vote]]) -> Tally:
    outcomes = Counter(next((vote for vote in Vote if 2 * votes.count(vote) > len(votes)), None) for votes in studies)
    better, equal, worse = (outcomes[vote] for vote in Vote)
    decided = better + equal + worse
    return Tally(better, equal, worse, outcomes[None], (better + equal) / decided if decided else None)
