"""The guard on a generated topic.

It lists what may be said, not what may not. A topic is a short noun phrase, with no verb that
could make a statement, in words that the customer used or clearly implied. All else that the
customer reads is approved wording, which leaves a promise little room.
"""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from ..section import Section
from . import files
from .evidence import asserted, mentioned

_MAX_WORDS = 10
_GENERAL_TOPIC = "your experience"
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?|[£$€]")
# ASCII only, or a look-alike letter could carry a forbidden word through.
_PHRASE = re.compile(r"[A-Za-z]+(?:(?:'s|')?[ -][A-Za-z]+)*")
_NOUN_PHRASE_START = re.compile(
    r"(?:the|your|an?|this|that|these|those|another|not|still|nobody|someone|you|it|him|her|his|them|"
    r"somebody|every|(?:how|where) to|\w+ing) "
)
_DANGLING = re.compile(r"\b(?:the|your|an?|of|for|with|to|and|from|at|being|not)$")
# "That" may point at a thing, but not open a clause: "the news that you qualify".
_CLAUSE = re.compile(r"(?<!\bin)(?<!\bon)(?<!\bof)(?<!\bto)(?<!with) that\b")
_NEGATION = re.compile(r"\b(?:not?|never|nobody|nothing|without|stop\w*|trouble|slow|late|wait)\b")
# "Your cancelled order" and "your order being cancelled" both say that something happened.
_EVENT = re.compile(r"\w\w(?:ed|ing)\b|\b(?:faulty|defective|unsafe|dangerous|broken)\b")
# To worry or wonder about a thing is not to say that it happened.
_SUPPOSING_TONES = ("fear", "confusion")
# Tones that neither cheer nor commiserate.
_EVEN_TONES = ("surprise", "confusion")


class Vocabulary(Section, frozen=True):
    free: str
    implied: dict[str, str]
    forbidden: dict[str, str]
    trouble: str
    remedies: str
    concessions: dict[str, str]
    delight: str
    successes: str
    signs: str
    foreign: str
    dictation: list[str]

    def __post_init__(self) -> None:
        for pattern in self.dictation:
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(f"{pattern!r} is not a regular expression: {error}") from None


