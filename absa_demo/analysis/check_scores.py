"""How often a model agrees with the checks that were drawn at random and kept out of training."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from absa_demo.analysis.checks import Check
from absa_demo.analysis.column_prior import apply_side
from absa_demo.analysis.figures import wilson
from absa_demo.data.labels.codes import ABSENT
from absa_demo.inference.analyzer import Analyzer


@dataclass(frozen=True)
class Agreement:
    sentences: int
    right: int  # sentences in which every aspect and polarity is right
    mistakes: Counter[str]  # by aspect

    @property
    def interval(self) -> tuple[float, float]:
        low, high = wilson(pd.Series([self.right]), self.sentences)
        return float(low.iloc[0]), float(high.iloc[0])


def agreement(analyzer: Analyzer, checks: Sequence[Check]) -> Agreement | None:
    """Score the model on the held-out checks, if it can be scored on any."""
    held_out = [check for check in checks if check.is_held_out and check.labels_for(analyzer.info)]
    right, mistakes = 0, Counter[str]()
    for check, prediction in zip(held_out, analyzer.predict(c.text for c in held_out), strict=True):
        detected = (apply_side(prediction, check.side) if check.side else prediction).detected
        answer = {result.aspect: result.polarity for result in detected}
        labels = check.labels_for(analyzer.info)
        wrong = [name for name, label in labels.items() if answer.get(name, ABSENT) != label]
        right += not wrong
        mistakes.update(wrong)
    return Agreement(len(held_out), right, mistakes) if held_out else None
