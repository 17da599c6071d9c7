"""What one step of training asks of which sentences, and the right answers."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from recipes.any_aspect.sentences import (
    POLARITIES,
    Mention,
    Sentence,
)
from recipes.any_aspect.topics import topics

NO_POLARITY = -1
_MENTIONED_TOPIC, _MENTIONED_TERM, _ABSENT, _UNRELATED = 2.0, 1.0, 1.0, 0.03  # weights in the loss
_RELATED_SHARE = 0.05  # the nearest pairs of topics, which say how near is too near for a negative
_NOISE = 0.6
_OTHER_TOPICS = 40


@dataclass(frozen=True)
class Targets:
    capsules: Tensor  # (A, D), of the names that are asked about
    mentioned: Tensor  # (B, A), 1 or 0
    weights: Tensor  # (B, A), 0 where the answer is unknown
    polarities: Tensor  # (B, A)
    words: dict[str, Tensor]  # for each attention (B, A, T), 1 where it should rest


class Questions:
    """Asks a batch about its own sets' topics, some others, and the terms of its own sentences."""

    def __init__(
        self, sentences: Sequence[Sentence], read_names: Callable[[list[str]], Tensor]
    ) -> None:
        judged = {name for sentence in sentences for name in (*sentence.topics, *sentence.absent)}
        self._wordings = {name: topics()[name].wordings() for name in sorted(judged)}
        counts = Counter(term for sentence in sentences for term in sentence.terms)
        self._terms = {term for term, count in counts.items() if count > 1}
        names = sorted(self._terms.union(*self._wordings.values()))
        self._all_capsules = read_names(names)
        self._capsules = dict(zip(names, self._all_capsules, strict=True))
        self._meanings = {
            name: functional.normalize(self._stack(topics()[name].names).sum(0), dim=0)
            for name in self._wordings
        }
        meanings = torch.stack(list(self._meanings.values()))
        self._related = (meanings @ meanings.T).quantile(1 - _RELATED_SHARE)

    def _stack(self, names: Sequence[str]) -> Tensor:
        return torch.stack([self._capsules[name] for name in names])

    def ask(self, sentences: Sequence[Sentence], chooser: random.Random) -> Targets:
        terms = sorted({term for sentence in sentences for term in sentence.terms} & self._terms)
        judged = {name for sentence in sentences for name in (*sentence.topics, *sentence.absent)}
        others = chooser.sample(list(self._wordings), min(len(self._wordings), _OTHER_TOPICS))
        asked = sorted(judged.union(others))
        names = [chooser.choice(self._wordings[name]) for name in asked] + terms
        topic_columns = {name: column for column, name in enumerate(asked)}
        term_columns = {term: column for column, term in enumerate(terms, len(topic_columns))}
        capsules = self._stack(names)
        meanings = torch.stack([*map(self._meanings.__getitem__, asked), *capsules[len(asked) :]])
        shape = len(sentences), len(names)
        longest = max(len(sentence.words) for sentence in sentences)
        targets = Targets(
            capsules=self._blur(capsules),
            mentioned=torch.zeros(shape),
            weights=torch.stack([_UNRELATED * self._unrelated(s, meanings) for s in sentences]),
            polarities=torch.full(shape, NO_POLARITY),
            words={name: torch.zeros(*shape, longest) for name in ("aspect", "sentiment")},
        )
        for row, sentence in enumerate(sentences):
            words, weights = set(sentence.words), targets.weights[row]
            weights[[term_columns[term] for term in terms if words & set(term.split())]] = 0
            weights[[topic_columns[name] for name in sentence.unsure & topic_columns.keys()]] = 0
            weights[[topic_columns[name] for name in sentence.absent]] = _ABSENT
            for name, mention in sentence.topics.items():
                _record(targets, (row, topic_columns[name]), mention, _MENTIONED_TOPIC)
            for term in sentence.terms.keys() & term_columns.keys():
                _record(targets, (row, term_columns[term]), sentence.terms[term], _MENTIONED_TERM)
        return targets

    def _unrelated(self, sentence: Sentence, meanings: Tensor) -> Tensor:
        """Nobody looked for other sets' names here, so only distant ones count as absent."""
        present = (sentence.topics.keys() | sentence.unsure) & self._meanings.keys()
        own = [self._meanings[name] for name in present]
        own += [self._capsules[term] for term in sentence.terms.keys() & self._terms]
        if not own:
            return torch.full([len(meanings)], float(bool(sentence.absent)))
        return ((meanings @ torch.stack(own).T).amax(1) < self._related).float()

    def _blur(self, capsules: Tensor) -> Tensor:
        """Move each capsule a little, as another wording would, so that none is memorised."""
        towards, away = self._all_capsules[torch.randint(len(self._capsules), (2, len(capsules)))]
        shift = _NOISE * torch.rand(len(capsules), 1) * (towards - away)
        return functional.normalize(capsules + shift, dim=-1)


def _record(targets: Targets, cell: tuple[int, int], mention: Mention, weight: float) -> None:
    targets.mentioned[cell], targets.weights[cell] = 1, weight
    if mention.polarity:
        targets.polarities[cell] = POLARITIES.index(mention.polarity)
    targets.words["aspect"][cell][list(mention.topic_words)] = 1
    targets.words["sentiment"][cell][list(mention.opinion_words)] = 1
