"""The default model's last stage: it learns to attend to a dish, also to one that it never met.

The model is its own teacher on ordinary sentences, which keeps it from forgetting.
"""

import copy
import random
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor

from absa_demo import Analyzer, Example
from absa_demo.checkpoint.weights import compress, restore
from absa_demo.models.batch import Scores
from absa_demo.models.network import Network
from absa_demo.text.tokens import fingerprint, word_keys
from absa_demo.text.vocabulary import UNKNOWN
from absa_demo.training.dataset import Dataset, SoftLabels, build_dataset
from benchmarks.rare_words import DOMAINS, found_share
from recipes.bundling import validation_score
from recipes.hard_sentences import hard_sentences, terse_sentences
from recipes.restaurant_data import Restaurants, emoji_sentences, joined_sentences
from recipes.restaurant_terms import Phrase, Term, find_terms, hide_term, read_terms
from recipes.teaching import label
from recipes.toughening import rated_sentences

SETTINGS = {"epochs": 2, "batch_size": 64, "learning_rate": 6e-4, "word_dropout": 0.03}
_TERSE, _HARD_EACH, _POINTING_WEIGHT = 4000, 8, 0.1
_BLENDS = (0.6, 0.8, 1.0)  # shares of the way from the old weights to the new, to choose from
# The tests' cases name these, so no made sentence of this stage does.
_TESTED_WORDS = {"pizza", "wings", "pasta", "waiter"}


class Lessons(NamedTuple):
    dataset: Dataset
    terms: list[list[tuple[int, int]]]  # for each text, the (aspect, word) pairs to attend to


def _made_sentences(terms: dict[Phrase, Term]) -> list[Example]:
    nouns: dict[str, list[str]] = {}
    for phrase, (aspect, count) in terms.items():
        if len(phrase) <= 2 and _TESTED_WORDS.isdisjoint(phrase):
            nouns.setdefault(aspect, []).extend([" ".join(phrase)] * min(count, 20))
    return terse_sentences(nouns, _TERSE) + hard_sentences(_HARD_EACH) + emoji_sentences(300)


def _lessons(
    model: Analyzer,
    examples: Sequence[Example],
    soft_labels: Sequence[SoftLabels],
    terms: dict[Phrase, Term],
) -> Lessons:
    """Return each text as it is, and some again with a term hidden and the same labels."""
    vocabulary, chooser = model.checkpoint.vocabulary, random.Random(0)
    plain = build_dataset(examples, soft_labels, vocabulary, model.config)
    assert plain.soft_labels is not None
    texts = [(e.text, list(e.labels or ())) for e in examples] + [
        (text, [aspect for aspect, each in soft.items() if sum(each.values()) >= 0.5])
        for text, soft in soft_labels
    ]
    lessons = []
    for number, (text, aspects) in enumerate(texts):
        keys = word_keys(text)
        places = find_terms(keys, terms, aspects)
        # "Rude" tells as much of the service as "waiter" does, so only dishes are pointed at.
        lessons.append((number, plain.rows[number], [p for p in places if p.aspect == "food"]))
        if places and (hidden := hide_term(keys, places, terms, chooser)):
            lessons.append((number, vocabulary.encode(hidden[0]), [hidden[1]]))
    numbers = [number for number, _, _ in lessons]
    return Lessons(
        Dataset([row for _, row, _ in lessons], plain.targets[numbers], plain.soft_labels[numbers]),
        [
            [(model.aspects.index(p.aspect), at) for p in places for at in range(p.start, p.end)]
            for _, _, places in lessons
        ],
    )


def _pointing_loss(scores: Scores, terms: list[list[tuple[int, int]]]) -> Tensor:
    """Return minus the log of the attention on an aspect's terms, as a mean over the texts."""
    attention = scores.attentions["aspect"]
    on_term = torch.zeros_like(attention, dtype=torch.bool)
    for row, pairs in enumerate(terms):
        for aspect, word in pairs:
            on_term[row, aspect, word] = True
    shares = (attention * on_term).sum(-1)[on_term.any(-1)]
    return -(shares + 1e-6).log().sum() / len(terms)


