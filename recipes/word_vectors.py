"""Choose the words of a bundled model, and cut their vectors from a spaCy pipeline."""

import io
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from wordfreq import top_n_list

from absa_demo.data.files.source import read_sources
from absa_demo.schema import Example
from absa_demo.text.tokens import fingerprint, split_sentences, word_keys
from absa_demo.text.vocabulary import WordVectors

_NEIGHBOURS_SHARE = 0.1
_CANDIDATES = 300_000
_CHINESE_NORM = 4.0


def yelp_reviews(path: Path) -> Iterator[str]:
    return (json.loads(line)["text"] for line in path.read_bytes().splitlines())


def english_reviews(exports: Path) -> Iterator[str]:
    """Yield unlabelled reviews. yelp-restaurants.json is left out, as it is the case study."""
    yield from yelp_reviews(exports / "yelp-mixed.json")
    for name, column in [
        ("google-maps.csv", "text"),
        ("tripadvisor.csv", "Review"),
        ("zomato-8bit.csv", "Review"),
    ]:
        text = read_sources(exports / name)[0].text().replace("\r", "\n")
        yield from pd.read_csv(io.StringIO(text), dtype=str)[column].dropna()


def sentences_of(reviews: Iterator[str]) -> Iterator[str]:
    for review in reviews:
        yield from (review[words[0][0] : words[-1][1]] for words in split_sentences(review))


def count_words(reviews: Iterator[str], held_out: set[str]) -> Counter[str]:
    """Count the words of the sentences that are in no validation or test set."""
    sentences = (text for text in sentences_of(reviews) if fingerprint(text) not in held_out)
    return Counter(key for text in sentences for key in word_keys(text))


def _vocab(pipeline: Path) -> Any:
    from spacy.vocab import Vocab  # the later stages of a recipe run without spaCy

    return Vocab().from_disk(pipeline / "vocab")


def choose_vectors(
    pipeline: Path, language: str, training: Sequence[Example], in_reviews: Counter[str], size: int
) -> WordVectors:
    """Pick `size` words: of training, of reviews, common ones, and those near dishes' names."""
    spacy = _vocab(pipeline)
    candidates = [w for w in top_n_list(language, _CANDIDATES) if word_keys(w) == [w]]
    common = [word for word in candidates if spacy.has_vector(word)]

    chosen = dict.fromkeys(key for example in training for key in word_keys(example.text))
    chosen |= dict.fromkeys(word for word, count in in_reviews.most_common() if count > 1)
    chosen |= dict.fromkeys(common[: size // 3])
    words = [word for word in chosen if spacy.has_vector(word)][:size]

    # Dish names are rare everywhere, but their vectors lie near those of the dishes in training.
    typical = [word for word in _topical_words(training) if spacy.has_vector(word)]
    typical = sorted(set(typical) - set(common[: size // 5]))
    rest = [word for word in common if word not in chosen]
    if typical:
        kin = _closeness(spacy, rest, typical)
        room = min(int(size * _NEIGHBOURS_SHARE), size - len(words))
        words += [rest[index] for index in np.argsort(-kin, kind="stable")[:room]]
    words = list(dict.fromkeys([*words, *rest]))[:size]

    return _cut(pipeline, spacy, words)


def general_vectors(pipeline: Path, language: str, training: Sequence[Example]) -> WordVectors:
    """Return vectors for training words and common words. No test text decides the choice."""
    spacy = _vocab(pipeline)
    words = [key for example in training for key in word_keys(example.text)]
    words += top_n_list(language, _CANDIDATES // 2)
    return _cut(pipeline, spacy, [word for word in dict.fromkeys(words) if spacy.has_vector(word)])


def _cut(pipeline: Path, spacy: Any, words: list[str]) -> WordVectors:
    meta = json.loads((pipeline / "meta.json").read_bytes())
    table = _table(spacy, words)
    if meta["lang"] == "zh":  # five times as long as the English ones, which saturates an LSTM
        table *= _CHINESE_NORM / (np.linalg.norm(table, axis=1, keepdims=True) + 1e-9)
    source = f"spaCy's {meta['lang']}_{meta['name']} {meta['version']} (vectors: CC0)"
    return WordVectors(words, table, source)


def _topical_words(training: Sequence[Example]) -> list[str]:
    """Return the words that recur in training, and only in texts about the commonest aspect."""
    [(topic, _)] = Counter(aspect for e in training for aspect in e.labels or ()).most_common(1)
    inside: Counter[str] = Counter()
    outside: set[str] = set()
    for example in training:
        (inside if topic in (example.labels or ()) else outside).update(word_keys(example.text))
    return [word for word, count in inside.items() if count >= 3 and word not in outside]


def _table(spacy: Any, words: Sequence[str]) -> np.ndarray:
    return np.array([spacy.get_vector(word) for word in words], dtype=np.float32)


def _closeness(spacy: Any, words: list[str], anchors: list[str]) -> np.ndarray:
    """Return each word's cosine to the centre of the anchors."""
    rows = _table(spacy, words)
    centre = _table(spacy, anchors).mean(0)
    return np.asarray(rows @ centre / (np.linalg.norm(rows, axis=1) + 1e-9))
