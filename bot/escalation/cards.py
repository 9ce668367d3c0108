"""Payment card numbers, masked before anything is stored."""

import re
from collections.abc import Iterator

MASK = "•"
_DIGIT = re.compile(r"\d")
# Enough digits for a card, with what people and copied pages put between them.
_RUN = re.compile(r"\d(?:[\s.,/_\-\u00ad\u200b-\u2015\u2060]{0,3}\d){12,}")
# The issuers' prefixes and lengths keep most order and tracking numbers readable.
_ISSUED = re.compile(r"4\d{12}|3[068]\d{12}|3[47]\d{13}|[2-6]\d{15,18}")
_LENGTHS = range(13, 20)
_DOUBLED = str.maketrans("0123456789", "0246813579")
_SAID_DIGIT = r"(?:\d|\b(?:zero|oh|one|two|three|four|five|six|seven|eight|nine)\b)"
_SAID_GAP = r"[\s.,/…\-–—]{0,4}(?:\b(?:u[hm]|erm?|and|then|dash|space)\b[\s.,…]{1,4}){0,2}"
# From an issuer's first digit, and at most one digit short of the shortest common card.
_SAID_CARD = re.compile(
    rf"\b(?:[2-6]|(?:two|three|four|five|six)\b)(?:{_SAID_GAP}{_SAID_DIGIT}){{13,}}", re.IGNORECASE
)


def mask_cards(text: str) -> str:
    """Hide all but the last four digits of each card. Offsets into the text stay true."""
    hidden = {place for places in _cards(text) for place in places[:-4]}
    return "".join(MASK if i in hidden else c for i, c in enumerate(text)) if hidden else text


def mask_spoken_cards(text: str) -> str:
    """A transcript may drop, repeat or mishear a digit, so the check digit proves nothing there."""

    def hide(card: re.Match[str]) -> str:
        digit = re.compile(_SAID_DIGIT, re.IGNORECASE)
        return digit.sub(MASK, card[0], len(digit.findall(card[0])) - 4)

    return mask_cards(_SAID_CARD.sub(hide, text))


def _cards(text: str) -> Iterator[list[int]]:
    """The places of each card's digits. Other numbers may stand beside it, such as its expiry."""
    for run in _RUN.finditer(text):
        places = [digit.start() for digit in _DIGIT.finditer(text, *run.span())]
        digits = "".join(str(int(text[place])) for place in places)
        gaps = {i for i in range(1, len(places)) if places[i] > places[i - 1] + 1}
        ends = gaps | {len(places)}
        for start in gaps | {0}:
            for end in (start + length for length in _LENGTHS):
                if end in ends and _is_card(digits[start:end]):
                    yield places[start:end]


def _is_card(digits: str) -> bool:
    if not _ISSUED.fullmatch(digits):
        return False
    return sum(map(int, digits[::-2] + digits[-2::-2].translate(_DOUBLED))) % 10 == 0
