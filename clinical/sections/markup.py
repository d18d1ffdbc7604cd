"""Takes out of a text what an export or a template put in: HTML, RTF, HL7, Markdown, page marks and tick boxes."""

import html
import re
import unicodedata
from collections.abc import Callable

from striprtf.striprtf import rtf_to_text

from cxr_report.clinical.annotator.grammar import GRAMMAR
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.lexicon import default_lexicon

Rule = tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]

_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s<>]+))*\s*/?"""
_TICKED, _EMPTY = r"\[ ?[xX✓✔✗✘√+*] ?\]|\([xX]\)|[☑☒✓✔]", r"\[[ _]{0,3}\]|\( \)|☐"
_LONGEST_CHOICE = 5
_HL7_CHARACTERS = {"F": "|", "S": "^", "T": "&", "R": "~", "H": "", "N": ""}


def _rules(*rules: tuple[str, str | Callable[[re.Match[str]], str]]) -> list[Rule]:
    return [(re.compile(pattern, re.M), replacement) for pattern, replacement in rules]


def _tag(names: str, closing: str = "/?") -> str:
    """Only these names are tags, so that "<5 mm" and "<illegible>" stay text."""
    return rf"(?i:<{closing}(?:{names}){_ATTRIBUTES}>)"


_SECTION_TAGS = "findings?|impression|conclusion|indication|history|comparison|technique|addendum"
_ESCAPES = _rules(
    (r"\\E\\", r"\\"),
    (r"\\(?:\.(?:br|sp ?\d*|ce)|X0D0A|X0D\\\\X0A|X0[AD])\\", "\n"),
    (r"(?:_x000[dD]_)+\n?|_x000[aA]_|=0D=0A|(?:%0D)?%0A|<CRLF>|(?:<CR>)?<LF>|<CR>|(?:¶|\^M)\n?|\\(?:par|line)\b", "\n"),
    (r"\\\.(?:[it][in] ?[+-]?\d*|sk ?\d*|fi|nf)\\", " "),
    (r"\\([FSTRHN])\\", lambda match: _HL7_CHARACTERS[match[1]]),
    (r"\\r\\n|\\n|\\r(?![a-z])", "\n"),
    (r"\\t", " "),
    (r"\x1b\[[\d;]*m", ""),
    (r"&(?:amp;)?(#?\w{2,8};)", lambda match: html.unescape(f"&{match[1]}")),
)
_HL7_MESSAGE = _rules(
    (r"^(?!OBX|NTE)[A-Z][A-Z\d]{2}\|.*\n?", ""),
    (r"^(?:OBX(?:\|[^|\n]*){4}|NTE(?:\|[^|\n]*){2})\|([^|\n]*).*", r"\1"),
)
_TAGS = _rules(
    (r"(?is)<(style|head)\b[^<>]*>[^<]*(?:<(?!/?\1)[^<]*)*</\1>|<!--[^<>]*-->|<[!?](?:doctype|xml)[^<>]*>", ""),
    (r"<!\[CDATA\[|\]\]>", ""),
    (_tag(f"(?P<name>{_SECTION_TAGS})", closing=""), r"\n\n\g<name>: "),
    (_tag(_SECTION_TAGS, closing="/"), "\n\n"),
    (r"(?i)</t[dh]>\s*(?=<t[dh])", "\t"),
    (_tag("br") + r"[ \t]*\n?", "\n"),
    (_tag("p|h[1-6]|hr|table|section|report|paragraph"), "\n\n"),
    (rf"(?:{_tag('div|li|tr|[uod]l|d[td]|pre')}\s*)+", "\n"),
    (_tag("[biua]|em|strong|span|font|su[bp]|small|big|mark|center|html|body|t[dh]|thead|tbody|o:p|text|content"), ""),
)
_SEPARATORS = _rules(
    (r"[\u00ad\u200b-\u200f\u2060\ufeff\x00-\x08\x0e-\x1b\x7f]", ""),
    (r"[\ufb00-\ufb06\uff01-\uff5e]", lambda match: unicodedata.normalize("NFKC", match[0])),
    ("。", ". "),
    # HL7 repeats a field with a tilde, which before a number means "about".
    (r"~{2,}", "\n\n"),
    (r"(?<=[.:])~(?=\d[.)] )|(?<=\S)~(?=[^\W\d])|(?<=[.:]) ?~ (?=[A-Z])", "\n"),
    (r"^[ |:]*+-{3}[ |:-]*+$", ""),
    (r"^ *\|([^|\n]+)\|(.+)\| *$", r"\1\t\2"),
    (r"\|[ |]*", "\n"),
    # A name and its value in two columns.
    (r"^ *([A-Za-z][A-Za-z /&]{0,30}[A-Za-z]) *+:? *+(?:\t|\.{4,})[\t .]*(?=\w)", r"\1: "),
)
_DECORATION = _rules(
    (r"^(?:[*+•·▪●◦‣\uf0b7\u2013\u2014] |[•▪●◦\uf0b7]|-(?=[A-Za-z]))", "- "),
    (r" [•▪●] ", "\n- "),
    (r"^(?:[-=_*#]{3,}$|--$|#+ |> )|(?<!#) #+$", ""),
    (r"\*+|(?<!\w)__(?=[^\W_])|(?<=[^\s_])__(?!\w)|^[-=]{2,}|(?<![-=])[-=]{3,}$", ""),
    (r"(?i)^[-(\[ ]*(?:page \d+(?: ?(?:of|/) ?\d+)?|continued(?: on next page)?|cont'd)[-)\]. ]*(?:\n|\Z)", ""),
    (r"(?<![^\n:]) ?\[([^\[\]\n]*)\]", r" \1"),  # A dictation template's field.
    (r"^(?:[A-Z] ){5,}[A-Z](?= ?:|$)", lambda match: match[0].replace(" ", "")),
    (r"(?<=[a-z]{2})(?=[A-Z]{7,}:)", " "),
)


def _unhyphenated(match: re.Match[str]) -> str:
    """Without a hyphen that only divides a word: "pneumo-", but not "left-"."""
    return match[1] + match[2] if any(default_lexicon().meaning(match[1] + match[2])) else f"{match[1]}-{match[2]}"


def _labelled(match: re.Match[str]) -> str:
    """With a colon after a line that only names what the next one describes, as in a template that has none."""
    meaning = default_lexicon().meaning(match[1])
    is_answered = match[2].lower() in GRAMMAR["lines"]["answers"].split()
    is_part = meaning.anatomy and not meaning.findings and "chest" not in meaning.anatomy and match[2][:2].istitle()
    return f"{match[1]}: " if (any(meaning) and is_answered) or (is_part and ":" not in match[2]) else match[0]


_LINE_ENDS = _rules(
    (r"\b([A-Za-z]{2,20})-\n([A-Za-z]+)", _unhyphenated),
    (r"^([A-Za-z ]{3,40})\n+(?=([A-Za-z].{0,200}?)\.?$)", _labelled),
)


def plain_text(text: str) -> str:
    """The words of a text, with single spaces, and with "\\n" for every kind of line break."""
    if text.lstrip().startswith("{\\rtf"):
        text = _from_rtf(text)
    text = "\n".join(text.replace("\r\r\n", "\n").splitlines())
    if quoted := re.fullmatch(r'\s*"((?:[^"]|"")*+)"\s*', text):  # A cell copied from a spreadsheet.
        text = quoted[1].replace('""', '"')
    if re.search(r"^OBX\|", text, re.M):
        text = _apply(_HL7_MESSAGE, text)
    text = _apply([*_ESCAPES, *_TAGS, *_SEPARATORS], text)
    # A bullet that lost its font is shown as "□" too, so only a tick elsewhere proves that to be a box.
    box = re.compile(f"({_TICKED}|{_EMPTY}|□)" if re.search(_TICKED, text) else f"({_EMPTY})")
    lines = (_ticked(" ".join(line.split()), box).strip() for line in text.splitlines())
    text = _apply(_DECORATION, "\n".join(lines))
    return _apply(_LINE_ENDS, "\n".join(" ".join(line.split()) for line in text.split("\n")))


def _apply(rules: list[Rule], text: str) -> str:
    for pattern, replacement in rules:
        text = pattern.sub(replacement, text)
    return text


def _from_rtf(text: str) -> str:
    try:
        return str(rtf_to_text(text, errors="replace"))
    except (LookupError, ValueError, TypeError):
        raise InputError("The report is damaged RTF. Save it as plain text.") from None


def _ticked(line: str, box: re.Pattern[str]) -> str:
    """A line of a form without the choices that are not ticked. Each box stands before its choice, or each after."""
    lead, *rest = box.split(line)
    boxes, choices = rest[::2], rest[1::2]
    is_blank = len(boxes) == 1 and re.search(r"\w $", lead) and re.fullmatch(_EMPTY, boxes[0])  # "Nodule of [ ] cm"
    if not boxes or (is_blank and choices[0].strip(" .")):
        return line
    if not choices[-1].strip(" ."):
        start = max(lead.rstrip(": ").rfind(mark) for mark in ":.") + 1
        lead, choices = lead[:start], [lead[start:], *choices[:-1]]
    kept: list[str] = []
    for mark, choice in zip(boxes, choices, strict=True):
        label, _, prose = choice.partition(". ")
        is_statement = re.match(_TICKED, mark) or len(label.split()) > _LONGEST_CHOICE
        kept += filter(None, [(choice if is_statement else prose).strip(" ,;/")])
    lead = lead.strip(" -")
    if not kept:  # A heading with nothing ticked under it says nothing either.
        return lead[: lead.rfind(".") + 1]
    return f"{lead}{':' * lead[-1:].isalpha()} " + "\n".join(kept)
