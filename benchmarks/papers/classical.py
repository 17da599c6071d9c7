"""KNN, LR and SVM for aspect detection, as in section 4.2.1 of the AS-Capsules paper."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

from absa_demo import Example
from absa_demo.evaluation.metrics import Answer, score
from absa_demo.schema import NO_POLARITY
from absa_demo.text.tokens import word_keys
from benchmarks.papers.protocols import Protocol

Detector = Callable[[Sequence[str]], list[Sequence[str]]]  # texts -> the aspects of each
_CHOICES = {"knn": (1, 3, 5, 10, 20), "lr": (0.1, 1, 10, 100), "svm": (0.01, 0.1, 1, 10)}


def _features(longest: int) -> CountVectorizer:
    return CountVectorizer(
        tokenizer=word_keys, token_pattern=None, ngram_range=(1, longest), binary=True
    )


def _nearest_neighbours(training: list[Example], k: int) -> Detector:
    words = _features(1)
    known = words.fit_transform([example.text for example in training])

    def detect(texts: Sequence[str]) -> list[Sequence[str]]:
        lengths = np.array([[len(set(word_keys(text)))] for text in texts])
        dice = 2 * (words.transform(texts) @ known.T).toarray() / (lengths + known.sum(1).A1)
        found: list[Sequence[str]] = []
        for row in np.argsort(-dice, kind="stable")[:, :k]:
            labels = [training[index].labels or {} for index in row]
            [(usual, _)] = Counter(map(len, labels)).most_common(1)
            aspects = Counter(aspect for each in labels for aspect in each)
            found.append([aspect for aspect, _ in aspects.most_common(usual)])
        return found

    return detect


def _linear(training: list[Example], classifier: Any) -> Detector:
    grams, aspects = _features(2), MultiLabelBinarizer()
    model = OneVsRestClassifier(classifier).fit(
        grams.fit_transform([example.text for example in training]),
        aspects.fit_transform([list(example.labels or ()) for example in training]),
    )
    return lambda texts: list(aspects.inverse_transform(model.predict(grams.transform(texts))))


def _score(detect: Detector, examples: list[Example]) -> dict[str, Any]:
    found = detect([example.text for example in examples])
    answers = [Answer(dict.fromkeys(aspects, NO_POLARITY), {}) for aspects in found]
    return score([example.labels or {} for example in examples], answers, judges=False)


def run_classical(system: str, protocol: Protocol) -> tuple[dict[str, Any], dict[str, Any]]:
    """The settings chosen on validation data, and the scores on each test set."""

    def fit(choice: float) -> Detector:
        if system == "knn":
            return _nearest_neighbours(protocol.training, int(choice))
        kind = partial(LogisticRegression, solver="liblinear") if system == "lr" else LinearSVC
        return _linear(protocol.training, kind(C=choice, max_iter=5000, random_state=0))

    fitted = {choice: fit(choice) for choice in _CHOICES[system]}
    best = max(
        fitted, key=lambda choice: _score(fitted[choice], protocol.validation)["detection_f1"]
    )
    scores = {name: _score(fitted[best], test) for name, test in protocol.tests.items()}
    return {"k" if system == "knn" else "C": best}, scores
