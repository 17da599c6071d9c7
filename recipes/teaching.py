"""Unlabelled review sentences, model-labelled by the accurate model for the default to learn."""

import hashlib
import json
import random
import re
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from absa_demo import Analyzer, read_examples
from absa_demo.text.tokens import fingerprint
from absa_demo.training.dataset import SoftLabels
from recipes.word_vectors import english_reviews, sentences_of, yelp_reviews

TEACHER = "accurate-restaurants"
_WORDS = range(2, 31)
_CHUNK = 2000
_TURNS = re.compile(r"\b(but|though|although|however|not|never|no)\b|n['’]t", re.IGNORECASE)


def unlabelled_sentences(data: Path, taken: set[str], count: int) -> list[str]:
    """Draw review sentences that are neither `taken` nor in the Yelp case study.

    Sentences of MAMS, and those with a "but" or a "not", teach the most and are drawn more often.
    """
    case_study = sentences_of(yelp_reviews(data / "exports/yelp-restaurants.json"))
    taken = taken | set(map(fingerprint, case_study))
    mams = {example.text: None for example in read_examples(data / "mams/train.xml")}
    texts = [*mams, *sentences_of(english_reviews(data / "exports"))]
    distinct = {fingerprint(text): text for text in texts if len(text.split()) in _WORDS}
    chooser = random.Random(0)
    return sorted(
        (text for key, text in distinct.items() if key not in taken),
        key=lambda text: chooser.random() / (1 + bool(_TURNS.search(text)) + 3 * (text in mams)),
    )[:count]


def average(soft_labels: Sequence[SoftLabels]) -> SoftLabels:
    """Return the mean of several teachers' answers for one text."""
    text, first = soft_labels[0]
    return SoftLabels(
        text,
        {
            aspect: {p: fmean(each.probabilities[aspect][p] for each in soft_labels) for p in names}
            for aspect, names in first.items()
        },
    )


def label(teacher: Analyzer, texts: list[str], runs: Path, bfloat16: bool) -> list[SoftLabels]:
    """Return the teacher's probabilities for the texts. Finished chunks are cached in `runs`."""
    soft_labels = []
    for first in range(0, len(texts), _CHUNK):
        chunk = texts[first : first + _CHUNK]
        digest = hashlib.sha256(json.dumps(chunk).encode()).hexdigest()[:12]
        path = runs / f"soft-labels-{Path(teacher.name).name}-{digest}.json"
        if not path.exists():
            _label_chunk(teacher, chunk, path, bfloat16)
        soft_labels += [SoftLabels(*row) for row in json.loads(path.read_bytes())]
    return soft_labels


def _label_chunk(teacher: Analyzer, texts: list[str], path: Path, bfloat16: bool) -> None:
    teacher.prepare()
    if bfloat16:
        teacher.checkpoint.network.encoder.use_bfloat16()
    soft_labels = [
        SoftLabels(
            prediction.text,
            {
                result.aspect: {
                    name: result.probability * p for name, p in result.sentiment.items()
                }
                for result in prediction.aspects
            },
        )
        for prediction in teacher.predict(texts)
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".partial").write_text(json.dumps(soft_labels))
    path.with_suffix(".partial").replace(path)
