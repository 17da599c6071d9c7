"""Small networks on word vectors, and batches for them."""

from absa_demo.checkpoint.config import Config
from absa_demo.checkpoint.weights import build_network
from absa_demo.models.batch import Batch
from absa_demo.text.vocabulary import TokenIds, Vocabulary


def small_network(architecture, labels, vector_width, base=None):
    """Return a network of so many aspects and polarities, which knows the words a to g."""
    names = tuple(f"label {number}" for number in range(labels))
    config = Config(architecture, names, names, "en", "sentence", 0.5, vector_width, base=base)
    return build_network(config, Vocabulary(list("abcdefg"), frozenset()))


def batch_of(rows):
    return Batch.of([TokenIds(ids) for ids in rows])
