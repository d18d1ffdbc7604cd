"""One reader's screens in each protocol. The server keeps the key to the blinding: no system or study id is sent."""

from collections.abc import Mapping
from string import ascii_uppercase

from pydantic import ValidationError

from cxr_report.clinical.errors import InputError
from cxr_report.evaluation.reader_study.design import CAN_BE_CRITICAL, Errors, ErrorType, Lineup
from cxr_report.evaluation.reader_study.store import ReaderStudy
from cxr_report.spaces.common.panels import macros

HTML = macros("review/panels.html")
MEANINGS = {
    ErrorType.HALLUCINATION: "Not in the original",
    ErrorType.OMISSION: "Missing from the draft",
    ErrorType.ATTRIBUTE: "Wrong side, size or severity",
    ErrorType.IMPRESSION: "Wrong conclusion",
    ErrorType.GRAMMAR: "Broken or repeated wording",
}
RANKS_OF_TWO = {"A is better": [1, 2], "They are equal": [1, 1], "B is better": [2, 1]}


class ErrorForms:
    instruction = "Take the original as correct and count the draft's errors. A critical one would change the care."
    noun = "Pair"

    def __init__(self, study: ReaderStudy, reader: str) -> None:
        self.study, self.reader = study, reader
        self.screens = study.design.pairs(reader)

    def answered(self) -> list[bool]:
        return [answer is not None for _, answer in self.study.progress(self.reader)]

    def html(self, position: int) -> str:
        pair, answer = self.study.progress(self.reader)[position]
        errors = answer if isinstance(answer, Errors) else Errors()
        faultless = answer is not None and not any(errors.counts.values())
        draft = pair.case.drafts[pair.system]
        return HTML.errors(pair.case.original, draft, MEANINGS, CAN_BE_CRITICAL, errors, faultless)

    def save(self, position: int, fields: Mapping[str, str]) -> None:
        counts = {kind: fields.get(kind) or 0 for kind in ErrorType}
        critical = {kind: fields.get(f"critical {kind}") or 0 for kind in CAN_BE_CRITICAL}
        try:
            errors = Errors.model_validate({"counts": counts, "critical": critical})
        except ValidationError:
            raise InputError("Use whole numbers from 0, and count each critical error as an error too.") from None
        # An untouched form is refused, so that a double click cannot pass the next draft as faultless.
        if ("faultless" in fields) == any(errors.counts.values()):
            raise InputError("Either count some errors or tick that the draft has none.")
        self.study.save(self.reader, self.screens[position], errors)


class PreferenceForms:
    instruction = "One of these impressions is the original. Which is the better conclusion from the findings?"
    noun = "Study"

    def __init__(self, study: ReaderStudy, reader: str) -> None:
        self.study, self.reader = study, reader
        self.screens = study.design.lineups(reader)

    def answered(self) -> list[bool]:
        left = {pair.case.id for pair, answer in self.study.progress(self.reader) if answer is None}
        return [lineup.case.id not in left for lineup in self.screens]

    def html(self, position: int) -> str:
        lineup = self.screens[position]
        texts = dict(zip(ascii_uppercase, lineup.texts, strict=False))
        if len(texts) == 2:
            return HTML.choice(texts, RANKS_OF_TWO, self._choice(lineup))
        return HTML.ranking(texts, self.study.ranks(self.reader, lineup))

    def save(self, position: int, fields: Mapping[str, str]) -> None:
        lineup = self.screens[position]
        if len(lineup.texts) == 2:
            if (ranks := RANKS_OF_TWO.get(fields.get("choice", ""))) is None:
                raise InputError("Choose one of the three.")
        else:
            offered = {str(rank): rank for rank in range(1, len(lineup.texts) + 1)}
            ranks = [offered.get(fields.get(letter, ""), 0) for letter in ascii_uppercase[: len(lineup.texts)]]
            if not all(ranks):
                raise InputError("Give each impression a rank. Equal ones take the same.")
        self.study.save_ranks(self.reader, lineup, ranks)

    def _choice(self, lineup: Lineup) -> str | None:
        """Of two texts, the votes say which was chosen."""
        progress = self.study.progress(self.reader)
        votes = {pair.system: answer for pair, answer in progress if pair.case.id == lineup.case.id}
        fitting = [choice for choice, ranks in RANKS_OF_TWO.items() if lineup.votes(ranks) == votes]
        return fitting[len(fitting) // 2] if fitting else None  # All three fit the same text twice: they are equal.
