"""Improved sand-cat swarm search, as an Optuna sampler.

Trial n is a move of cat n modulo the size of the swarm. All that a move needs is read from the
study, so a search resumes where it stopped.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from optuna import Study
from optuna.distributions import BaseDistribution, CategoricalDistribution, IntDistribution
from optuna.samplers import BaseSampler
from optuna.trial import FrozenTrial, TrialState

_HEARING = 2.0
_SPIRAL = 1.0
_LEVY_INDEX, _LEVY_STEP = 1.5, 0.5
# Mantegna's scale, with which a ratio of normal variables has a Lévy tail.
_LEVY_SCALE = (
    math.gamma(1 + _LEVY_INDEX)
    * math.sin(math.pi * _LEVY_INDEX / 2)
    / (math.gamma((1 + _LEVY_INDEX) / 2) * _LEVY_INDEX * 2 ** ((_LEVY_INDEX - 1) / 2))
) ** (1 / _LEVY_INDEX)


class SandCatSampler(BaseSampler):
    """Searches `space`, ranging widely at first and closing in as `trials` run out."""

    def __init__(
        self, space: Mapping[str, BaseDistribution], trials: int, seed: int = 0, cats: int = 5
    ) -> None:
        self._space = dict(space)
        self._trials = trials
        self._seed = seed
        self._cats = cats

    def infer_relative_search_space(
        self, study: Study, trial: FrozenTrial
    ) -> dict[str, BaseDistribution]:
        return self._space

    def sample_relative(
        self, study: Study, trial: FrozenTrial, search_space: dict[str, BaseDistribution]
    ) -> dict[str, Any]:
        done = study.get_trials(deepcopy=False, states=[TrialState.COMPLETE])
        own = [t for t in done if (t.number - trial.number) % self._cats == 0]
        if own:
            best, last = self._position(study.best_trial), self._position(own[-1])
            position = self._move(best, last, trial.number)
        else:
            position = self._start(trial.number)
        places = zip(self._space.items(), position.clip(-1, 1), strict=True)
        return {name: _value(kind, (float(place) + 1) / 2) for (name, kind), place in places}

    def sample_independent(
        self, study: Study, trial: FrozenTrial, param_name: str, param_distribution: Any
    ) -> Any:
        raise ValueError(f"{param_name} is not in the space that the swarm was given")

    def _start(self, number: int) -> np.ndarray:
        """The logistic map, which is chaotic at 4, scatters the swarm."""
        chaos: Any = np.random.default_rng(self._seed).uniform(0.05, 0.95, len(self._space))
        for _ in range(number + 1):
            chaos = 4 * chaos * (1 - chaos)
        return 2 * chaos - 1

    def _move(self, best: np.ndarray, last: np.ndarray, number: int) -> np.ndarray:
        rng, size = np.random.default_rng([self._seed, number]), len(best)
        hearing = _HEARING * max(1 - number / self._trials, 1 / self._trials)
        reach = hearing * rng.random()
        if abs(hearing * rng.uniform(-1, 1)) > 1:
            turn = rng.uniform(-1, 1, size)
            spiral = np.exp(_SPIRAL * turn) * np.cos(2 * np.pi * turn)
            return spiral * reach * (best - rng.random(size) * last)
        # A flight is a multiple of the way to the prey, so the cat that holds it can only pounce.
        if rng.random() < 0.5 and (best != last).any():
            levy = rng.normal(0, _LEVY_SCALE, size) / abs(rng.normal(size=size)) ** (
                1 / _LEVY_INDEX
            )
            return best + (best - last) * _LEVY_STEP * levy
        angle = rng.uniform(0, 2 * np.pi, size)
        return best - abs(rng.random(size) * best - last) * reach * np.cos(angle)

    def _position(self, trial: FrozenTrial) -> np.ndarray:
        """From -1 to 1 on each axis: the moves lean towards zero, which is then the middle."""
        shares = [_share(kind, trial.params[name]) for name, kind in self._space.items()]
        return 2 * np.array(shares) - 1


def _value(kind: Any, share: float) -> Any:
    if isinstance(kind, CategoricalDistribution):
        return kind.choices[min(int(share * len(kind.choices)), len(kind.choices) - 1)]
    low, high = kind.low, kind.high
    value = low * (high / low) ** share if kind.log else low + (high - low) * share
    if kind.step:
        value = low + round((value - low) / kind.step) * kind.step
    value = min(max(value, low), high)
    return int(value) if isinstance(kind, IntDistribution) else value


def _share(kind: Any, value: Any) -> float:
    if isinstance(kind, CategoricalDistribution):
        return (kind.choices.index(value) + 0.5) / len(kind.choices)
    scale = math.log if kind.log else float
    return (scale(value) - scale(kind.low)) / (scale(kind.high) - scale(kind.low) or 1)