class Guard:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._free = stems(vocabulary.free)
        self._implied = {stem(word): stems(cues) for word, cues in vocabulary.implied.items()}
        self._forbidden = {why: set(words(text)) for why, text in vocabulary.forbidden.items()}
        self._trouble = stems(vocabulary.trouble)
        self._remedies = stems(vocabulary.remedies)
        self._concessions = [(stems(a), stems(b)) for a, b in vocabulary.concessions.items()]
        self._delight = stems(vocabulary.delight)
        self._successes = set(words(vocabulary.successes))
        self._signs = self._trouble | self._remedies | stems(vocabulary.signs)
        self._foreign = set(words(vocabulary.foreign))
        self._dictation = [re.compile(p, re.IGNORECASE) for p in vocabulary.dictation]

    def distrust(self, message: str) -> str | None:
        """Why no word of `message` may be repeated, or None."""
        if any(pattern.search(message) for pattern in self._dictation):
            return "instruction"
        letters = [c for c in message if c.isalpha()]
        if not letters:
            return "no topic"
        latin = sum(map(str.isascii, letters)) > len(letters) / 2
        return None if latin and len(set(words(message)) & self._foreign) < 2 else "language"

    def signs(self, sentence: str, tone: str) -> int:
        """How many of its words suggest that `sentence` holds the problem or the good news."""
        return len(stems(sentence) & (self._delight if tone == "joy" else self._signs))

    def refusal(self, topic: str, message: str, tone: str) -> str | None:
        """Why `topic` must not be said about `message`, or None if it may."""
        if re.search(r"\d", topic):
            return "number"
        if reason := self.forbids(words(topic)):
            return reason
        said = stems(topic)
        general = topic == _GENERAL_TOPIC and tone not in _SUPPOSING_TONES
        if not said - self._free and not general:
            return "no topic"
        if not _is_noun_phrase(topic):
            return "form"
        if re.search("[A-Z]{5}", topic):
            return "tone"
        if _names(topic) or set(words(topic)) & _names(message):
            return "name"
        clashing = self._trouble if tone == "joy" else self._delight
        if tone not in _EVEN_TONES and said & clashing:
            return "tone"
        if tone not in (*_EVEN_TONES, "joy") and self._is_success(topic, tone):
            return "tone"
        if tone == "joy" and said & self._remedies:
            return "promise"
        if any(said & things and said & done for things, done in self._concessions):
            return "promise"
        states = tone not in _SUPPOSING_TONES and _EVENT.search(topic)
        evidence = stems(asserted(message) if states else mentioned(message))
        if not all(self._is_grounded(word, evidence) for word in said):
            return "invented"
        return None

    def forbids(self, said: Iterable[str], but: str | None = None) -> str | None:
        """The heading of a forbidden word, or of a form of one, among `said`."""
        forms = {form for word in said for form in _without_endings(word)}
        return next(
            (why for why, bad in self._forbidden.items() if why != but and forms & bad), None
        )

    def _is_success(self, topic: str, tone: str) -> bool:
        # One can be worried about a parcel arriving in time, but not sorry about it.
        event = topic if tone == "fear" else re.sub(r" [io]n time$", "", topic)
        return words(event)[-1] in self._successes and not _NEGATION.search(topic)

    def _is_grounded(self, word: str, evidence: set[str]) -> bool:
        return bool(
            word in self._free
            or word in evidence
            or self._implied.get(word, set()) & evidence
            # The model mends a customer's typing slip.
            or (len(word) >= 5 and get_close_matches(word, evidence, n=1, cutoff=0.85))
        )


def load_guard(folder: str | None) -> Guard:
    return Guard(files.read(files.find("vocabulary.yml", folder), Vocabulary))


def topic_of(reply: str, opening: str) -> str:
    """What follows the opening, up to the end of its clause. Empty if the reply strayed."""
    rest = re.match(rf"\W*{re.escape(opening)} ([^.!?,;\n]+)[.!?,;]", reply.replace("’", "'"), re.I)
    return rest[1].strip() if rest else ""


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("’", "'"))


def stem(word: str) -> str:
    """Enough of a stemmer to match two forms of one word: stop, stops, stopped, stopping."""
    word = re.sub(r"(?<=\w\w)ie[sd]$", "y", word.removesuffix("'s"))
    word = re.sub(r"(?<=\w\w)(?:ings?|ed|(?<!s)s)$", "", word)
    return re.sub(
        r"([^\Wsl])\1$|(?<=\w{4})(l)l$", r"\1\2", word.removesuffix("e") if len(word) > 2 else word
    )


def stems(text: str) -> set[str]:
    return {stem(word) for word in words(text)}


def _without_endings(word: str) -> set[str]:
    """Stems would be too blunt here: "refunded" is forbidden and "refund" is not."""
    bare = re.sub(r"(?:ing|ed|s)$", "", word)
    return {word, bare, f"{bare}e", stem(word)} if len(bare) > 3 else {word}


def _is_noun_phrase(topic: str) -> bool:
    said = words(topic)
    content = [word for word in said if len(word) > 4]
    return bool(
        _PHRASE.fullmatch(topic)
        and _NOUN_PHRASE_START.match(topic)
        and not _DANGLING.search(topic)
        and len(said) <= _MAX_WORDS
        and len(content) == len(set(content))
        and not _CLAUSE.search(topic)
    )


def _names(text: str) -> set[str]:
    """Words that are capitalised inside a sentence. PIN, TV and iPhone are not among them."""
    return {name.lower() for name in re.findall(r"(?<=[\w,] )[A-ZÀ-Þ][a-zß-ÿ]+\b", text)}
