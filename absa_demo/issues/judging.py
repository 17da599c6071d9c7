"""From a model's scores for one sentence to the themes that the sentence is about.

A theme needs two witnesses: the model and one of its cues. With no cue the model must be far surer,
and only its likeliest theme counts. Each bar is a multiple of the odds at the model's threshold.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from absa_demo.analysis.column_prior import apply_side
from absa_demo.aspects.cues import has_cue
from absa_demo.aspects.harms import harms_in
from absa_demo.aspects.issue_lists import Theme
from absa_demo.aspects.syntax import NamedAspect
from absa_demo.issues.sentences import Distinct, is_telling
from absa_demo.schema import Prediction

# It stands last in every list, and draws the verdicts that give no reason away from the themes.
OVERALL = NamedAspect("overall", ("terrible experience", "great", "never again"))

_WITH_CUE, _WITHOUT_CUE, _WITHOUT_CUES = 0.6, 5.5, 2.0  # the last for languages that have none
_BESIDE_ANOTHER = 1.1  # for a theme in a sentence that is clearly more about another
_LEAD = 1.5  # of a theme with no cue over the next one
_OPINION = 0.6  # the probability of a side, from which a sentence takes it
_SIDES = {"issue": -1, "harm": -1, "loved": 1}


class Judgement(NamedTuple):
    side: int
    confidence: float
    strengths: dict[str, float]  # by the theme's name; above 1 where a cue is there too


def judge(
    prediction: Prediction, sentence: Distinct, themes: Sequence[Theme], has_cues: bool
) -> Judgement:
    """Judge a sentence that was read for the themes and then `OVERALL`."""
    if sentence.prior:
        prediction = apply_side(prediction, sentence.prior)
    read = max(prediction.sentences, key=lambda each: len(each.starts), default=None)
    is_unreadable = has_cues and not any(map(str.isascii, sentence.words.split()))
    if read is None or is_unreadable or not any(read.probabilities):
        return Judgement(0, 0.0, {})
    info, threshold = prediction.info, prediction.threshold
    found = np.array(read.probabilities).clip(0, 0.999)
    odds = found / (1 - found) * (1 - threshold) / threshold
    sentiments = np.array(read.sentiments).reshape(len(found), -1)
    signs = np.array([info.side(name) for name in info.polarities])
    shares = {side: sentiments[:, signs == side].sum(1) for side in (-1, 1)}
    agrees = [shares[_SIDES[theme.kind]][at] >= _OPINION for at, theme in enumerate(themes)]

    cued = [
        at
        for at, theme in enumerate(themes)
        if theme.kind != "harm" and agrees[at] and odds[at] >= _WITH_CUE
        if has_cue(theme.cues, sentence.words)
    ]
    # In "noise from the breakfast room" breakfast is faint beside noise, and is no issue.
    floor = min(_BESIDE_ANOTHER, odds[cued].max(initial=0) / _LEAD**2)
    strengths = {themes[at].name: 1 + float(found[at]) for at in cued if odds[at] >= floor}
    if not strengths and any(map(is_telling, sentence.words.split())):
        rivals = odds * [*agrees, True]
        second, best = np.argsort(rivals)[-2:]
        bar = max(_WITHOUT_CUE if has_cues else _WITHOUT_CUES, _LEAD * rivals[second])
        if best < len(themes) and rivals[best] >= bar:
            strengths[themes[best].name] = float(found[best])

    confidences = {side: float(np.average(share, weights=odds)) for side, share in shares.items()}
    side = max(confidences, key=confidences.__getitem__)
    if confidences[1] < _OPINION:
        strengths |= dict.fromkeys(harms_in(sentence.words), 1 + confidences[-1])
    return Judgement(side * (confidences[side] >= _OPINION), confidences[side], strengths)
