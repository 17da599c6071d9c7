"""Whether texts are of a model's domain: the kind of review that it was trained on.

The judge is naive Bayes over English words, so that a small model can warn without loading a large
one. recipes/domains.py makes its table, and docs/report.md says how often it is right.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from absa_demo.aspects.named import NamedAspect, ReadyList, ready_lists
from absa_demo.text.tokens import word_keys
from absa_demo.text.words import is_filler

TABLE = Path(__file__).with_name("domain_words.npz")
_MIN_KNOWN_SHARE = 0.7
_TEXTS_READ, _WORDS_READ = 300, 200  # of a file, and of each text

# A domain has the ready list of its own name, but for the unlisted ones and the kinds of product.
_UNLISTED = "other"
_PRODUCTS = {
    "gadgets": "a gadget",
    "groceries": "food or drink from a shop",
    "products": "a product",
}
# It takes many texts to tell a laptop's speakers or software from those of another gadget.
_GADGETS, _MANY_TEXTS = frozenset({"laptops", "gadgets"}), 20

# Leads of one domain over another, in nats: a lead of 4 makes the words 55 times as likely.
_LEANING, _CLEAR, _SURE = 1.0, 2.0, 4.0
_DRIFT = 0.3  # is taken off a lead for each word, since plain words add up to one by chance
_MAJORITY = 0.7  # of the texts that lean either way must lean away from the model's domain
_AGREEMENT = 0.5  # of those must lean to one domain, for its list to be offered

# A model's coverage of a domain is the share of the domain's telling words that it met in training.
_TELLING_WORDS, _MIN_COVERAGE = 150, 0.15
_NEARLY_AS_WELL, _STANDING_OUT = 0.7, 2.0  # times the best coverage, and times the usual one

Scores = NDArray[np.float32]


@dataclass(frozen=True)
class DomainWords:
    """How likely each word is in each domain."""

    rows: dict[str, int]  # of each word
    domains: tuple[str, ...]  # of each column; a wide domain has several
    log_probabilities: Scores  # (words, columns)

    def score(self, words: Iterable[str]) -> tuple[Scores, int]:
        """Return the words' log-likelihood in each column, and how many distinct ones counted."""
        rows = self.rows
        found = [rows[word] for word in dict.fromkeys(words) if word in rows]
        return np.add.reduce(self.log_probabilities.take(found, axis=0)), len(found)

    def is_english(self, words: Sequence[str]) -> bool:
        """Tell whether most words are known. Other languages share a few, such as "hotel"."""
        known = [word in self.rows or is_filler(word) for word in words if word.isalpha()]
        return sum(known) >= _MIN_KNOWN_SHARE * len(known)


@cache
def domain_words() -> DomainWords:
    with np.load(TABLE) as stored:
        words = stored["words"].tobytes().decode().split()
        return DomainWords(
            rows={word: row for row, word in enumerate(words)},
            domains=tuple(stored["domains"].tolist()),
            log_probabilities=stored["surprise"] / np.float32(-10),
        )


@dataclass(frozen=True)
class Misfit:
    """The finding that texts are not of a model's domain, and the ready list to use instead."""

    finding: str  # "These look like reviews of a gadget, but this model was trained on..."
    offer: str  # "Analyze them for sound, set-up, price...", or "Name your own aspects instead."
    ready_list: ReadyList | None  # None if no ready list fits

    @property
    def note(self) -> str:
        """Return the finding and the offer, with the way on for the command."""
        if self.ready_list is None:
            return f"{self.finding} {self.offer} (--aspects; the command `suggest` proposes some)"
        return f"{self.finding} {self.offer} (--aspects {self.ready_list.name.replace(' ', '-')})"


def model_domains(aspects: Iterable[str], training_words: Collection[str]) -> frozenset[str]:
    """Return the domains that a model was trained on, or none if that cannot be told.

    They are those whose telling words it met. A model that met a great many words covers most
    domains, and then only its aspects' names can choose among them.
    """
    table = domain_words()
    trained = np.array([word in training_words for word in table.rows])
    lift = table.log_probabilities - np.median(table.log_probabilities, axis=1, keepdims=True)
    telling = np.argsort(-np.exp(table.log_probabilities) * (lift > _CLEAR), axis=0, stable=True)
    coverage = trained[telling[:_TELLING_WORDS]].mean(0)
    covered = coverage >= max(_MIN_COVERAGE, _NEARLY_AS_WELL * coverage.max())
    named, _ = table.score(word_keys(" ".join(aspects).replace("_", " ")))
    if named.max() - np.median(named) >= _SURE:
        covered &= named > named.max() - _CLEAR
    elif coverage.max() < _STANDING_OUT * np.median(coverage):
        return frozenset()
    domains = frozenset(table.domains[column] for column in np.flatnonzero(covered))
    return frozenset() if _UNLISTED in domains else domains


