"""The default model's fourth stage: terse verdicts ("Soggy fries!") and lists of scores.

Only the layers that give polarity are trained, so detection and the lists of aspect words stay as
they are. The model also relearns its own answers to ordinary sentences, so as not to forget them.
"""

import copy
import random
from argparse import Namespace
from dataclasses import replace

import torch

from absa_demo import Analyzer, Example
from absa_demo.models.network import Network
from absa_demo.text.tokens import fingerprint, word_keys
from absa_demo.training.dataset import Dataset, build_dataset
from recipes.hard_sentences import hard_sentences, terse_sentences
from recipes.restaurant_data import Restaurants, emoji_sentences
from recipes.restaurant_terms import Phrase, Term, read_terms
from recipes.teaching import label
from recipes.toughening import rated_sentences

_BATCH_SIZE, _LEARNING_RATE = 64, 3e-3
_POLARITY_LAYERS = ("head.attend.sentiment.", "head.classify.")
_TERSE, _HARD_EACH, _EMOJI = 4000, 8, 300
# The tests' cases name these, so no terse sentence does.
_TESTED_WORDS = {"pizza", "wings", "pasta", "waiter"}


def _made_sentences(terms: dict[Phrase, Term]) -> list[Example]:
    nouns: dict[str, list[str]] = {}
    for phrase, (aspect, count) in terms.items():
        if len(phrase) <= 2 and _TESTED_WORDS.isdisjoint(phrase):
            nouns.setdefault(aspect, []).extend([" ".join(phrase)] * min(count, 20))
    return terse_sentences(nouns, _TERSE) + hard_sentences(_HARD_EACH) + emoji_sentences(_EMOJI)


def _one_epoch(start: Network, dataset: Dataset) -> Network:
    """Return a copy of the network whose polarity layers have learned the dataset."""
    assert dataset.soft_labels is not None
    network = copy.deepcopy(start)
    trained = [
        weights.requires_grad_()
        for name, weights in network.named_parameters()
        if name.startswith(_POLARITY_LAYERS)
    ]
    groups = dataset.groups(_BATCH_SIZE, random.Random(0))
    optimizer = torch.optim.Adam(trained)
    for step, group in enumerate(groups):
        done = (step + 0.5) / len(groups)
        optimizer.param_groups[0]["lr"] = _LEARNING_RATE * min(20 * done, 1 - done)
        batch, targets = dataset.take(group, network.device)
        scores, soft_labels = network(batch), dataset.soft_labels[group].to(network.device)
        loss = network.head.loss(scores, targets) + network.head.teaching_loss(scores, soft_labels)
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        optimizer.step()
    return network


def _trained(run: Namespace, sets: Restaurants, start: Analyzer) -> Analyzer:
    labelled = [example.text for example in sets.training + sets.extra]
    taken = sets.held_out | set(map(fingerprint, labelled))
    made = _made_sentences(read_terms(run.data, sets.held_out))
    made = [example for example in made if fingerprint(example.text) not in taken]
    itself = Analyzer(start.checkpoint, "toughened")
    ordinary = (labelled, list(rated_sentences(run.data, taken)))
    own = [soft for texts in ordinary for soft in label(itself, texts, run.runs, bfloat16=False)]

    vocabulary = start.checkpoint.vocabulary
    dataset = build_dataset(made, own, vocabulary, start.config)
    texts = [example.text for example in made] + [soft.text for soft in own]
    seen = vocabulary.training_words.union(*map(word_keys, texts))
    settings: dict[str, str | int | float] = {
        "epochs": 1,
        "batch_size": _BATCH_SIZE,
        "learning_rate": _LEARNING_RATE,
        "seed": 0,
        "training_texts": len(texts),
    }
    checkpoint = replace(
        start.checkpoint,
        config=replace(
            start.config, provenance=replace(start.config.provenance, settings=settings)
        ),
        vocabulary=replace(vocabulary, training_words=seen),
        network=_one_epoch(start.checkpoint.network, dataset),
    )
    return Analyzer(checkpoint, start.name)


def learn_terse_verdicts(run: Namespace, sets: Restaurants, start: Analyzer) -> Analyzer:
    """Return the model after this stage, training it unless an earlier run left it in `runs`."""
    if not (folder := run.runs / f"{run.name}-terse").exists():
        _trained(run, sets, start).save_pretrained(folder)
    return Analyzer.from_pretrained(folder)
