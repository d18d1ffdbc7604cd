"""Where a word that nothing lists can do no harm."""

from collections.abc import Sequence

from cxr_report.clinical.annotator.roles.verdicts import (
    ATTRIBUTES,
    ATTRIBUTIVE,
    CONTEXT,
    is_pathology,
    leads_to_a_place,
)
from cxr_report.clinical.annotator.text.words import Word
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind, vocabulary

_MOST_UNKNOWN = 3
_ADJECTIVE_ENDINGS = ("al", "ar", "ic", "ous", "ary", "ory", "ine", "oid", "ian")


def _is_adjective(word: Word) -> bool:
    return word.text.endswith(_ADJECTIVE_ENDINGS)


def unknown_subject(words: Sequence[Word]) -> list[Word]:
    """Unknown words that describe the anatomy in "... is normal". An unknown thing may be a swallowed battery."""
    verb = next((index for index, word in enumerate(words) if word.has(Cue.VERB, Cue.COLON)), 0)
    subject, predicate = words[:verb], words[verb:]
    unknown = [word for word in subject if word.kind == Kind.UNKNOWN]
    simple = not any(word.has(Cue.PREPOSITION) and word.text not in ATTRIBUTIVE for word in subject)
    is_normal = any(word.text in vocabulary().sets.plainly_normal for word in predicate)
    # Something may be put in a normal position that has no place in the patient at all.
    is_normal = is_normal and not any(word.kind == Kind.POSITION for word in predicate)
    simple = simple and not any(word.text.endswith("ed") for word in unknown)
    head = next((word for word in reversed(subject) if word.kind not in (Kind.GLUE, Kind.OBSERVED)), None)
    is_anatomy = head is not None and (
        head.kind == Kind.STRUCTURE or (head.kind in ATTRIBUTES and all(map(_is_adjective, unknown)))
    )
    return unknown if simple and is_anatomy and is_normal and len(unknown) <= _MOST_UNKNOWN else []


def asides(words: Sequence[Word]) -> list[Word]:
    """A lone unknown word that stands where it cannot name a thing of its own.

    It describes a known noun ("normal vasal markings"), gives a circumstance ("normal for gestation"), or ends a
    denial ("no mass is evincible"). With an article or a place it may be anything: "clear around the arrow".
    """
    unknown = [index for index, word in enumerate(words) if word.kind == Kind.UNKNOWN]
    if len(unknown) != 1:
        return []
    before, word, after = words[: unknown[0]], words[unknown[0]], words[unknown[0] + 1 :]
    is_placed = any(later.has(Cue.PREPOSITION) for later in after) and leads_to_a_place(after)
    if word.term or not word.text.isalpha() or is_placed:
        return []
    describes = bool(before and after) and after[0].kind in (Kind.ATTRIBUTE, Kind.SIZE) and _is_adjective(word)
    opener = next(
        (earlier.text for earlier in reversed(before) if earlier.has(Cue.PREPOSITION) or earlier.text == "for"), ""
    )
    circumstance = (opener == "for" and not leads_to_a_place(after)) or (
        bool(before) and before[-1].text in vocabulary().sets.plainly_normal and not after and opener
    )
    ends_denial = bool(before) and is_pathology(words[0]) and before[-1].has(Cue.VERB) and not leads_to_a_place(after)
    return [word] if describes or circumstance or ends_denial else []


def circumstances(words: Sequence[Word]) -> list[Word]:
    """A lone unknown word in a clause that is plainly about the study: "compared with the film taken at enlistment"."""
    unknown = [index for index, word in enumerate(words) if word.kind == Kind.UNKNOWN]
    if len(unknown) != 1 or any(word.kind in (Kind.OBSERVED, Kind.STRUCTURE, Kind.SIDE) for word in words):
        return []
    before = words[: unknown[0]]
    is_about_study = sum(word.kind in CONTEXT for word in words) >= 2 and any(w.kind in CONTEXT for w in before)
    is_adjunct = bool(before) and before[-1].text not in ("a", "an", ":") and not before[-1].has(Cue.VERB)
    return [words[unknown[0]]] if is_about_study and is_adjunct else []
