"""Which parts of a message a topic may draw on."""

import re

from .redact import without_evident
from .sentences import sentences_of

# Words in the mouth of someone else, or of the bot, are no evidence of what happened.
_QUOTED_SENTENCE = re.compile(r"""(?<!\w)["“'‘][^\s"“”]+(?: [^\s"“”]+){3,30}?["”'’](?!\w)""")
_VERBS = "is|are|am|was|were|will|would|can|could|do|does|did|has|have|should"
# "It's free, right?" and "So it's free?" put words in the bot's mouth.
_LEADING = re.compile(
    rf"(?:\b(?:right|correct|yes|yeah|ok|okay|agreed|(?:{_VERBS}|wo|ca)n'?t \w+)|, no)\W*\?"
    r"|^(?:so|then|you(?:'re saying| mean| said| did| will))\b.*\?"
    r"|\b(?:if|when|once) (?:you|u)\b"
    r"|\b(?:assum|suppos(?!ed)|imagin|as agreed|take it)"
    r"|\b(?:want|need|like) (?:you )?to (?:hear|say)",
    re.IGNORECASE,
)
_YES_OR_NO = re.compile(rf"(?:^|[,;] ?)(?:{_VERBS}) [^?]*\?", re.IGNORECASE)


def mentioned(message: str) -> str:
    return _QUOTED_SENTENCE.sub(" ", without_evident(message))


def asserted(message: str) -> str:
    """What the customer says has happened, without what they ask, suppose or would like to hear."""
    sentences = sentences_of(mentioned(message).replace("’", "'"))
    return " ".join(_YES_OR_NO.sub("", s) for s in sentences if not _LEADING.search(s))
