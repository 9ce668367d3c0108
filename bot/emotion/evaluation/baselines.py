"""Word counts and a linear model: what a network has to beat. They give an emotion and no flags."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.naive_bayes import ComplementNB
from sklearn.svm import LinearSVC

from ..examples import Example
from ..windows import normalise

# Each from its strength of regularisation, with the strengths to try.
BASELINES: dict[str, tuple[Callable[[float], Any], Sequence[float]]] = {
    "tfidf-svm": (
        lambda c: LinearSVC(C=c, class_weight="balanced", dual=True, random_state=0),
        (0.03, 0.1, 0.3, 1),
    ),
    "tfidf-logistic": (
        lambda c: LogisticRegression(C=c, class_weight="balanced", solver="newton-cg", tol=0.01),
        (0.3, 1, 3, 10),
    ),
    "tfidf-bayes": (lambda alpha: ComplementNB(alpha=alpha), (0.1, 0.3, 1, 3)),
}
# With more messages than this, a word or a pair that only one of them has is left out.
_MANY = 1000


def baseline_scores(
    name: str,
    training: Sequence[Example],
    validation: Sequence[Example],
    read: Sequence[Example],
    labels: Sequence[str],
) -> np.ndarray:
    """A one under the chosen label of each of `read`. `validation` picks the regularisation."""
    make, strengths = BASELINES[name]
    if not validation:
        strengths, validation = (1,), training
    counter = TfidfVectorizer(
        preprocessor=normalise,
        token_pattern=r"\w+(?:'\w+)?|[^\w\s]{1,3}",
        ngram_range=(1, 2),
        min_df=2 if len(training) > _MANY else 1,
        sublinear_tf=True,
    )
    learnt = counter.fit_transform([e.text for e in training])
    models = [make(strength).fit(learnt, [e.emotion for e in training]) for strength in strengths]
    held, truth = counter.transform([e.text for e in validation]), [e.emotion for e in validation]
    scores = [f1_score(truth, model.predict(held), average="macro") for model in models]
    found = models[np.argmax(scores)].predict(counter.transform([e.text for e in read]))
    return (found[:, None] == np.array(labels)).astype(float)
