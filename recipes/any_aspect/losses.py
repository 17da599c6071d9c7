"""How wrong a batch's scores are: on its aspects, and on what its sentences say as a whole."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from absa_demo.models.batch import MeaningScores, Scores
from absa_demo.schema import HARMS
from recipes.any_aspect.batches import NO_POLARITY, Targets
from recipes.any_aspect.sentences import Says

_DETECTION_WEIGHT, _POLARITY_WEIGHT, _ATTENTION_WEIGHT = 1 / 3, 0.8, 0.3
_ACT_WEIGHTS = torch.tensor([2.0, 0.5, 0.7])  # complaint, praise, specific
_HARM_WEIGHTS = torch.tensor([1.0] + [2.0] * len(HARMS))  # a missed harm costs more than an alarm
_COSINE_WEIGHT, _RANKING_WEIGHT, _TEMPERATURE = 3.0, 0.4, 0.07


def aspect_loss(scores: Scores, targets: Targets, attendable: Tensor) -> Tensor:
    detection = functional.binary_cross_entropy_with_logits(
        scores.detection, targets.mentioned, targets.weights, reduction="sum"
    )
    judged = targets.polarities != NO_POLARITY
    polarity = functional.cross_entropy(
        scores.polarity[judged], targets.polarities[judged], reduction="none"
    )
    loss = _DETECTION_WEIGHT * detection / len(attendable) + _POLARITY_WEIGHT * _mean(polarity)
    # Every state knows the whole sentence, so attention would rest anywhere unless it is told.
    for name, marked in targets.words.items():
        wanted = marked * attendable[:, None]
        on_wanted = (scores.attentions[name] * wanted).sum(-1)[wanted.any(-1)]
        loss = loss - _ATTENTION_WEIGHT * _mean((on_wanted + 1e-4).log())
    return loss


def meaning_loss(scores: MeaningScores, says: Sequence[Says], landmarks: Tensor) -> Tensor:
    """`landmarks` (N, D) are vectors of issues, which a sentence must rank as its target does."""
    answers = [(each.complaint, each.praise, each.specific) for each in says]
    acts = torch.tensor([[-1.0 if act is None else float(act) for act in row] for row in answers])
    loss = functional.binary_cross_entropy_with_logits(
        scores.acts, acts.clamp(min=0), (acts >= 0) * _ACT_WEIGHTS, reduction="sum"
    )
    harms = [-1 if each.harm is None else ("", *HARMS).index(each.harm) for each in says]
    loss = loss + functional.cross_entropy(
        scores.harm, torch.tensor(harms), _HARM_WEIGHTS, ignore_index=-1, reduction="sum"
    )
    if known := {row: each.vector for row, each in enumerate(says) if each.vector is not None}:
        found, wanted = scores.vector[list(known)], torch.stack(list(known.values()))
        ranks, right = ((v @ landmarks.T / _TEMPERATURE).log_softmax(-1) for v in (found, wanted))
        loss = loss + _COSINE_WEIGHT * (1 - (found * wanted).sum(-1)).sum()
        loss = loss + _RANKING_WEIGHT * (right.exp() * (right - ranks)).sum()
    return loss / len(says)


def _mean(values: Tensor) -> Tensor:
    return values.sum() / max(1, len(values))
