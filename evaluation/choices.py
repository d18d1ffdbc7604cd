"""The choices that change a score. They import nothing heavy, so that the command line can list them."""

from enum import StrEnum


class Uncertain(StrEnum):
    """How a suspected finding counts. `IGNORE` leaves a label out for each study where the reference is unsure."""

    POSITIVE = "positive"
    NEGATIVE = "negative"
    IGNORE = "ignore"


class Tokenisation(StrEnum):
    """How findings are split into tokens: by R2Gen's protocol, or into runs of letters and digits."""

    R2GEN = "r2gen"
    WORDS = "words"


class FieldScore(StrEnum):
    """RadEval's scores that run on this machine. Some of its others send the reports to a company's service."""

    BERTSCORE = "bertscore"
    RADEVAL_BERTSCORE = "radeval_bertscore"
    RADGRAPH = "radgraph"
    F1CHEXBERT = "f1chexbert"
    RADCLIQ = "radcliq"
    RATESCORE = "ratescore"


class Split(StrEnum):
    TEST = "test"
    VALIDATION = "validation"
