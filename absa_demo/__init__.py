"""What a review talks about, how it feels about each aspect, and which words show it."""

from absa_demo.data.labelled import read_examples
from absa_demo.engine.analyzer import Analyzer
from absa_demo.engine.evaluation import evaluate
from absa_demo.engine.frames import analyze
from absa_demo.engine.training import train
from absa_demo.schema import Example, InputError, Prediction

__all__ = [
    "Analyzer",
    "Example",
    "InputError",
    "Prediction",
    "analyze",
    "evaluate",
    "read_examples",
    "train",
]