def _learn(network: Network, lessons: Lessons) -> None:
    dataset, shuffler = lessons.dataset, random.Random(0)
    assert dataset.soft_labels is not None
    size, epochs = int(SETTINGS["batch_size"]), int(SETTINGS["epochs"])
    groups = [group for _ in range(epochs) for group in dataset.groups(size, shuffler)]
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0, fused=True)
    torch.manual_seed(0)
    for step, group in enumerate(groups):
        done = (step + 0.5) / len(groups)
        optimizer.param_groups[0]["lr"] = SETTINGS["learning_rate"] * min(20 * done, 1 - done)
        batch, targets = dataset.take(group, network.device)
        dropped = torch.rand(batch.ids.shape) < SETTINGS["word_dropout"]
        scores = network(replace(batch, ids=batch.ids.masked_fill(dropped, UNKNOWN)))
        loss = (
            network.head.loss(scores, targets)
            + network.head.teaching_loss(scores, dataset.soft_labels[group])
            + _POINTING_WEIGHT * _pointing_loss(scores, [lessons.terms[row] for row in group])
        )
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(network.head.parameters(), 5.0)
        optimizer.step()


def _blends(start: Analyzer, learned: Analyzer) -> Iterator[Analyzer]:
    old, new = (model.checkpoint.network.state_dict() for model in (start, learned))
    for share in _BLENDS:
        network = copy.deepcopy(learned.checkpoint.network)
        network.load_state_dict({name: old[name].lerp(new[name], share) for name in old})
        rounded = restore(learned.config, learned.checkpoint.vocabulary, compress(network))
        yield Analyzer(replace(learned.checkpoint, network=rounded), f"blend {share}")


def _trained(run: Namespace, sets: Restaurants, start: Analyzer) -> Analyzer:
    labelled, terms = sets.training + sets.extra, read_terms(run.data, sets.held_out)
    taken = sets.held_out | {fingerprint(example.text) for example in labelled}
    made = [e for e in _made_sentences(terms) if fingerprint(e.text) not in taken]
    examples = labelled + joined_sentences(sets.training, 500) + made
    teacher = Analyzer(start.checkpoint, "toughened")
    soft_labels = label(teacher, list(rated_sentences(run.data, taken)), run.runs, False)
    lessons = _lessons(start, examples, soft_labels, terms)
    network = copy.deepcopy(start.checkpoint.network).train().requires_grad_()
    _learn(network, lessons)
    vocabulary = start.checkpoint.vocabulary
    texts = [example.text for example in examples] + [soft.text for soft in soft_labels]
    seen = vocabulary.training_words.union(*map(word_keys, texts))
    settings: dict[str, str | int | float] = {
        **SETTINGS,
        "seed": 0,
        "training_texts": len(lessons.terms),
    }
    config = replace(start.config, provenance=replace(start.config.provenance, settings=settings))
    checkpoint = replace(
        start.checkpoint,
        config=config,
        vocabulary=replace(vocabulary, training_words=seen),
        network=network,
    )
    return Analyzer(checkpoint, start.name)


def pointed(run: Namespace, sets: Restaurants, start: Analyzer) -> Analyzer:
    """Train on, and return the blend of old and new weights that does best on validation data."""
    if not (folder := run.runs / f"{run.name}-pointed").exists():
        _trained(run, sets, start).save_pretrained(folder)

    def merit(model: Analyzer) -> float:
        dishes = found_share(model, DOMAINS["dishes"], run.data, "dev")
        print(f"{model.name}: {dishes:.0%} of unseen dishes found", file=sys.stderr)
        return validation_score(model, sets.validation) + 0.05 * dishes

    return max(_blends(start, Analyzer.from_pretrained(folder)), key=merit)
