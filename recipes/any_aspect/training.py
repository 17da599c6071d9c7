"""One stage of training, which goes on from its last snapshot after an interruption."""

import random
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from absa_demo import Analyzer
from absa_demo.checkpoint.config import Checkpoint, Config
from absa_demo.checkpoint.weights import build_network
from absa_demo.models.batch import Batch, group_by_length
from absa_demo.models.encoders.naming import NamingEncoder
from absa_demo.models.heads.named_capsules import NamedCapsules
from absa_demo.models.network import Network
from absa_demo.text.tokens import word_keys
from absa_demo.text.vocabulary import Vocabulary
from recipes.any_aspect.batches import Questions
from recipes.any_aspect.filing import Tree
from recipes.any_aspect.losses import aspect_loss, meaning_loss
from recipes.any_aspect.sentences import Sentence

_BATCH_SENTENCES, _BATCH_PIECES, _EMBEDDED_AT_ONCE = 48, 512, 64
_WARM_UP_STEPS, _SNAPSHOT_STEPS = 30, 100
_PROJECTION_SLOWER = 15  # it starts near its answer, and has many weights to go astray


@dataclass(frozen=True, kw_only=True)
class Stage:
    adapter_learning_rate: float
    head_learning_rate: float
    frozen_layers: int = 0  # at the bottom of the base, which makes a step cheaper
    learns_names: bool = False  # of the product's issues, which takes a trained model to read them


def train_once(
    folder: Path,
    stage: Stage,
    config: Config,
    lessons: Callable[[Network], list[Sentence]],
    start: Analyzer | None = None,
    trees: Sequence[Tree] = (),
) -> Analyzer:
    """Return the model in `folder`, trained first unless an earlier run left it there."""
    if not folder.exists():
        torch.manual_seed(0)
        network = build_network(config, Vocabulary([], frozenset()))
        if start:
            network.encoder.start_from(start.checkpoint.network.encoder)
            network.head.load_state_dict(start.checkpoint.network.head.state_dict(), strict=False)
        network.encoder.prepare(trainable=True)
        sentences = lessons(network)
        snapshot = folder.with_name(f"{folder.name}.snapshot")
        folder.parent.mkdir(parents=True, exist_ok=True)
        fit(network, sentences, stage, snapshot, trees)
        words = frozenset(
            word for sentence in sentences for word in sentence.clean_words or sentence.words
        )
        if start:
            words |= start.checkpoint.vocabulary.training_words
        checkpoint = Checkpoint(config, Vocabulary([], words), network)
        Analyzer(checkpoint, folder.name).save_pretrained(folder)
        snapshot.unlink(missing_ok=True)
    return Analyzer.from_pretrained(folder)


def embed(network: Network, texts: Sequence[Sequence[str]]) -> Tensor:
    """Return the untuned base's vector for the words of each text."""
    assert isinstance(network.encoder, NamingEncoder)
    order = torch.tensor([sum(map(len, words)) for words in texts]).argsort(stable=True)
    vectors = [
        network.encoder.read_names([texts[index] for index in group.tolist()])
        for group in torch.split(order, _EMBEDDED_AT_ONCE)
    ]
    return torch.cat(vectors)[order.argsort()]


def fit(
    network: Network, sentences: list[Sentence], stage: Stage, snapshot: Path, trees: Sequence[Tree]
) -> None:
    """Make one pass over the sentences, in batches of similar length."""
    encoder, head, chooser = network.encoder, network.head, random.Random(0)
    assert isinstance(encoder, NamingEncoder)
    assert isinstance(head, NamedCapsules)
    encoder.transformer.encoder.layer[: stage.frozen_layers].requires_grad_(False)
    chooser.shuffle(sentences)
    questions = Questions(sentences, lambda names: embed(network, list(map(word_keys, names))))
    by_name = {s.says.name: s.says.vector for s in sentences if s.says.vector is not None}
    landmarks = torch.stack(list(by_name.values()))
    inputs = [encoder.tokenizer.encode(sentence.words) for sentence in sentences]
    lengths = [len(tokens.ids) + len(encoder.tokenizer.marks) for tokens in inputs]
    order = sorted(range(len(inputs)), key=lengths.__getitem__)
    batches = list(group_by_length(order, lengths, _BATCH_SENTENCES, _BATCH_PIECES))
    chooser.shuffle(batches)

    weights = [*encoder.pretrained, *head.parameters()]
    optimizer = _optimizer(encoder, head, stage)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / _WARM_UP_STEPS, 1, 2 * (1 - step / len(batches)))
    )
    state = _State(weights, optimizer, schedule, chooser)
    if snapshot.exists():
        state.load(snapshot)

    own_capsules = head.capsules, head.biases
    for group in batches[schedule.last_epoch :]:
        batch = [sentences[index] for index in group]
        targets = questions.ask(batch, chooser)
        head.capsules, head.biases = targets.capsules, torch.zeros(len(targets.capsules))
        encoded = encoder(Batch.of([inputs[index] for index in group]))
        scores, says = head(encoded), [each.says for each in batch]
        loss = aspect_loss(scores, targets, encoded.attendable)
        loss = loss + meaning_loss(scores.meaning, says, landmarks)
        loss = loss + sum(tree.loss(scores.meaning.vector, says) for tree in trees)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if schedule.last_epoch % _SNAPSHOT_STEPS == 0:
            state.save(snapshot)
            print(f"  step {schedule.last_epoch} of {len(batches)}", file=sys.stderr)
    head.capsules, head.biases = own_capsules


def _optimizer(encoder: NamingEncoder, head: NamedCapsules, stage: Stage) -> torch.optim.Optimizer:
    named, rate = dict(head.named_parameters()), stage.head_learning_rate
    projection = [named.pop(name) for name in list(named) if name.startswith("meaning.project")]
    groups = [
        {"params": encoder.pretrained, "lr": stage.adapter_learning_rate},
        {"params": list(named.values()), "lr": rate},
        {"params": projection, "lr": rate / _PROJECTION_SLOWER},
    ]
    return torch.optim.AdamW(groups, weight_decay=0.01, fused=True)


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
