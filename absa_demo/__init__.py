"""What a review talks about, how it feels about each aspect, and which words show it."""

from absa_demo import telemetry  # noqa: F401

# isort: split
from absa_demo.analysis.analyze import analyze
from absa_demo.analysis.suggest import suggest_aspects
from absa_demo.data.labels.choices import LabelChoices
from absa_demo.data.labels.reading import read_examples
from absa_demo.evaluation.evaluate import evaluate
from absa_demo.inference.analyzer import Analyzer
from absa_demo.inference.cache import SentenceCache
from absa_demo.inference.prediction import Prediction
from absa_demo.schema import Example, InputError
from absa_demo.training.train import train

__all__ = [
    "Analyzer",
    "Example",
    "InputError",
    "LabelChoices",
    "Prediction",
    "SentenceCache",
    "analyze",
    "evaluate",
    "read_examples",
    "suggest_aspects",
    "train",
]
