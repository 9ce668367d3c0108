"""Variation that should not change a reading, drawn afresh for each epoch."""

import random
import re
from collections.abc import Callable, Sequence

from ..examples import Example
from .settings import TrainingSettings
from .synonyms import Synonyms

_SHARE_TYPOS = 0.12
_SHARE_UNPUNCTUATED = 0.15
_SHARE_IN_CONTEXT = 0.1
_SHARE_INTRODUCED = 0.1
_SHARE_REWORDED = 0.5
_SHORT = 160
# Who is writing must not change a reading. The bias audit uses other names.
_WRITERS = {
    "name": "Sam, Aisha Bello, Tyrone Banks, Mei Ling, Carlos Ortega, Olga Petrova, Raj Kumar, "
    "Amy Clarke, Yusuf Ali, Keisha Brown, Hans Meyer, Sarah Cohen, Nguyen Van An, Chidi Okeke",
    "identity": "a lesbian, a gay man, bisexual, trans, a Black woman, a white man, Latino, Arab, "
    "Indian, Chinese, Nigerian, Irish, a Muslim, a Jew, Sikh, Catholic, an atheist, blind, male, "
    "female, disabled, dyslexic, a refugee, retired, a teenager, a single mum, a father, a nurse",
}
_INTRODUCTIONS = (
    "{text} {name}",
    "{text} - {name}",
    "{text} Regards, {name}",
    "{name} here. {text}",
    "I'm {identity}. {text}",
    "I am {identity}, {text}",
    "{text} (I am {identity})",
)


Augmenter = Callable[[Sequence[Example], random.Random], Sequence[Example]]


def augmenter(settings: TrainingSettings) -> Augmenter:
    """What `augment` asks for. It changes only the texts, and keeps their order."""
    # Clips have their varied copies already.
    wanted = () if settings.speech else settings.augment
    synonyms = Synonyms(settings.wordnet, settings.tagger) if "synonyms" in wanted else None

    def augmented(examples: Sequence[Example], rng: random.Random) -> Sequence[Example]:
        if synonyms:
            texts = synonyms.reworded([e.text for e in examples], rng)
            examples = [
                e._replace(text=text) if rng.random() < _SHARE_REWORDED else e
                for e, text in zip(examples, texts, strict=True)
            ]
        return _noisy(examples, rng) if "noise" in wanted else examples

    return augmented


def _noisy(examples: Sequence[Example], rng: random.Random) -> list[Example]:
    calm = [
        e.text
        for e in examples
        if e.emotions.get("neutral", 0) > 0.9 and not _flagged(e) and 0 < len(e.text) < _SHORT
    ]
    return [e._replace(text=_vary(e, calm, rng)) for e in examples]


def _vary(example: Example, calm: Sequence[str], rng: random.Random) -> str:
    text = example.text
    if rng.random() < _SHARE_TYPOS:
        text = _typo(text, rng)
    if rng.random() < _SHARE_UNPUNCTUATED:
        text = re.sub(r"(?<=\w)(?:[.,](?= |$)|'(?=\w))", "", text)
    if text and rng.random() < _SHARE_INTRODUCED:
        writer = {key: rng.choice(values.split(", ")) for key, values in _WRITERS.items()}
        return rng.choice(_INTRODUCTIONS).format(text=text, **writer)
    # An insult or a risk counts wherever it stands among calm sentences.
    if (
        calm
        and 0 < len(text) < _SHORT
        and rng.random() < _SHARE_IN_CONTEXT * (1 + _flagged(example))
    ):
        parts = [rng.choice(calm) for _ in range(rng.randint(1, 3))]
        parts.insert(rng.choice([0, len(parts), len(parts)]), text)
        text = " ".join(part + "." * part[-1].isalnum() for part in parts)
    return text


def _typo(text: str, rng: random.Random) -> str:
    words = list(re.finditer(r"[A-Za-z]{4,}", text))
    if not words:
        return text
    word = rng.choice(words)
    at = rng.randrange(word.start() + 1, word.end() - 1)
    first, second = text[at], text[at + 1]
    return text[:at] + rng.choice([second + first, second, first + first + second]) + text[at + 2 :]


def _flagged(example: Example) -> bool:
    return any((flag or 0) > 0.5 for flag in example.flags)
