"""What a stage of training reads: how many sentences of which source, and with what noise."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, cycle, islice
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

import torch
import wordfreq
from torch import Tensor
from torch.nn import functional

from absa_demo.schema import is_word
from absa_demo.text.tokens import fingerprint, word_keys
from recipes.any_aspect import bank, complaints
from recipes.any_aspect.sentences import Sentence, held_out, joined_sentences, training_sentences
from recipes.any_aspect.sets import LabelledSet
from recipes.any_aspect.topics import WRITTEN
from recipes.any_aspect.written import written_sentences

Embed = Callable[[Sequence[Sequence[str]]], Tensor]  # from words to the base's own vectors

_JOINED_SHARE, _UNLABELLED_SHARE = 0.15, 0.25
_WITH_SLIPS, _SLIPS, _NO_FULL_STOP, _UNKNOWN_TERM = 0.25, 0.2, 0.3, 0.18
_OWN_WORDS = 0.6  # a sentence's own vector, beside its issue's: new domains need the detail


@dataclass(frozen=True, kw_only=True)
class Lessons:
    sets: Sequence[LabelledSet]  # of aspects, labelled by people
    from_sets: int  # how many sentences are drawn from them
    labelled_passes: float  # over the real sentences that a language model labelled
    bank_passes: float
    weak: int  # how many sentences are labelled by their stars or speech acts
    left_out: tuple[str, ...]  # domains with one of these in their name
    stressed: tuple[str, ...] = ()  # domains that get two passes, whatever the others get


class _Pool(NamedTuple):
    sentences: list[Sentence]
    passes: float
    joined_share: float = _JOINED_SHARE


def draw(data: Path, lessons: Lessons, embed: Embed, also: Sequence[Sentence]) -> list[Sentence]:
    """Return a stage's sentences, with those of `also`. None of them validates or tests."""
    chooser, taken = random.Random(lessons.from_sets), held_out(data, lessons.sets)

    def allowed(sentences: Sequence[Sentence]) -> list[Sentence]:
        return [each for each in sentences if fingerprint("".join(each.words)) not in taken]

    pools: list[_Pool] = []
    for domain in (*bank.labelled_domains(), *bank.written_domains()):
        if any(word in domain.name for word in lessons.left_out):
            continue
        texts = complaints.labelled_texts(data, domain)
        passes = lessons.bank_passes if domain.is_written else lessons.labelled_passes
        passes = 2 if any(word in domain.name for word in lessons.stressed) else passes
        # Harm and hard wordings hold for any domain, so they are read more, and more often joined.
        is_general = domain.name.startswith("bank/any-")
        pool = allowed(complaints.as_sentences(domain, texts))
        pools.append(_Pool(pool, 2 * passes, 0.6) if is_general else _Pool(pool, passes))
    names = complaints.names_as_sentences(each for pool in pools for each in pool.sentences)
    pools.append(_Pool(allowed(names), lessons.bank_passes / 2))
    with_vectors = iter(_add_vectors([each for pool in pools for each in pool.sentences], embed))

    drawn = allowed(also)
    for pool, passes, joined_share in pools:
        own = list(islice(with_vectors, len(pool)))
        drawn += _draw(own, int(passes * len(own)), chooser, joined_share)
    weak = allowed(list(complaints.weakly_labelled(data, lessons.left_out)))
    drawn += _draw(weak, lessons.weak, chooser)
    drawn += from_sets(data, lessons.sets, lessons.from_sets, taken, chooser)
    return [with_noise(sentence, chooser) for sentence in drawn]


def from_sets(
    data: Path, sets: Sequence[LabelledSet], count: int, taken: set[str], chooser: random.Random
) -> list[Sentence]:
    """Draw from each set by its share."""
    real = [each for each in sets if each.name != WRITTEN]
    by_set = training_sentences(data, real, taken)
    if len(real) < len(sets):
        by_kind: dict[str, list[Sentence]] = defaultdict(list)
        for each in real:
            by_kind[each.kind] += [] if each.noisy else by_set[each.name]
        by_set[WRITTEN] = written_sentences(by_kind)
    drawn, total = [], sum(each.share for each in sets)
    for each in sets:
        labelled = [s for s in by_set[each.name] if s.topics or s.terms]
        others = [s for s in by_set[each.name] if not (s.topics or s.terms)]
        chooser.shuffle(others)
        pool = labelled + others[: int(len(labelled) * _UNLABELLED_SHARE / (1 - _UNLABELLED_SHARE))]
        drawn += _draw(pool, int(count * each.share / total), chooser)
    return drawn


