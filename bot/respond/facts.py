"""The guard on free text for agents: its facts must be the conversation's, and must survive."""

import re

from .guard import Guard, stems, words

_FACT = re.compile(
    r"https?://[^\s,;]*[^\s,;.)]"
    r"|[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"
    r"|[$£€]?\d+(?:[.,:/-]\d+)*%?"
    # A capital inside a sentence marks a name, a menu or a placeholder that was not restored.
    r"|(?<=[\w,>] )[A-Z][A-Za-z]+\b|\[\w+\]"
)
_NEGATION = re.compile(r"\b(?:no|not|never|cannot|without)\b|n['’]t\b", re.IGNORECASE)
_COMMITMENT = re.compile(
    r"\b(?:I|we)(?:['’](?:ll|ve)| will| have| can| shall| am going to) (\w+)", re.I
)
_MAX_CHARACTERS = 1500
# A rewrite that keeps fewer of the answer's longer words than this says something else.
_KEPT = 0.6


def facts(text: str) -> set[str]:
    return set(_FACT.findall(text))


def addition(text: str, source: str, guard: Guard) -> str | None:
    """What `text` adds that `source` does not hold, or None."""
    if not 0 < len(text) <= _MAX_CHARACTERS or not stems(text) & _long_stems(source):
        return "nonsense"
    known = {fact.lower() for fact in facts(source)} | set(words(source))
    if any(fact.lower() not in known for fact in facts(text)):
        return "invented"
    return guard.forbids(set(words(text)) - set(words(source)), but="form")


def rewrite_refusal(rewrite: str, draft: str, answer: str, guard: Guard) -> str | None:
    """Why `rewrite` cannot stand for `draft`, which holds the approved `answer`; or None."""
    if reason := addition(rewrite, draft, guard):
        return reason
    undertaken = {verb.lower() for verb in _COMMITMENT.findall(rewrite)}
    if undertaken - {verb.lower() for verb in _COMMITMENT.findall(draft)} - {"see", "understand"}:
        return "promise"
    kept = _long_stems(answer) & stems(rewrite)
    if facts(answer) - facts(rewrite) or len(kept) < _KEPT * len(_long_stems(answer)):
        return "fact lost"
    negations = len(_NEGATION.findall(rewrite))
    if not len(_NEGATION.findall(answer)) <= negations <= len(_NEGATION.findall(draft)):
        return "fact changed"
    return None


def _long_stems(text: str) -> set[str]:
    return {stem for stem in stems(text) if len(stem) > 3}
