"""Make the table of words that `absa_demo.aspects.domains` uses to tell kinds of review apart.

    python -m recipes.domains DATA

It is a naive Bayes classifier. Each kind of review mixes three distributions of words: that of
public training texts, that of model-written cue words, and one that all kinds share.
"""

import gzip
import json
import re
import sys
import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from wordfreq import top_n_list, word_frequency

from absa_demo.aspects.domains import TABLE
from absa_demo.text.tokens import word_keys
from absa_demo.text.words import is_filler
from recipes.restaurant_data import load_restaurants

# A column of the table: its domain, and its sets in DATA/domains. A wide domain has several.
COLUMNS = {
    "restaurants": ("restaurants", ["yelpaspect-restaurant"]),
    "hotels": ("hotels", ["oats-hotels", "memd-hotel"]),
    "apps": ("apps", ["aware-productivity-apps", "aware-social-apps", "fabsa-feedback"]),
    "laptops": ("laptops", ["memd-laptop", "terms-semeval14-laptop"]),
    "electronics": (
        "gadgets",
        ["phoneasqp-phone", "terms-dmaste-electronics", "terms-pyabsa-television"],
    ),
    "clothes": ("products", ["memd-clothing", "acosi-shoes", "terms-dmaste-fashion"]),
    "home": ("products", ["terms-dmaste-home", "terms-dmaste-beauty"]),
    "groceries": ("groceries", ["oats-food"]),
    "online shops": ("online shops", []),
    "travel": ("travel", []),
    "courses": ("courses", ["oats-coursera", "edurabsa-course", "edurabsa-teacher"]),
    "employers": ("employers", []),
    "health care": ("health care", []),
    "local services": ("local services", ["yelpaspect-beautyspa"]),
    "books": ("other", ["memd-books"]),
    "english": ("other", []),  # the language at large
}
_SHARED_SHARE = 0.25
_CUE_SHARE_WITH_TEXTS, _CUE_SHARE_ALONE = 0.1, 0.3
_COMMON_WORDS = 12_000
_MIN_COUNT = 4
_ABOUT_AN_APP = re.compile(r"\bapp", re.IGNORECASE)

Distribution = NDArray[np.float64]


def read_texts(data: Path, name: str, *splits: str) -> list[str]:
    lines = gzip.decompress((data / "domains" / f"{name}.jsonl.gz").read_bytes()).splitlines()
    texts = [row["text"] for row in map(json.loads, lines) if row["split"] in splits]
    # This set mixes reviews of apps with reviews of the companies behind them.
    return list(filter(_ABOUT_AN_APP.search, texts)) if name == "fabsa-feedback" else texts


def count_words(data: Path) -> dict[str, Counter[str]]:
    """Count the training texts of each column that hold each word."""
    texts = {
        column: [text for name in names for text in read_texts(data, name, "train")]
        for column, (_, names) in COLUMNS.items()
    }
    restaurants = load_restaurants(data)
    texts["restaurants"] += [example.text for example in restaurants.training + restaurants.extra]
    return {
        column: Counter(word for text in its_texts for word in set(word_keys(text)))
        for column, its_texts in texts.items()
    }


def read_cues() -> dict[str, dict[str, float]]:
    """Weigh each domain's cue words, and their inflections, by how common they are in English."""
    written = tomllib.loads(Path(__file__).with_name("domain_cues.toml").read_text("utf-8"))
    return {
        domain: {
            form: word_frequency(form, "en") ** 0.5
            for word in words.split()
            for form in (word, *_inflections(word))
        }
        for domain, words in written.items()
    }


def _inflections(word: str) -> list[str]:
    stem = word.removesuffix("e")
    forms = [word + "s", stem + "ed", stem + "ing"] if len(word) > 3 else []
    # A form that is far commoner than its word is another word, as "being" is to "bee".
    usual = word_frequency(word, "en")
    return [form for form in forms if usual / 30 < word_frequency(form, "en") < usual * 3]


def _distribution(weights: Mapping[str, float], words: Iterable[str]) -> Distribution:
    values = np.array([weights.get(word, 0) for word in words], dtype=float)
    values /= values.sum() or 1
    return values


def fit(counts: Mapping[str, Counter[str]]) -> tuple[list[str], NDArray[np.float64]]:
    """Return the words, and the probability of each in each column."""
    cues, total = read_cues(), sum(counts.values(), Counter())
    candidates = {word for word, count in total.items() if count >= _MIN_COUNT}
    candidates.update(top_n_list("en", _COMMON_WORDS), *cues.values())
    words = sorted(w for w in candidates if w.isalpha() and len(w) > 1 and not is_filler(w))

    english = _distribution({word: word_frequency(word, "en") + 1e-6 for word in words}, words)
    seen = {column: _distribution(count, words) for column, count in counts.items() if count}
    # The median keeps what all reviews say, such as "great", and drops each kind's own words.
    usual = np.median(list(seen.values()), axis=0)
    shared = 0.7 * usual / usual.sum() + 0.3 * english
    seen["english"] = english
    # Public restaurant sets say little of cafés and sweet shops, whose words groceries have.
    seen["restaurants"] = 0.85 * seen["restaurants"] + 0.15 * seen["groceries"]

    columns = []
    for column, (domain, _) in COLUMNS.items():
        cue_share = _CUE_SHARE_WITH_TEXTS if column in seen else _CUE_SHARE_ALONE
        mixed = (
            _SHARED_SHARE * shared
            + cue_share * _distribution(cues.get(domain, {}), words)
            + (1 - _SHARED_SHARE - cue_share) * seen.get(column, shared)
        )
        columns.append(mixed / mixed.sum())
    return words, np.stack(columns, axis=1)


def save(words: list[str], probabilities: NDArray[np.float64], path: Path = TABLE) -> None:
    np.savez_compressed(
        path,
        words=np.frombuffer(" ".join(words).encode(), np.uint8),
        domains=np.array([domain for domain, _ in COLUMNS.values()]),
        surprise=np.round(-10 * np.log(probabilities)).astype(np.uint8),  # in tenths of a nat
    )


if __name__ == "__main__":
    save(*fit(count_words(Path(sys.argv[1]))))
