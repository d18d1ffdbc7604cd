"""Turns of phrase that matter to the audit, and that a mention does not record."""

import re

# These would be read as a severity or a change, but "slightly larger" may be large, and "persistent" may be larger.
_MISLEADING = re.compile(
    r"\b(?:slight|mild|minimal|moderate|marked|small|large)(?:ly)?"
    r"(?= (?:interval )?(?:(?:in|de)creas|improv|wors|larger|smaller|bigger|better|more|less|progress|regress|reduc))"
    r"|\b(?:persistent|persisting|redemonstrated)\b",
    re.I,
)
RECENT = re.compile(r"\b(?:acute|active|new|fresh|recent|displaced)\b", re.I)
QUALIFIED = re.compile(
    r"\b(?:acute\w*|active|new|significant|other\w*|else\w*|additional|further|remain\w+|rest|apart|for|explain|age)\b",
    re.I,
)
WHOLE_STUDY = re.compile(
    r"(?:an? |essentially |radiographically )*(?:normal|unremarkable|negative|nad|wnl|within normal limits)"
    r"(?: (?:study|radiographs?|films?|x-?rays?|appearances?|findings?|cxr))*\W*",
    re.I,
)
HOLDS = re.compile(r"\b(?:with|contain\w*)(?: an?)?(?: \w+)? (?:air.|gas.)?$", re.I)
NONE_ON_ONE_SIDE = re.compile(
    r"(?:there (?:is|are) )?(?:none|nil)(?: is| are)?(?: seen| present)? on the (?:left|right)(?: side)?\W*", re.I
)
NO_CHANGE = re.compile(r"\b(?:no|without|little)(?: \w+){0,2} change|\b(?:unchanged|stable)\b", re.I)
_LEVEL = re.compile(
    r"\b(?:(\d\d?)(?:st|nd|rd|th)|([ctl]\d\d?)|(first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh"
    r"|twelfth))\b",
    re.I,
)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_NUMBERS = "one two three four five six seven eight nine ten"
_SPELT_SIZE = re.compile(rf"\b(?:{_NUMBERS.replace(' ', '|')})(?=[ -](?:[cm]m\b|centimet|millimet))", re.I)
_COUNT = re.compile(
    r"\b(?:(single|solitary)|two|three|four|five|six)(?: (?!of|and|with|[cm]m|cent|mill)\w+){0,3} $", re.I
)
LIMIT = re.compile(r"(?:than|under|over|least|by|within|[<>≤≥]) ?(?:about |approximately )?$", re.I)
_SIDE = r"(left|right|l|r)\b"
_MORE = r"(?:greater|larger|worse|bigger|more \w+|predominant\w*)"
_PUSHED = r"\b(?:shift|displac|push|deviat|draw|pull)\w*(?: [a-z]+){0,5}?"
TOWARDS = re.compile(
    rf"{_PUSHED} (?P<way>to(?:wards?)? (?:the )?(?:left|right)\b)|\b(left|right)ward (?:\w+ )?(?:shift|deviat)", re.I
)
WORSE_ON = re.compile(rf"\b{_SIDE} ?(?:>|{_MORE} than)|\b{_MORE} on the {_SIDE}", re.I)
_WORSE_SIDE = re.compile(rf"(,| and) {_MORE} on the {_SIDE}(?![ -]\w)", re.I)
# The writer's own verdict on the whole of a sentence with one clause.
CALLED_HARMLESS = re.compile(
    r"(?!.*\b(?:not|no|and|but|with|while|than|new|acute|except|apart|otherwise)\b)"
    r"(?!.*\b(?:in|at|on|over\w*|within)\b.*(?:normal|unremarkable)\W*$)[^,;]*"
    r"\b(?:normal(?: variant| for [\w' ]+)?|unremarkable|(?:, )?incidental|art[ie]fact|chronic\b[^,;]*|remote \w+)\W*",
    re.I,
)


def simplified(text: str) -> str:
    """The text at the same length, with sizes in digits, and without words that would be taken for a detail.

    The effusion that pushes the heart "to the left" is on the right.
    """
    text = _MISLEADING.sub(lambda match: " " * len(match[0]), text)
    text = TOWARDS.sub(lambda match: match[0].removesuffix(match["way"] or "").ljust(len(match[0])), text)
    text = _WORSE_SIDE.sub(lambda match: match[1].ljust(len(match[0])), text)
    return _SPELT_SIZE.sub(lambda match: str(_NUMBERS.split().index(match[0].lower()) + 1).rjust(len(match[0])), text)


def count_before(text: str, start: int, at: int) -> set[str]:
    """Whether the words before a finding call it single, or count several."""
    count = _COUNT.search(text, max(start, at - 60), at)
    return {"single" if count[1] else "multiple"} if count else set()


def levels_in(sentence: str) -> set[str]:
    """The ribs and vertebrae that a sentence numbers."""
    return {
        number or vertebra.upper() or str(_ORDINALS.split().index(word.lower()) + 1)
        for number, vertebra, word in _LEVEL.findall(sentence)
    }