def find_misfit(domains: frozenset[str], texts: Sequence[str]) -> Misfit | None:
    """Return a Misfit if a sample of the texts is clearly of none of these domains."""
    return find_misfit_in_words(domains, _sample_words(texts)) if domains else None


def find_misfit_in_words(domains: frozenset[str], texts: Sequence[Sequence[str]]) -> Misfit | None:
    """Do what `find_misfit` does, for texts that are already split into word keys."""
    if not domains:
        return None
    table = domain_words()
    own, others = _columns(domains, few_texts=len(texts) < _MANY_TEXTS)
    away, evidence, at_home = [], 0.0, 0
    for words in texts:
        scores, count = table.score(words[:_WORDS_READ])
        column = scores.tolist().__getitem__
        lead = max(map(column, others)) - max(map(column, own))
        at_home += lead <= -_LEANING
        if lead - _DRIFT * count >= _LEANING and table.is_english(words):
            away.append(scores)
            evidence += lead - _DRIFT * count
    # Each further text is another chance of a fluke, so more texts need more evidence in all.
    if evidence <= _SURE * len(texts) ** 0.5 or len(away) < _MAJORITY * (len(away) + at_home):
        return None
    if 2 * sum(map(table.is_english, texts)) < len(texts):
        return None
    return _describe(_likeliest(away), domains, texts)


def likeliest_list(texts: Sequence[str]) -> ReadyList | None:
    """Return the ready list that the texts look like, if there is one."""
    table = domain_words()
    scores = [table.score(words)[0] for words in _sample_words(texts) if table.is_english(words)]
    clear = [score for score in scores if score.max() - np.median(score) >= _CLEAR]
    return _ready_list(_likeliest(clear)) if 4 * len(clear) > len(scores) else None


def spread(texts: Sequence[str], count: int) -> Sequence[str]:
    """Return at most `count` of the texts, evenly spaced, since a file may be sorted."""
    if len(texts) <= count:
        return texts
    return [texts[number * len(texts) // count] for number in range(count)]


def _sample_words(texts: Sequence[str]) -> list[list[str]]:
    return [word_keys(text[: 10 * _WORDS_READ]) for text in spread(texts, _TEXTS_READ)]


@cache
def _columns(domains: frozenset[str], few_texts: bool) -> tuple[list[int], list[int]]:
    """Return the table's columns that count as the model's own, and the others."""
    if few_texts and domains & _GADGETS:
        domains |= _GADGETS | {"apps"}
    numbered = list(enumerate(domain_words().domains))
    return [n for n, d in numbered if d in domains], [n for n, d in numbered if d not in domains]


def _likeliest(scores: Sequence[Scores]) -> str:
    """Return the domain that most of the texts are of, or `_UNLISTED` if they do not agree."""
    stacked = np.array(scores)
    odds = np.exp(stacked - stacked.max(1, keepdims=True))
    posterior = (odds / odds.sum(1, keepdims=True)).mean(0)
    shares: dict[str, float] = defaultdict(float)
    for domain, share in zip(domain_words().domains, posterior.tolist(), strict=True):
        shares["gadgets" if domain in _GADGETS else domain] += share
    domain = max(shares, key=shares.__getitem__)
    if shares[domain] >= _AGREEMENT:
        return domain
    return "products" if sum(shares[kind] for kind in _PRODUCTS) >= _AGREEMENT else _UNLISTED


def _ready_list(domain: str) -> ReadyList | None:
    return ready_lists().get("products" if domain in _PRODUCTS else domain)


def _describe(domain: str, own: frozenset[str], texts: Sequence[Sequence[str]]) -> Misfit:
    is_one = len(texts) == 1
    looks = "This looks like a review" if is_one else "These look like reviews"
    ready = _ready_list(domain)
    subject = _PRODUCTS.get(domain, ready.description) if ready else "something else"
    finding = (
        f"{looks} of {subject}, but this model was trained on reviews of "
        f"{' and '.join(sorted(own))}, so do not trust its aspects."
    )
    if ready is None:
        return Misfit(finding, "Name your own aspects instead.", None)
    counts = Counter(word for words in texts for word in set(words))
    aspects = sorted(ready.aspects, key=lambda a: -max(counts.get(w, 0) for w in _words_of(a)))
    names = ", ".join(aspect.name for aspect in aspects[:3])
    return Misfit(finding, f"Analyze {'it' if is_one else 'them'} for {names}...", ready)


@cache
def _words_of(aspect: NamedAspect) -> list[str]:
    return [word for word in word_keys(str(aspect)) if not is_filler(word)]
