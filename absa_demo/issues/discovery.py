"""Issues that no list has: things that English complaints name, and other sentences seldom do."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Set
from itertools import pairwise

from absa_demo.aspects.topics import singular
from absa_demo.issues.sentences import Distinct, is_telling
from absa_demo.text.stop_words import is_filler

Term = tuple[str, ...]  # one or two words, in the singular

_DETERMINERS = frozenset("the a an their my our your its any".split())
_PLACING = frozenset("at near by from around behind outside".split())  # "rude at the till"
_ENDINGS = ("ed", "ing", "ly")  # of words that go on with the sentence, and not with a name
_MAX_FOUND = 12
_MIN_REVIEWS, _ENOUGH_REVIEWS, _MIN_SHARE = 4, 15, 0.005
_MIN_NOUN_SHARE = 0.3  # of its uses, a thing must follow a determiner and end its phrase
_MIN_LEFT_SHARE = 0.5  # of its uses must be complaints that no issue covers
_MIN_COMPLAINT_SHARE = 0.75  # of its uses
_PAIR_SHARE = 0.5  # of a word's complaints; with so many, a pair of words is the better name


def discover(
    distinct: Mapping[int, Distinct],
    uses: Mapping[int, int],
    complaints: Set[int],
    left: Set[int],
    reviews: int,
) -> dict[str, set[int]]:
    """Return the names of new issues, each with the keys of its sentences.

    `uses` counts the reviews that hold a sentence, and `left` is the complaints with no issue yet.
    """
    fewest = min(max(_MIN_REVIEWS, _MIN_SHARE * reviews), _ENOUGH_REVIEWS)
    in_left: Counter[Term] = Counter()
    for key in left:
        in_left.update(dict.fromkeys((t for t, _, _ in _terms(distinct[key].words)), uses[key]))
    holders: dict[Term, set[int]] = defaultdict(set)
    as_noun: dict[Term, Counter[str]] = defaultdict(Counter)
    for key, sentence in distinct.items():
        for term, spelling, is_noun in _terms(sentence.words):
            if in_left[term] >= fewest:
                holders[term].add(key)
                as_noun[term][spelling] += uses[key] * is_noun

    def count(keys: Set[int]) -> int:
        return sum(uses[key] for key in keys)

    things = {
        term: keys
        for term, keys in holders.items()
        if as_noun[term].total() >= _MIN_NOUN_SHARE * count(keys)
        and count(keys & complaints) >= _MIN_COMPLAINT_SHARE * count(keys)
        and in_left[term] >= _MIN_LEFT_SHARE * count(keys)
    }
    found: dict[str, set[int]] = {}
    remaining = set(left)
    for term in sorted(things, key=lambda t: (-in_left[t] / _PAIR_SHARE ** (len(t) - 1), t)):
        if len(found) < _MAX_FOUND and count(things[term] & remaining) >= fewest:
            [(spelling, _)] = as_noun[term].most_common(1)
            found[f"Problems with the {spelling}"] = things[term] & complaints
            remaining -= things[term]
    return found


def _terms(words: str) -> Iterator[tuple[Term, str, bool]]:
    """Yield each word and pair that could name a thing, its spelling, and if it is a noun here."""
    each = ["", *words.split(), "", ""]
    for at, (word, following) in enumerate(pairwise(each[:-1])):
        if len(word) < 2 or not word.isalpha() or is_filler(word):
            continue
        is_determined = each[at - 1] in _DETERMINERS and each[at - 2] not in _PLACING
        if is_telling(word) and len(word) > 2:
            yield (singular(word),), word, is_determined and _ends_a_name(following)
        if following.isalpha() and not is_filler(following) and is_telling(word):
            is_noun = is_determined and not following.endswith(("ed", "ly"))
            is_noun = is_noun and _ends_a_name(each[at + 2]) and not _is_verb(following)
            yield (singular(word), singular(following)), f"{word} {following}", is_noun


def _is_verb(word: str) -> bool:
    return word in ("keeps", "kept", "broke", "went", "took", "came", "gave", "said", "told")


def _ends_a_name(following: str) -> bool:
    return is_filler(following) or following.endswith(_ENDINGS) or _is_verb(following)
