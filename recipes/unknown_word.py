"""The default model's last stage: what to make of a word that it has no vector for.

In real sentences a dish, or else a rare word, is hidden, and the model must answer as it did with
the word in view. Only the unknown word's vector learns, so no other sentence is read differently.
"""

import copy
import random
from argparse import Namespace
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from wordfreq import zipf_frequency

from absa_demo import Analyzer
from absa_demo.models.batch import Batch, Scores
from absa_demo.models.encoders.words import WordEncoder
from absa_demo.models.network import Encoded, Network
from absa_demo.schema import MAIN_ATTENTIONS
from absa_demo.text.tokens import fingerprint
from absa_demo.text.vocabulary import UNKNOWN, TokenIds
from recipes.restaurant_data import Restaurants
from recipes.restaurant_terms import read_terms
from recipes.toughening import rated_sentences

SENTENCES = 8000
_BATCH_SIZE, _LEARNING_RATE = 32, 0.06
_RARE, _EVERYDAY = 3.0, 4.6  # Zipf frequencies. An unknown word never stands for "food" itself
_ON_THE_DISH = 0.7  # of food's aspect attention. More finds more dishes, and lists more slips
_DETECTION_WEIGHT, _ATTENTION_WEIGHT = 5, 2


class Gap(NamedTuple):
    tokens: TokenIds
    at: int  # the word to hide
    is_dish: bool


def gaps(model: Analyzer, texts: Sequence[str], dishes: Collection[str]) -> Iterator[Gap]:
    chooser = random.Random(0)
    for keys in map(model.config.word_keys, texts):
        tokens = model.checkpoint.vocabulary.encode(keys)
        known = (at for at, key in enumerate(keys) if key.isalpha() and tokens.ids[at] != UNKNOWN)
        zipfs = {at: zipf_frequency(keys[at], "en") for at in known}
        eaten = [at for at, zipf in zipfs.items() if keys[at] in dishes and zipf < _EVERYDAY]
        if places := eaten or [at for at, zipf in zipfs.items() if zipf < _RARE]:
            yield Gap(tokens, chooser.choice(places), bool(eaten))


def _loss(scores: Scores, wanted: Scores) -> Tensor:
    """Return the cross-entropies with the wanted answers and attentions."""
    mentioned = wanted.detection.sigmoid()
    detection = functional.binary_cross_entropy_with_logits(scores.detection, mentioned)
    agreement = (wanted.polarity.softmax(-1) * scores.polarity.log_softmax(-1)).sum(-1)
    for name in MAIN_ATTENTIONS:
        logs = (scores.attentions[name] + 1e-6).log()
        agreement = agreement + _ATTENTION_WEIGHT * (wanted.attentions[name] * logs).sum(-1)
    return _DETECTION_WEIGHT * detection - (mentioned * agreement).sum(1).mean()


def one_epoch(start: Network, lessons: Sequence[Gap], food: int) -> Network:
    """Return a copy of the network that has learned the lessons. `food` is that aspect's index."""
    network = copy.deepcopy(start).eval().requires_grad_(False)
    encoder = network.encoder
    assert isinstance(encoder, WordEncoder)
    assert encoder.rnn is not None
    ordered = sorted(lessons, key=lambda gap: len(gap.tokens.ids))
    groups = [ordered[at : at + _BATCH_SIZE] for at in range(0, len(ordered), _BATCH_SIZE)]
    random.Random(0).shuffle(groups)
    unknown = encoder.vectors[UNKNOWN].clone().requires_grad_()
    optimizer = torch.optim.Adam([unknown])
    for step, group in enumerate(groups):
        optimizer.param_groups[0]["lr"] = _LEARNING_RATE * (1 - step / len(groups))
        batch = Batch.of([gap.tokens for gap in group])
        is_hidden = torch.arange(batch.ids.size(1)) == torch.tensor([[gap.at] for gap in group])
        with torch.no_grad():
            wanted = network(batch)
            pull = _ON_THE_DISH * torch.tensor([[gap.is_dish] for gap in group])
            wanted.attentions["aspect"][:, food].lerp_(is_hidden.float(), pull)
        is_unknown = is_hidden | (batch.ids == UNKNOWN)
        vectors = torch.where(is_unknown[..., None], unknown, encoder.vectors[batch.ids])
        encoded = Encoded(vectors, encoder.rnn(vectors, batch.mask), batch.mask, batch.mask)
        optimizer.zero_grad()
        torch.autograd.backward(_loss(network.head(encoded), wanted))
        optimizer.step()
    encoder.vectors[UNKNOWN] = unknown.detach()
    return network


def learn_the_unknown_word(run: Namespace, sets: Restaurants, start: Analyzer) -> Analyzer:
    """Return the model after this stage, training it unless an earlier run left it in `runs`."""
    if not (folder := run.runs / f"{run.name}-unknown").exists():
        terms = read_terms(run.data, sets.held_out)
        dishes = {word for (word, *more), t in terms.items() if t.aspect == "food" and not more}
        texts = [example.text for example in sets.training + sets.extra]
        texts += rated_sentences(run.data, sets.held_out | set(map(fingerprint, texts)))
        lessons = random.Random(0).sample(list(gaps(start, texts, dishes)), SENTENCES)
        network = one_epoch(start.checkpoint.network, lessons, start.aspects.index("food"))
        Analyzer(replace(start.checkpoint, network=network), start.name).save_pretrained(folder)
    return Analyzer.from_pretrained(folder)
