"""Tunes a model's head on a few labels. The encoder stays as it is, so it reads each text once."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn import functional

from absa_demo.inference.analyzer import Analyzer
from absa_demo.models.batch import ABSENT, UNJUDGED, Scores, group_by_length
from absa_demo.models.network import Encoded
from absa_demo.schema import Example, InputError
from absa_demo.training.progress import Progress, Watcher

MAX_WORDS = 1_000_000  # their states stay in memory, at 3 KB a word
_WORDS_AT_ONCE = 2500
_STEPS_AN_EPOCH = 10  # only for showing progress


@dataclass(frozen=True)
class EncodedTexts:
    """A batch of texts, each of one or more sentences."""

    sentences: Encoded
    owners: Tensor  # (texts, sentences), true where the sentence is the text's
    targets: Tensor  # (texts, aspects)

    def scores(self, head: Callable[[Encoded], Scores]) -> Scores:
        """Score each aspect of a text by its likeliest sentence, as a Prediction does."""
        found = head(self.sentences)
        own = found.detection.masked_fill(~self.owners[..., None], -torch.inf)  # (texts, S, A)
        detection, best = own.max(1)
        aspects = torch.arange(best.size(1), device=best.device)
        return Scores(detection, found.polarity[best, aspects], {})


@torch.no_grad()
def encode_texts(
    analyzer: Analyzer, examples: Sequence[Example], at_once: int = 128
) -> list[EncodedTexts]:
    """Encode examples whose labels are in the model's names, in batches of similar length."""
    config, device = analyzer.config, analyzer.device
    analyzer.prepare()
    splits = [config.read_words(e.text) for e in examples]
    lengths = [len(split) * max((len(s.keys) for s in split), default=0) for split in splits]
    if sum(lengths) > MAX_WORDS:
        raise InputError(
            f"Updating a model takes up to {MAX_WORDS:,} words of labelled text. With more, train "
            "a new model of the encoder preset."
        )
    order = sorted(filter(lengths.__getitem__, range(len(examples))), key=lengths.__getitem__)
    tokenizer, batches = analyzer.checkpoint.network.encoder.tokenizer, []
    for group in group_by_length(order, lengths, at_once, _WORDS_AT_ONCE):
        inputs = [tokenizer.encode(sentence.keys) for at in group for sentence in splits[at]]
        owners = torch.tensor([row for row, at in enumerate(group) for _ in splits[at]])
        targets = [
            [_target(examples[at], a, config.polarities) for a in config.aspects] for at in group
        ]
        batches.append(
            EncodedTexts(
                analyzer.runtime.encode(inputs),
                functional.one_hot(owners).T.bool().to(device),
                torch.tensor(targets, device=device),
            )
        )
    return batches


def _target(example: Example, aspect: str, polarities: Sequence[str]) -> int:
    polarity = (example.labels or {}).get(aspect)
    if polarity is None:
        return UNJUDGED if aspect in example.unjudged else ABSENT
    return polarities.index(polarity) if polarity in polarities else UNJUDGED


def decisive(scores: Scores, analyzer: Analyzer) -> Scores:
    """Return calibrated logits, with those of detection at zero on the model's threshold."""
    detection, polarity = analyzer.config.temperatures
    threshold = torch.tensor(analyzer.config.threshold).logit(1e-4).item()
    return replace(
        scores,
        detection=scores.detection / detection - threshold,
        polarity=scores.polarity / polarity,
    )


def descend(
    schedule: torch.optim.lr_scheduler.LRScheduler,
    losses: Iterable[Callable[[], Tensor]],
    steps: int,
    watch: Watcher,
) -> None:
    """Take a step on each loss, until `watch` asks to stop."""
    optimizer, started = schedule.optimizer, time.monotonic()
    for step, compute in zip(range(1, steps + 1), losses, strict=False):
        optimizer.zero_grad()
        torch.autograd.backward(loss := compute())
        optimizer.step()
        schedule.step()
        seconds = time.monotonic() - started
        if watch(Progress(step / _STEPS_AN_EPOCH, steps // _STEPS_AN_EPOCH, loss.item(), seconds)):
            return
