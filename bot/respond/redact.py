"""Personal data, replaced with placeholders such as [EMAIL]."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

from ..emotion.extras import install_command
from ..errors import AttuneError
from ..text import well_formed

_RECOGNISER = "en_core_web_sm"
_STREET = (
    "street|st|road|rd|avenue|ave|lane|ln|drive|dr|boulevard|blvd|close|court|ct|crescent|way|"
    "place|pl|terrace|square|sq|gardens|grove|highway|hwy|parkway|row|mews|hill|circle|trail"
)
# Words that follow a number in a complaint, and never name a street: "3 days on the road".
_NOT_A_STREET = (
    r"(?:minute|hour|day|week|month|year|time|item|order|parcel|star|dollar|pound|euro)s?|"
    "a|an|and|the|is|was|on|in|to|of|for|no|my|your|its|it|so|but|that|this"
)
_UNIT = r"(?:flat|apt|apartment|unit|suite)\.? ?#?\d+\w?"
_NAME = r"[A-ZÀ-Þ][a-zß-ÿ][\w'’-]{0,30}"
_RELATIVE = "son|daughter|wife|husband|partner|mother|father|mum|mom|dad|sister|brother|friend"
# Where two patterns match at one place, the earlier names it. A group marks the part to hide.
_SOURCES = {
    "EMAIL": [r"[\w.+'%-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}"],
    "IBAN": [
        r"\b[A-Z]{2}\d\d(?:[ -]?[A-Z\d]{4}){2,7}(?:[ -]?[A-Z\d]{1,3})?\b",
        r"\b[a-z]{2}\d\d ?[a-z\d]{4}(?: ?\d){7,26}\b",
    ],
    "CARD": [r"(?<![\d+])\d(?:[\s.-]{0,3}\d){12,18}(?!\d)"],
    "PHONE": [
        r"(?<![\d-])(?!\d{4}-\d\d-\d\d\b)\+?\(?\d(?:[ ().-]{0,2}\d){8,}",
        r"\b\d{3}[ .-]\d{4}\b|\+\d{7,}",
    ],
    "ADDRESS": [
        rf"\b(?i:(?:{_UNIT},? )?\d{{1,5}}[a-z]?,? (?:(?!(?:{_NOT_A_STREET})\b)[\w'’.-]+ ){{1,3}}"
        rf"(?:{_STREET})\b(?:\.?,? {_UNIT})?)(?:, {_NAME}(?: {_NAME})?){{0,2}}(?: \d{{5}})?",
        r"(?i)\b\w{2,30}(?:stra(?:ss|ß)e|weg|straat|gatan) \d{1,4}\b|\bp\.?o\.? box \d+",
        rf"\b(?:\d{{1,4}},? )?(?:[Rr]ue|Calle|Avenida|Rua) (?:de |la |du ){{0,2}}{_NAME}(?: \d+)?",
        # British, Canadian and American postal codes.
        r"(?i)\b[a-z]{1,2}\d[a-z\d]? ?\d(?!am|pm|st|nd|rd|th|gb|tb)[a-z]{2}\b",
        r"\b[A-Z]\d[A-Z] ?\d[A-Z]\d\b|\b[A-Z]{2} \d{5}(?:-\d{4})?\b",
    ],
    # Names that their context gives away. The recogniser misses many, above all in lower case.
    "NAME": [
        r"(?i)\bmy (?:full |first |last |sur)?name(?: is|['’]s|:) "
        r"([^\W\d][\w'’-]+(?: (?!(?:and|but|from|my|on|not)\b)[^\W\d][\w'’-]+)?)",
        r"\b(?i:mrs?\.?|ms\.?|dr\.?|i am|i['’]m|this is|regards,?|sincerely,?|named|name is|"
        rf"spoke (?:to|with)|(?:my|our) (?:{_RELATIVE}),?)\s({_NAME}(?: {_NAME}){{0,2}})",
    ],
}
_PATTERNS = [(label, re.compile(p)) for label, patterns in _SOURCES.items() for p in patterns]

_NAME_WORD = re.compile(r"\w{3,}")

Span = tuple[int, int, str]


def redact(text: str) -> str:
    """Replace cards, IBANs, e-mail and postal addresses, phone numbers and names."""
    return _replaced([text], _recogniser(), lambda label, _: f"[{label}]")[0]


def without_evident(text: str) -> str:
    """The text less what patterns alone can find. Quick enough for every turn."""
    return _replaced([text], None, lambda *_: " ")[0]


class Placeholders:
    """Redaction that can be undone, with numbered placeholders such as [EMAIL_1]."""

    def __init__(self) -> None:
        self._by_original: dict[str, str] = {}

    def hide(self, texts: Sequence[str]) -> list[str]:
        return _replaced(texts, _recogniser(), self._placeholder)

    def restore(self, text: str) -> str:
        for original, placeholder in self._by_original.items():
            text = text.replace(placeholder, original)
        return text

    def _placeholder(self, label: str, original: str) -> str:
        return self._by_original.setdefault(original, f"[{label}_{len(self._by_original) + 1}]")


def require_recogniser() -> None:
    """Refuse to go on without the name recogniser: text is about to leave this machine."""
    if _recogniser() is None:
        raise AttuneError(
            "A remote model needs the name recogniser, so that names stay here. Install it: "
            f"{install_command('spacy')} && python -m spacy download {_RECOGNISER}"
        )


@cache
def _recogniser() -> Any:
    if not (find_spec("spacy") and find_spec(_RECOGNISER)):
        return None
    import spacy

    recogniser = spacy.load(_RECOGNISER, enable=["ner"])
    recogniser("The first call is slow.")
    return recogniser


def _replaced(
    texts: Sequence[str], recogniser: Any, stand_in: Callable[[str, str], str]
) -> list[str]:
    found = [(text, _spans(text, recogniser)) for text in texts]
    # A name that is recognised once is hidden wherever it comes again, in any of the texts.
    names = {
        word.lower()
        for text, spans in found
        for start, end, label in spans
        if label == "NAME"
        for word in _NAME_WORD.findall(text[start:end])
    }
    for text, spans in found:
        spans += [(*w.span(), "NAME") for w in _NAME_WORD.finditer(text) if w[0].lower() in names]
    return [_replace(text, spans, stand_in) for text, spans in found]


def _spans(text: str, recogniser: Any) -> list[Span]:
    spans = [
        (*match.span(match.lastindex or 0), label)
        for label, pattern in _PATTERNS
        for match in pattern.finditer(text)
    ]
    if recogniser:
        # It was trained on newspapers, and overlooks a name in capitals.
        calmed = re.sub(r"\b[A-Z]{2,}\b", lambda word: word[0].title(), text)
        people = (
            entity for entity in recogniser(well_formed(calmed)).ents if entity.label_ == "PERSON"
        )
        spans += [(person.start_char, person.end_char, "NAME") for person in people]
    return spans


def _replace(text: str, spans: list[Span], stand_in: Callable[[str, str], str]) -> str:
    merged: list[Span] = []
    for start, end, label in sorted(spans, key=lambda span: span[0]):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]), merged[-1][2])
        else:
            merged.append((start, end, label))
    pieces, done = [], 0
    for start, end, label in merged:
        pieces += [text[done:start], stand_in(label, text[start:end])]
        done = end
    return "".join(pieces) + text[done:]
