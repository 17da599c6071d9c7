"""Groups sentences that make the same complaint, or the same praise, by their vectors.

`python -m benchmarks.issues --validation` chose the constants. Similarities are cosines.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage

from absa_demo.issues.naming import Names, Vectors, unit

_MOST_GROUPED = 4000  # linkage needs memory for every pair, so a larger file is sampled
_NEIGHBOURS = 8
_SAME_ISSUE, _SAME_PART = 0.45, 0.7  # the mean similarity between two clusters that are joined
_TWINS = 0.85  # of two centres
_REACH = 0.5  # a sentence that is less like every centre is left among the other complaints
_FEWEST, _LEAST_SHARE, _ALWAYS_ENOUGH = 3, 0.004, 10  # sentences that make a group
_FEWEST_IN_PART, _MOST_PARTS = 6, 6
_SEARCH_REACH, _SEARCH_EXAMPLES = 0.6, 10


@dataclass(frozen=True)
class Group:
    name: str
    centre: Vectors  # (D), of unit length
    reach: float  # the least similarity to the centre that a member has
    parts: tuple["Group", ...] = ()

    def similarity(self, vectors: Vectors) -> Vectors:
        return vectors @ self.centre


def assign(groups: Sequence[Group], vectors: Vectors) -> NDArray[np.intp]:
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
    rows = sorted(range(len(texts)), key=lambda row: (_checksum(texts[row]), texts[row]))
    texts = [texts[row] for row in rows[:_MOST_GROUPED]]
    vectors = vectors[rows[:_MOST_GROUPED]].astype(np.float32)
    fewest = int(np.clip(_LEAST_SHARE * len(texts), _FEWEST, _ALWAYS_ENOUGH))
    groups = list(known)
    for members in _clusters(vectors, _SAME_ISSUE, fewest):
        group = _group([texts[row] for row in members], vectors[members], names)
        if not any(_are_twins(group, other) for other in groups):
            groups.append(group)
    places = assign(groups, vectors)
    for index in range(len(known), len(groups)):
        members = np.flatnonzero(places == index)
        parts = _parts([texts[row] for row in members], vectors[members], names, groups)
        groups[index] = replace(groups[index], parts=parts)
    return groups


def group_for(name: str, name_vector: Vectors, vectors: Vectors) -> Group:
    """Return the group that a query asks for. Its best matches show how this file words it."""
    similarities = vectors @ name_vector
    best = np.argsort(-similarities)[:_SEARCH_EXAMPLES]
    examples = vectors[best[similarities[best] >= _SEARCH_REACH]].astype(np.float32)
    return Group(name, unit(name_vector + examples.sum(0) / _SEARCH_EXAMPLES), _SEARCH_REACH)


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="surrogatepass"))


def _clusters(vectors: Vectors, similarity: float, fewest: int) -> list[NDArray[np.intp]]:
    """Return the rows of each cluster that is large enough, the largest first."""
    if len(vectors) < fewest:
        return []
    tree = linkage(vectors, "average", "cosine")
    labels = fcluster(tree, 1 - similarity, "distance")
    clusters = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    return sorted((rows for rows in clusters if len(rows) >= fewest), key=len, reverse=True)


def _group(texts: Sequence[str], vectors: Vectors, names: Names) -> Group:
    return Group(names.choose(texts, vectors), unit(vectors.sum(0)), _REACH)


def _are_twins(first: Group, second: Group) -> bool:
    return first.name == second.name or first.centre @ second.centre >= _TWINS


def _parts(
    texts: Sequence[str], vectors: Vectors, names: Names, issues: Sequence[Group]
) -> tuple[Group, ...]:
    parts: dict[str, Group] = {}
    for members in _clusters(vectors, _SAME_PART, _FEWEST_IN_PART)[:_MOST_PARTS]:
        part = _group([texts[row] for row in members], vectors[members], names)
        parts.setdefault(part.name, part)
    return tuple(parts.values()) if len(parts) > 1 else ()
