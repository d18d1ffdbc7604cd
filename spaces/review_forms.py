"""What a reader sees and fills in for one pair, in each protocol. No system's name or study id is part of it."""

from typing import Any

import gradio as gr
from pydantic import ValidationError

from cxr_report.clinical.errors import InputError
from cxr_report.evaluation.reader_study.design import CAN_BE_CRITICAL, Answer, Errors, ErrorType, Pair, Vote

MEANINGS = {
    ErrorType.HALLUCINATION: "Not in the original",
    ErrorType.OMISSION: "Missing from the draft",
    ErrorType.ATTRIBUTE: "Wrong side, size or severity",
    ErrorType.IMPRESSION: "Wrong conclusion",
    ErrorType.GRAMMAR: "Broken or repeated wording",
}


class ErrorForm:
    instruction = "Take the original as correct and count the draft's errors. A critical one would change the care."

    def __init__(self) -> None:
        counts, critical = [], []
        with gr.Row():
            for kind in ErrorType:
                with gr.Column(min_width=160), gr.Group():
                    counts.append(gr.Number(0, label=f"{kind.capitalize()} errors", info=MEANINGS[kind], step=1))
                    if kind in CAN_BE_CRITICAL:
                        critical.append(gr.Number(0, label=f"Critical {kind} errors", step=1))
        self.fields = [gr.Checkbox(label="The draft has no errors"), *counts, *critical]

    def texts(self, pair: Pair) -> dict[str, str]:
        return {"Original report": pair.case.original, "Draft": pair.case.drafts[pair.system]}

    def values(self, pair: Pair, answer: Answer | None) -> list[Any]:
        errors = answer if isinstance(answer, Errors) else Errors()
        return [
            answer is not None and not any(errors.counts.values()),
            *(errors.counts.get(kind, 0) for kind in ErrorType),
            *(errors.critical.get(kind, 0) for kind in CAN_BE_CRITICAL),
        ]

    def answer(self, pair: Pair, values: tuple[Any, ...]) -> Answer:
        faultless, *numbers = (value or 0 for value in values)
        # An untouched form is refused, so that a double click cannot pass the next draft as faultless.
        if bool(faultless) == any(numbers):
            raise InputError("Either count some errors or tick that the draft has none.")
        try:
            return Errors(
                counts=dict(zip(ErrorType, numbers[: len(ErrorType)], strict=True)),
                critical=dict(zip(CAN_BE_CRITICAL, numbers[len(ErrorType) :], strict=True)),
            )
        except ValidationError:
            raise InputError("Use whole numbers from 0, and count each critical error as an error too.") from None


class PreferenceForm:
    instruction = "One of these impressions is the original. Which is the better conclusion from the findings?"
    choices = ("A is better", "They are equal", "B is better")

    def __init__(self) -> None:
        self.fields = [gr.Radio(list(self.choices), label="Your vote")]

    def texts(self, pair: Pair) -> dict[str, str]:
        both = [pair.case.drafts[pair.system], pair.case.original]
        first, second = both if pair.draft_first else reversed(both)
        return {"Impression A": first, "Impression B": second}

    def values(self, pair: Pair, answer: Answer | None) -> list[Any]:
        return [next((choice for choice, vote in self._votes(pair).items() if vote == answer), None)]

    def answer(self, pair: Pair, values: tuple[Any, ...]) -> Answer:
        if values[0] is None:
            raise InputError("Choose one of the three.")
        return self._votes(pair)[values[0]]

    def _votes(self, pair: Pair) -> dict[str, Vote]:
        """What each choice says of the draft."""
        votes = [Vote.BETTER, Vote.EQUAL, Vote.WORSE]
        return dict(zip(self.choices, votes if pair.draft_first else reversed(votes), strict=True))
