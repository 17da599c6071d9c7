"""Groups sentences that make the same complaint, or the same praise, by their vectors.

The constants were chosen on the validation sets of `benchmarks.issues`. Similarities are cosines.
"""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from absa_demo.issues.naming import Names, Vectors, stems, unit

_MOST_GROUPED = 4000  # linkage needs memory for every pair, so a larger file is sampled
_MEAN_REMOVED, _TOO_FEW_FOR_A_MEAN = 0.95, 25
_SENTENCES_PER_NEIGHBOUR, _MOST_NEIGHBOURS = 30, 15
_SAME_ISSUE, _SAME_PART = 0.45, 0.35  # the mean similarity of two clusters that are joined
_TWINS, _TWINS_BY_NAME = 0.9, 0.8  # of two centres; less is enough if one name suits both best
_TWINS_BY_WORD, _MOST = 0.6, 0.7  # or if most of both, and few others, use one word
_REACH = 0.48  # a sentence that is less like every centre is left among the other complaints
_SLACK = 0.2  # or that is this much less like it than the typical member
_QUOTE_REACH = 0.6  # a loose group that no name fits is a junk drawer, so it keeps only its core
_FEWEST, _LEAST_SHARE, _ALWAYS_ENOUGH = 3, 0.008, 12  # sentences that make a group
_FEWEST_IN_PART, _MOST_PARTS = 6, 6
_LEAST_SEARCH_REACH, _SHARE_OF_BEST, _BEST_MATCHES = 0.45, 0.68, 3
_EXAMPLES, _EXAMPLE_WEIGHT = 5, 0.12

Rows = NDArray[np.intp]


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
    sample = _Sentences(list(texts), vectors, names)[np.array(order[:_MOST_GROUPED], np.intp)]
    fewest = int(np.clip(_LEAST_SHARE * len(sample), _FEWEST, _ALWAYS_ENOUGH))
    found = [each.group() for each in sample.clusters(_SAME_ISSUE, fewest)]
    new = [group for group in found if not any(_are_twins(group, old) for old in known)]
    # A sentence goes to its nearest centre, which may not be the cluster that made that centre.
    places, groups = assign([*known, *new], sample.vectors), list(known)
    for index, group in enumerate(new, len(known)):
        if len(members := sample[np.flatnonzero(places == index)]) >= fewest:
            name = members.name([each.name for each in groups])
            groups.append(replace(group, name=name, parts=members.parts()))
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
    names: Names

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, rows: Rows) -> "_Sentences":
        texts = [self.texts[row] for row in rows]
        return _Sentences(texts, self.vectors[rows].astype(np.float32), self.names)

    def name(self, taken: Sequence[str] = ()) -> str:
        return self.names.choose(self.texts, self.vectors, taken)

    def group(self, taken: Sequence[str] = ()) -> Group:
        name, centre = self.name(taken), unit(self.vectors.sum(0))
        reach = float(np.median(self.vectors @ centre)) - _SLACK
        return Group(name, centre, max(reach, _REACH if name in self.names.names else _QUOTE_REACH))

    def clusters(self, similarity: float, fewest: int) -> list["_Sentences"]:
        """Return the clusters that are large enough, the largest first, with twins joined."""
        if len(self) < fewest:
            return []
        labels = _cluster_labels(self.vectors, similarity, self.names.vectors.mean(0))
        sizes = Counter(labels.tolist()).most_common()
        waiting = [np.flatnonzero(labels == label) for label, size in sizes if size >= fewest]
        done: list[tuple[Rows, Group]] = []
        while waiting:
            rows = waiting.pop(0)
            group = self[rows].group()
            for at, (others, other) in enumerate(done):
                is_near = group.centre @ other.centre >= _TWINS_BY_WORD
                if _are_twins(group, other) or (is_near and self._own_a_word(rows, others)):
                    waiting.insert(0, np.concatenate([done.pop(at)[0], rows]))
                    break
            else:
                done.append((rows, group))
        return sorted((self[rows] for rows, _ in done), key=len, reverse=True)

    def _own_a_word(self, first: Rows, second: Rows) -> bool:
        """Tell whether two clusters, and no others, speak of one thing such as "the lift"."""
        if 2 * (len(first) + len(second)) > len(self):  # among so few others, any word is theirs
            return False
        ones, twos = (self[rows]._uses for rows in (first, second))
        return any(
            min(
                count / len(first),
                twos[stem] / len(second),
                (count + twos[stem]) / self._uses[stem],
            )
            >= _MOST
            for stem, count in ones.items()
        )

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(stem for text in self.texts for stem in stems(text))

    def parts(self) -> tuple[Group, ...]:
        parts: list[Group] = []
        for cluster in self.clusters(_SAME_PART, _FEWEST_IN_PART)[:_MOST_PARTS]:
            parts.append(cluster.group([part.name for part in parts]))
        return tuple(parts) if len(parts) > 1 else ()


def _cluster_labels(vectors: Vectors, similarity: float, usual_mean: Vectors) -> Rows:
    # Without the mean, what all these sentences share stops mattering. The mean of a few may be
    # their one complaint, so it leans on that of all complaints.
    weight = len(vectors) / (len(vectors) + _TOO_FEW_FOR_A_MEAN)
    mean = weight * vectors.mean(0) + (1 - weight) * usual_mean
    centred = unit(vectors - _MEAN_REMOVED * mean)
    # Averaging each with its neighbours evens out the accidents of its wording.
    count = min(len(vectors) // _SENTENCES_PER_NEIGHBOUR, _MOST_NEIGHBOURS)
    nearest = np.argpartition(-centred @ centred.T, count)[:, : count + 1]
    smoothed = unit(centred + centred[nearest].sum(1))
    distances = squareform((1 - smoothed @ smoothed.T).clip(min=0), checks=False)
    labels: Rows = fcluster(linkage(distances, "average"), 1 - similarity, "distance")
    return labels