def _draw(
    pool: list[Sentence], count: int, chooser: random.Random, joined_share: float = _JOINED_SHARE
) -> list[Sentence]:
    """Repeat a sentence only when the pool is used up. Some are joined from two."""
    chooser.shuffle(pool)
    joined = joined_sentences(pool, int(count * joined_share))
    return list(islice(chain(joined, cycle(pool)), count))


def _add_vectors(sentences: list[Sentence], embed: Embed) -> list[Sentence]:
    """Give each sentence the vector to learn: its issue's, moved a little towards its own.

    An issue's vector lies between its name and the mean of its sentences, as the base reads them.
    So the model keeps the base's knowledge of words that training never shows it.
    """
    own, rows_by_name = embed([sentence.words for sentence in sentences]), defaultdict(list)
    for row, sentence in enumerate(sentences):
        if sentence.says.name:
            rows_by_name[sentence.says.name].append(row)
    wanted = own.clone()
    names = embed(list(map(word_keys, rows_by_name)))
    for name, rows in zip(names, rows_by_name.values(), strict=True):
        issue = functional.normalize(name + functional.normalize(own[rows].sum(0), dim=0), dim=0)
        wanted[rows] = functional.normalize(issue + _OWN_WORDS * own[rows], dim=-1)
    return [
        replace(sentence, says=replace(sentence.says, vector=vector))
        for sentence, vector in zip(sentences, torch.unbind(wanted), strict=True)
    ]


def with_noise(sentence: Sentence, chooser: random.Random) -> Sentence:
    """Return the sentence as a hasty person might type it, or about a thing of unknown name."""
    clean_words = sentence.words
    if sentence.topics and sentence.terms and chooser.random() < _UNKNOWN_TERM:
        sentence = _with_unknown_term(sentence, chooser)
    words = list(sentence.words)
    if chooser.random() < _WITH_SLIPS:
        words = [_slip(word, chooser) if chooser.random() < _SLIPS else word for word in words]
    mentions = (*sentence.topics.values(), *sentence.terms.values())
    marked = [at for mention in mentions for at in mention.marked]
    can_cut = words[-1] == "." and len(words) - 1 > max(marked, default=0)
    if can_cut and chooser.random() < _NO_FULL_STOP:
        words.pop()
    elif is_word(words[-1]) and chooser.random() < _NO_FULL_STOP:
        words.append(".")
    return replace(sentence, words=tuple(words), clean_words=clean_words)


def _with_unknown_term(sentence: Sentence, chooser: random.Random) -> Sentence:
    """Attention must rest on the thing itself, even where only its neighbours say what it is."""
    words, terms, topics = list(sentence.words), dict(sentence.terms), dict(sentence.topics)
    places = terms.pop(chooser.choice(sorted(terms))).topic_words
    for at in places:
        first, second = chooser.choices(_rare_words(), k=2)
        words[at] = first[: chooser.randint(3, 5)] + second[-chooser.randint(3, 5) :]
    for name, mention in sentence.topics.items():
        if mention.topic_words & places:
            topics[name] = replace(mention, topic_words=places)
    says = replace(sentence.says, vector=None)  # the made-up word hides what is wrong
    return replace(sentence, words=tuple(words), terms=terms, topics=topics, says=says)


@cache
def _rare_words() -> list[str]:
    """Return words whose halves join into one that looks real, and that nobody knows."""
    rare = wordfreq.top_n_list("en", 200_000)[50_000:]
    return [word for word in rare if len(word) > 5 and word.isascii() and word.isalpha()]


def _slip(word: str, chooser: random.Random) -> str:
    if len(word) < 4 or not word.isascii():
        return word
    at = chooser.randrange(1, len(word) - 1)
    first, second, other = word[at], word[at + 1], chooser.choice(ascii_lowercase)
    typed = chooser.choice((second + first, first, first + second * 2, first + other))
    return word[:at] + typed + word[at + 2 :]
