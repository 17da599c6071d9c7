"""One stage of training, which goes on from its last snapshot after an interruption."""

import random
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from absa_demo import Analyzer
from absa_demo.checkpoint.config import Checkpoint, Config
from absa_demo.checkpoint.weights import build_network
from absa_demo.models.batch import Batch, Scores, group_by_length
from absa_demo.models.encoders.naming import NamingEncoder
from absa_demo.models.heads.named_capsules import NamedCapsules
from absa_demo.models.network import Network
from absa_demo.text.tokens import word_keys
from absa_demo.text.vocabulary import Vocabulary
from recipes.any_aspect.batches import NO_POLARITY, Questions, Targets, draw_sentences
from recipes.any_aspect.sentences import Sentence, training_sentences
from recipes.any_aspect.sets import LabelledSet
from recipes.any_aspect.topics import WRITTEN
from recipes.any_aspect.written import written_sentences

_BATCH_SENTENCES, _BATCH_PIECES, _NAMES_AT_ONCE = 48, 512, 200
_WARM_UP_STEPS, _SNAPSHOT_STEPS = 30, 100
_DETECTION_WEIGHT, _ATTENTION_WEIGHT = 1 / 3, 0.3


@dataclass(frozen=True, kw_only=True)
class Stage:
    sets: Sequence[LabelledSet]
    sentences: int  # how many it draws from them
    adapter_learning_rate: float
    head_learning_rate: float
    frozen_layers: int = 0  # at the bottom of the base, which makes a step cheaper


def train_once(
    folder: Path, data: Path, stage: Stage, config: Config, start: Analyzer | None = None
) -> Analyzer:
    """Return the model in `folder`, trained first unless an earlier run left it there."""
    if not folder.exists():
        torch.manual_seed(0)
        chooser = random.Random(0)
        by_set = _sentences_by_set(data, stage.sets)
        sentences = draw_sentences(by_set, stage.sets, stage.sentences, chooser)
        words = frozenset(word for sentence in sentences for word in sentence.words)
        if start:
            words |= start.checkpoint.vocabulary.training_words
        vocabulary = Vocabulary([], words)
        network = build_network(config, vocabulary)
        if start:
            network.encoder.start_from(start.checkpoint.network.encoder)
            network.head.load_state_dict(start.checkpoint.network.head.state_dict())
        snapshot = folder.with_name(f"{folder.name}.snapshot")
        folder.parent.mkdir(parents=True, exist_ok=True)
        fit(network, sentences, stage, chooser, snapshot)
        Analyzer(Checkpoint(config, vocabulary, network), folder.name).save_pretrained(folder)
        snapshot.unlink(missing_ok=True)
    return Analyzer.from_pretrained(folder)


def _sentences_by_set(data: Path, sets: Sequence[LabelledSet]) -> dict[str, list[Sentence]]:
    real = [each for each in sets if each.name != WRITTEN]
    by_set = training_sentences(data, real)
    by_kind: dict[str, list[Sentence]] = defaultdict(list)
    for each in real:
        if not each.noisy:
            by_kind[each.kind] += by_set[each.name]
    return by_set | ({WRITTEN: written_sentences(by_kind)} if len(real) < len(sets) else {})


def fit(
    network: Network,
    sentences: list[Sentence],
    stage: Stage,
    chooser: random.Random,
    snapshot: Path,
) -> None:
    """Make one pass over the sentences, in batches of similar length."""
    encoder, head = network.encoder, network.head
    assert isinstance(encoder, NamingEncoder)
    assert isinstance(head, NamedCapsules)
    encoder.prepare(trainable=True)
    encoder.transformer.encoder.layer[: stage.frozen_layers].requires_grad_(False)
    questions = Questions(sentences, stage.sets, partial(_read_names, encoder))
    inputs = [encoder.tokenizer.encode(sentence.words) for sentence in sentences]
    lengths = [len(tokens.ids) + len(encoder.tokenizer.marks) for tokens in inputs]
    order = sorted(range(len(inputs)), key=lengths.__getitem__)
    batches = list(group_by_length(order, lengths, _BATCH_SENTENCES, _BATCH_PIECES))
    chooser.shuffle(batches)

    weights = [*encoder.pretrained, *head.parameters()]
    groups = [
        {"params": encoder.pretrained, "lr": stage.adapter_learning_rate},
        {"params": list(head.parameters()), "lr": stage.head_learning_rate},
    ]
    optimizer = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / _WARM_UP_STEPS, 1 - step / len(batches))
    )
    state = _State(weights, optimizer, schedule, chooser)
    if snapshot.exists():
        state.load(snapshot)

    own_capsules = head.capsules, head.biases
    for group in batches[schedule.last_epoch :]:
        targets = questions.ask([sentences[index] for index in group], chooser)
        head.capsules, head.biases = targets.capsules, torch.zeros(len(targets.capsules))
        encoded = encoder(Batch.of([inputs[index] for index in group]))
        loss = _loss(head(encoded), targets, encoded.attendable)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if schedule.last_epoch % _SNAPSHOT_STEPS == 0:
            state.save(snapshot)
            print(f"  step {schedule.last_epoch} of {len(batches)}", file=sys.stderr)
    head.capsules, head.biases = own_capsules


def _read_names(encoder: NamingEncoder, names: list[str]) -> Tensor:
    order = torch.tensor([len(name) for name in names]).argsort(stable=True)
    capsules = [
        encoder.read_names([word_keys(names[index]) for index in group.tolist()])
        for group in torch.split(order, _NAMES_AT_ONCE)
    ]
    return torch.cat(capsules)[order.argsort()]


def _loss(scores: Scores, targets: Targets, attendable: Tensor) -> Tensor:
    detection = functional.binary_cross_entropy_with_logits(
        scores.detection, targets.mentioned, targets.weights, reduction="sum"
    )
    judged = targets.polarities != NO_POLARITY
    polarity = functional.cross_entropy(
        scores.polarity[judged], targets.polarities[judged], reduction="none"
    )
    loss = _DETECTION_WEIGHT * detection / len(attendable) + _mean(polarity)
    # Every state knows the whole sentence, so attention would rest anywhere unless it is told.
    for name, marked in targets.words.items():
        wanted = marked * attendable[:, None]
        on_wanted = (scores.attentions[name] * wanted).sum(-1)[wanted.any(-1)]
        loss = loss - _ATTENTION_WEIGHT * _mean((on_wanted + 1e-4).log())
    return loss


def _mean(values: Tensor) -> Tensor:
    return values.sum() / max(1, len(values))


@dataclass(frozen=True)
class _State:
    """All that changes from step to step."""

    weights: list[torch.nn.Parameter]
    optimizer: torch.optim.Optimizer
    schedule: torch.optim.lr_scheduler.LambdaLR
    chooser: random.Random

    def save(self, path: Path) -> None:
        stored = {
            "weights": torch.nn.utils.parameters_to_vector(self.weights).detach(),
            "optimizer": self.optimizer.state_dict(),
            "schedule": self.schedule.state_dict(),
            "random": (self.chooser.getstate(), torch.get_rng_state()),
        }
        torch.save(stored, unfinished := path.with_suffix(".writing"))
        unfinished.replace(path)

    def load(self, path: Path) -> None:
        stored = torch.load(path, weights_only=True)
        torch.nn.utils.vector_to_parameters(stored["weights"], self.weights)
        self.optimizer.load_state_dict(stored["optimizer"])
        self.schedule.load_state_dict(stored["schedule"])
        self.chooser.setstate(stored["random"][0])
        torch.set_rng_state(stored["random"][1])
