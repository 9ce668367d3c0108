"""Payment card numbers, masked before anything is stored."""

import re
from collections.abc import Iterator

MASK = "•"
_DIGITS = re.compile(r"\d+")
_DIGIT_GROUPS = re.compile(r"\d+(?:[\s.\-\u2010-\u2015]{1,3}\d+)*")
# The issuers' prefixes and lengths keep most order and tracking numbers readable.
_ISSUED = re.compile(r"4\d{12}|3[068]\d{12}|3[47]\d{13}|[2-6]\d{15,18}")
_SHORTEST, _LONGEST = 13, 19


def mask_cards(text: str) -> str:
    """Hide all but the last four digits of each card. Offsets into the text stay true."""
    characters = list(text)
    for places in _cards(text):
        for place in places[:-4]:
            characters[place] = MASK
    return "".join(characters)


def _cards(text: str) -> Iterator[list[int]]:
    """The places of each card's digits. Other numbers may stand beside it, such as its expiry."""
    for run in _DIGIT_GROUPS.finditer(text):
        groups = [range(*group.span()) for group in _DIGITS.finditer(text, *run.span())]
        for first in range(len(groups)):
            places: list[int] = []
            for group in groups[first : first + _LONGEST]:
                if len(places) + len(group) > _LONGEST:
                    break
                places += group
                if len(places) >= _SHORTEST and _is_card([int(text[place]) for place in places]):
                    yield list(places)


def _is_card(digits: list[int]) -> bool:
    if not _ISSUED.fullmatch("".join(map(str, digits))):
        return False
    doubled = (sum(divmod(2 * digit, 10)) for digit in digits[-2::-2])
    return (sum(digits[::-2]) + sum(doubled)) % 10 == 0
