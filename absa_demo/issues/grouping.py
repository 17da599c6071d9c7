"""Groups sentences that make the same complaint, or the same praise, by their vectors.

The constants were chosen on the validation sets of `benchmarks.issues`. Similarities are cosines.
"""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from absa_demo.issues.naming import NO_REASON, Choice, Names, Rows, Vectors, unit

_MOST_GROUPED = 4000  # linkage needs memory for every pair, so a larger file is sampled
_BLOCKS = 16  # in which neighbours are sought, to save memory
_MEAN_REMOVED, _TOO_FEW_FOR_A_MEAN = 0.95, 25
_SENTENCES_PER_NEIGHBOUR, _MOST_NEIGHBOURS = 30, 15
_SAME_ISSUE, _SAME_PART = 0.55, 0.35  # the mean similarity of two clusters that are joined
_TWINS, _TWINS_BY_NAME, _SIBLINGS = 0.9, 0.8, 0.6  # of two centres
_SURE_VOTE = 0.5
_STANDS_ALONE = 0.04  # a cluster with this share of the sentences is not joined to a sibling
_REACH = 0.56  # a sentence that is less like every centre is left among the other complaints
_UNNAMED_REACH = 0.68  # a loose group that no name fits is a junk drawer, so it keeps only its core
_SLACK = 0.25  # no member is this much less like the centre than the typical one
_FEWEST, _LEAST_SHARE, _ALWAYS_ENOUGH = 3, 0.008, 12  # sentences that make a group
_CLOSE_KNIT, _BY_CHANCE = 0.05, 1.5  # a group with no name needs this similarity, more if small
_MOST, _STEM = 0.7, 4  # words with the same first letters, as "waits" and "waited", count as one
_FEWEST_IN_PART, _MOST_PARTS = 6, 6
_LEAST_SEARCH_REACH, _SHARE_OF_BEST, _BEST_MATCHES = 0.45, 0.68, 3
_EXAMPLES, _EXAMPLE_WEIGHT = 5, 0.12


@dataclass(frozen=True)
class Group:
    name: str
    centre: Vectors  # (D), of unit length
    reach: float  # the least similarity to the centre that a member has
    parts: tuple["Group", ...] = ()

    def similarity(self, vectors: Vectors) -> Vectors:
        return vectors @ self.centre


def assign(groups: Sequence[Group], vectors: Vectors) -> Rows:
    """Return the index of the nearest group that reaches each vector, or -1."""
    if not groups:
        return np.full(len(vectors), -1)
    similarities = vectors @ np.stack([group.centre for group in groups]).T
    similarities[similarities < [group.reach for group in groups]] = -np.inf
    return np.where(np.isfinite(similarities.max(1)), similarities.argmax(1), -1)


def find_groups(
    texts: Sequence[str], vectors: Vectors, names: Names, known: Sequence[Group] = ()
) -> list[Group]:
    """Return the `known` groups and then the new ones, whatever the order of the sentences."""
    # A checksum gives the order, so the first rows are a random sample that always repeats.
    order = sorted(range(len(texts)), key=lambda row: (_checksum(texts[row]), texts[row]))
    del order[_MOST_GROUPED:]
    vectors = vectors[order].astype(np.float32)
    sample = _Sentences([texts[row] for row in order], vectors, names.votes(vectors), names)
    fewest = int(np.clip(_LEAST_SHARE * len(sample), _FEWEST, _ALWAYS_ENOUGH))
    clusters = sample.clusters(_SAME_ISSUE, fewest, sample.one_issue)
    clusters += sample.voted_for({NO_REASON, *(each.choice.heading for each in clusters)}, fewest)
    # A sentence goes to its nearest centre, which may not be the cluster that made that centre.
    # So each cluster is made again from its members, whose votes are clearer.
    members = [rows for _, rows in sample.divided(clusters, known) if len(rows) >= fewest]
    groups = list(known)
    for cluster, rows in sample.divided(sample.joined(members, sample.one_issue), known):
        if len(rows) >= fewest:
            group = cluster.group([each.name for each in groups])
            groups.append(replace(group, parts=sample[rows].parts(group.name)))
    return groups


