"""Personal data, replaced with placeholders such as [EMAIL]."""

import re
from functools import cache
from importlib.util import find_spec
from typing import Any

from ..errors import AttuneError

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
_NAME = r"[^\W\d_a-z][\w'’-]+"
# In order: an earlier pattern takes digits that a later one would also match.
_PATTERNS = [
    (label, re.compile(pattern))
    for label, pattern in [
        ("EMAIL", r"[\w.+'%-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}"),
        ("IBAN", r"\b[A-Z]{2}\d\d(?:[ -]?[A-Z\d]{4}){2,7}(?:[ -]?[A-Z\d]{1,3})?\b"),
        ("IBAN", r"\b[a-z]{2}\d\d ?[a-z\d]{4}(?: ?\d){7,26}\b"),
        ("CARD", r"(?<![\d+])\d(?:[\s.-]{0,3}\d){12,18}(?!\d)"),
        ("PHONE", r"(?<!\d)(?!\d{4}-\d\d-\d\d\b)\+?\(?\d(?:[ ().-]{0,2}\d){8,}(?!\d)"),
        ("PHONE", r"\b\d{3}[ .-]\d{4}\b|\+\d{7,}"),
        (
            "ADDRESS",
            rf"(?i)\b(?:{_UNIT},? )?\d{{1,5}}[a-z]?,? (?:(?!(?:{_NOT_A_STREET})\b)[\w'’.-]+ ){{1,3}}"
            rf"(?:{_STREET})\b(?:\.?,? {_UNIT})?(?-i:(?:, {_NAME}(?: {_NAME})?){{0,2}}(?: \d{{5}})?)",
        ),
        (
            "ADDRESS",
            r"(?i)\b\w{2,30}(?:stra(?:ss|ß)e|weg|straat|gatan) \d{1,4}\b|\bp\.?o\.? box \d+",
        ),
        (
            "ADDRESS",
            rf"\b(?:\d{{1,4}},? )?(?:[Rr]ue|Calle|Avenida|Rua) (?:de |la |du )*{_NAME}( \d+)?",
        ),
        ("ADDRESS", r"(?i)\b[a-z]{1,2}\d[a-z\d]? ?\d(?!am|pm|st|nd|rd|th)[a-z]{2}\b"),
        ("ADDRESS", r"\b[A-Z]\d[A-Z] ?\d[A-Z]\d\b|\b[A-Z]{2} \d{5}(?:-\d{4})?\b"),
    ]
]
# Names that their context gives away. The recogniser misses many of these, above all in lower case.
_INTRODUCED = [
    re.compile(pattern)
    for pattern in [
        r"(?i)(\bmy (?:full |first |last |sur)?name(?: is|['’]s|:) )"
        r"[^\W\d][\w'’-]+(?: (?!and\b|but\b|from\b|my\b)[^\W\d][\w'’-]+)?",
        rf"(\b(?i:mrs?|ms|miss|dr|prof)\.? ){_NAME}(?: {_NAME})?",
        r"(\b(?i:i am|i['’]m|this is|regards,?|sincerely,?|named|name is|spoke (?:to|with)|"
        r"(?:my|our) (?:son|daughter|wife|husband|partner|mother|father|mum|mom|dad|friend),?)\s)"
        r"[A-ZÀ-Þ][a-zß-ÿ][\w'’-]*(?: [A-ZÀ-Þ][\w'’-]+){0,2}",
    ]
]


def redact(text: str) -> str:
    """Replace cards, IBANs, e-mail and postal addresses, phone numbers and names."""
    for label, pattern in _PATTERNS:
        text = pattern.sub(f"[{label}]", text)
    if recogniser := _recogniser():
        for entity in reversed(recogniser(text).ents):
            if entity.label_ == "PERSON" and not {"[", "]"} & set(entity.text):
                text = f"{text[: entity.start_char]}[NAME]{text[entity.end_char :]}"
    for pattern in _INTRODUCED:
        text = pattern.sub(r"\1[NAME]", text)
    return text


def require_recogniser() -> None:
    """Refuse to go on without the name recogniser: text is about to leave this machine."""
    if _recogniser() is None:
        raise AttuneError(
            "A remote model needs the name recogniser, so that names stay here. Install it: "
            f"pip install 'spacy>=3.8,<3.9' && python -m spacy download {_RECOGNISER}"
        )


@cache
def _recogniser() -> Any:
    if not (find_spec("spacy") and find_spec(_RECOGNISER)):
        return None
    import spacy

    return spacy.load(_RECOGNISER, enable=["ner"])
