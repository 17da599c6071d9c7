"""A stand-in for a model that reads complaints, which goes by words, and reviews for it to read."""

import random
import zlib
from array import array
from dataclasses import replace

import numpy as np
import pandas as pd

from absa_demo import Analyzer
from absa_demo.issues.grouping import Group
from absa_demo.schema import Meaning

COMPLAINTS = ("waited", "rude", "cold", "machine", "mouse", "coat")
PRAISES = ("delicious", "friendly")
PLACES = ("counter", "delivery")  # the parts of "waited"
_AXES = (*COMPLAINTS, *PRAISES, *PLACES)
_WIDTH = 96


def _vector(text):
    text = text.lower().replace("slow service", "waited")
    noise = np.random.default_rng(zlib.crc32(text.encode(errors="replace"))).normal(size=_WIDTH)
    vector = 0.2 * noise / np.linalg.norm(noise)
    vector[: len(_AXES)] = [(word in text) * (0.8 if word in PLACES else 1) for word in _AXES]
    return (vector / np.linalg.norm(vector)).astype("float32")


def _meaning(text):
    text = text.lower()
    is_vague = "awful" in text or "great" in text
    complains = any(word in text for word in (*COMPLAINTS, "awful", "odd", "slow service"))
    praises = any(word in text for word in (*PRAISES, "great"))
    scores = (0.95 if yes else 0.05 for yes in (complains, praises, not is_vague))
    return Meaning(*scores, "pests" if "mouse" in text else None, array("f", _vector(text)))


def groups_by_word(texts, vectors, names, known=()):
    """Stands in for `find_groups`: four sentences with one of the words make a group."""

    def groups(words, reach):
        for word in words:
            if sum(word in text.lower() for text in texts) >= 4:
                parts = tuple(groups(PLACES, 0.5)) if word == "waited" else ()
                yield Group(f"About {word}", _vector(word), reach, parts)

    taken = [group.name for group in known]
    return [*known, *(new for new in groups(COMPLAINTS + PRAISES, 0.6) if new.name not in taken)]


class WordReader(Analyzer):
    """Has the default model's aspects. `read` lists the texts that it has been given."""

    def __init__(self, name="word-reader", languages=()):
        checkpoint = Analyzer.from_pretrained(device="cpu").checkpoint
        if languages:
            config = replace(checkpoint.config, language="mul", languages=languages)
            checkpoint = replace(checkpoint, config=config)
        super().__init__(checkpoint, name, "cpu")
        self.info, self.read = replace(self.info, reads_complaints=True), []

    def vectors(self, phrases):
        return np.stack(list(map(_vector, phrases)))

    def predict(self, texts, **options):
        predictions = super().predict(texts, **options)
        self.read += [each.text for each in predictions]
        return [
            replace(
                each,
                sentences=tuple(
                    replace(s, meaning=_meaning(each.text[s.start : s.end])) for s in each.sentences
                ),
            )
            for each in predictions
        ]


SENTENCES = {
    "counter": ("We waited at the counter for {} minutes.", 2, 20),
    "delivery": ("I waited {} minutes for my delivery.", 2, 20),
    "rude": ("The waiter at table {} was rude to us.", 1, 24),
    "cold": ("Soup number {} on the menu came cold.", 3, 16),
    "delicious": ("Pizza number {} on the menu is delicious.", 5, 100),
    "vague": ("Awful, all {} times!", 1, 6),
    "odd": ("Table {} has an odd smell.", 3, 2),
    "mouse": ("A mouse ran under table {}.", 1, 1),
}


def reviews():
    """Return 189 reviews of one sentence each. `about` says which. Rude waiters are all at Quay."""
    chooser, rows = random.Random(0), []
    for about, (text, stars, count) in SENTENCES.items():
        for n in range(count):
            day = f"2024-{1 + n % 6:02}-{chooser.randint(1, 28):02}"
            branch = "Quay" if about == "rude" else ("Quay", "Mill", "Park")[n // 6 % 3]
            rows.append((text.format(n + 2), day, min(5, stars + (n % 4 == 0)), branch, about))
    return pd.DataFrame(rows, columns=["review", "date", "stars", "branch", "about"])