def group_for(name: str, name_vector: Vectors, vectors: Vectors) -> Group:
    """Return the group that a query asks for: the sentences nearly as close as its best matches."""
    # The query moves towards its matches, which show how this file words it.
    similarities = vectors @ name_vector
    rows = np.argsort(-similarities, kind="stable")[:_EXAMPLES]
    examples = vectors[rows[similarities[rows] >= _LEAST_SEARCH_REACH]].astype(np.float32)
    centre = unit(name_vector + _EXAMPLE_WEIGHT * examples.sum(0))
    best = np.sort(vectors @ centre)[-_BEST_MATCHES:]
    reach = _SHARE_OF_BEST * float(best.sum()) / _BEST_MATCHES
    return Group(name, centre, max(reach, _LEAST_SEARCH_REACH))


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="surrogatepass"))


def _are_twins(first: Group, second: Group) -> bool:
    is_same_name = first.name == second.name
    return bool(first.centre @ second.centre >= (_TWINS_BY_NAME if is_same_name else _TWINS))


@dataclass(frozen=True)
class _Sentences:
    texts: list[str]
    vectors: Vectors
    votes: Vectors
    names: Names

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, rows: Rows) -> Self:
        texts = [self.texts[row] for row in rows]
        return replace(self, texts=texts, vectors=self.vectors[rows], votes=self.votes[rows])

    @cached_property
    def choice(self) -> Choice:
        return self.names.choose(self.votes)

    @cached_property
    def centre(self) -> Vectors:
        """The mean, in which the sentences that fit the name count most."""
        return unit(self.choice.weights @ self.vectors)

    @cached_property
    def _mean(self) -> Vectors:
        """What all these sentences share, which must not count as a likeness between them."""
        # The mean of a few may be their one complaint, so it leans on that of all complaints.
        weight = len(self) / (len(self) + _TOO_FEW_FOR_A_MEAN)
        usual = self.names.vectors.mean(0)
        mean: Vectors = _MEAN_REMOVED * (weight * self.vectors.mean(0) + (1 - weight) * usual)
        return mean

    def group(self, taken: Sequence[str] = ()) -> Group:
        name = self.names.title(self.choice, self.texts, self.vectors, taken)
        least = _REACH if name in (self.choice.name, self.choice.heading) else _UNNAMED_REACH
        reach = float(np.median(self.vectors @ self.centre)) - _SLACK
        return Group(name, self.centre, max(reach, least))

    def clusters(
        self, similarity: float, fewest: int, are_one: Callable[[Self, Self], bool]
    ) -> list[Self]:
        """Return the clusters that are large enough and give a reason, the largest first."""
        if len(self) < fewest:
            return []
        labels = _cluster_labels(unit(self.vectors - self._mean), similarity)
        sizes = Counter(labels.tolist()).most_common()
        large = [np.flatnonzero(labels == label) for label, size in sizes if size >= fewest]
        return self.joined(large, are_one)

    def voted_for(self, taken: set[str], fewest: int) -> list[Self]:
        """Return a cluster for each other heading that has enough sure votes.

        Linkage can lose a small issue in a large neighbour: wrong orders among late ones.
        """
        headings, weights = self.names.by_heading(self.votes)
        is_sure = weights >= _SURE_VOTE
        return [
            self[np.flatnonzero(is_sure[:, at])]
            for at in np.flatnonzero(is_sure.sum(0) >= fewest)
            if headings[at] not in taken
        ]

    def joined(self, waiting: list[Rows], are_one: Callable[[Self, Self], bool]) -> list[Self]:
        """Return the clusters with these rows, after joining those that are one."""
        done: list[tuple[Rows, Self]] = []
        while waiting:
            cluster = self[rows := waiting.pop(0)]
            for at, (_, other) in enumerate(done):
                if are_one(cluster, other):
                    waiting.insert(0, np.concatenate([done.pop(at)[0], rows]))
                    break
            else:
                done.append((rows, cluster))
        return sorted((each for _, each in done if self._is_issue(each)), key=len, reverse=True)

    def divided(self, clusters: list[Self], known: Sequence[Group]) -> list[tuple[Self, Rows]]:
        """Return each cluster that is no twin of a known group, with the rows that it wins."""
        new, groups = [], list(known)
        for cluster in clusters:
            group = cluster.group()
            if not any(_are_twins(group, old) for old in known):
                new.append(cluster)
                groups.append(group)
        places = assign(groups, self.vectors)
        return [(each, np.flatnonzero(places == at)) for at, each in enumerate(new, len(known))]

    def _is_issue(self, cluster: Self) -> bool:
        """Tell whether a cluster has a name or, lacking one, is too close-knit to be chance."""
        if cluster.choice.heading:
            return cluster.choice.heading != NO_REASON
        centred, count = unit(cluster.vectors - self._mean), len(cluster)
        mean_similarity = (np.square(centred.sum(0)).sum() - count) / (count * (count - 1))
        return bool(mean_similarity >= _CLOSE_KNIT + _BY_CHANCE / count)

    def one_issue(self, first: Self, second: Self) -> bool:
        """Tell whether a reader would take two clusters of these sentences for one issue."""
        similarity, own, theirs = first.centre @ second.centre, first.choice, second.choice
        one_is_small = min(len(first), len(second)) < _STANDS_ALONE * len(self)
        if not own.heading or own.heading != theirs.heading:
            is_near = similarity >= _SIBLINGS
            return bool(similarity >= _TWINS or (is_near and self._own_a_word(first, second)))
        is_distinct = own.name and theirs.name and own.name != theirs.name
        return bool(not is_distinct or similarity >= (_SIBLINGS if one_is_small else _TWINS))

    def _own_a_word(self, first: Self, second: Self) -> bool:
        """Tell whether two clusters, and no others, speak of one thing such as "the lift"."""
        if 2 * (len(first) + len(second)) > len(self):  # among so few others, any word is theirs
            return False
        return any(
            count >= _MOST * len(first)
            and second._uses[stem] >= _MOST * len(second)
            and count + second._uses[stem] >= _MOST * self._uses[stem]
            for stem, count in first._uses.items()
        )

    @cached_property
    def _uses(self) -> Counter[str]:
        words = (re.findall(r"\w+", text.lower()) for text in self.texts)
        return Counter(stem for own in words for stem in {word[:_STEM] for word in own})

    def _one_part(self, first: Self, second: Self) -> bool:
        return _are_twins(first.group(), second.group())

    def parts(self, name: str) -> tuple[Group, ...]:
        """Return the parts of the issue with this name."""
        parts: list[Group] = []
        for cluster in self.clusters(_SAME_PART, _FEWEST_IN_PART, self._one_part)[:_MOST_PARTS]:
            parts.append(cluster.group([name, *(part.name for part in parts)]))
        return tuple(parts) if len(parts) > 1 else ()


def _cluster_labels(centred: Vectors, similarity: float) -> Rows:
    # Averaging each with its neighbours evens out the accidents of its wording.
    count = min(len(centred) // _SENTENCES_PER_NEIGHBOUR, _MOST_NEIGHBOURS)
    around = [
        centred[np.argpartition(-block @ centred.T, count)[:, : count + 1]].sum(1)
        for block in np.array_split(centred, _BLOCKS)
    ]
    smoothed = unit(centred + np.concatenate(around))
    distances = (1 - squareform(smoothed @ smoothed.T, checks=False)).clip(min=0)
    labels: Rows = fcluster(linkage(distances, "average"), 1 - similarity, "distance")
    return labels
