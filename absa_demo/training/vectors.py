"""The pretrained word vectors that a training starts from."""

from collections import Counter
from collections.abc import Container, Iterable
from pathlib import Path

import numpy as np
import regex
from safetensors import safe_open
from tokenizers import Tokenizer

from absa_demo.checkpoint import hub
from absa_demo.checkpoint.bases import MAX_BASE_BYTES, MULTILINGUAL_MODEL
from absa_demo.checkpoint.config import Checkpoint, Config
from absa_demo.checkpoint.locate import bundled_configs, bundled_models
from absa_demo.checkpoint.storage import read_checkpoint
from absa_demo.data.files.source import StrPath
from absa_demo.models.network import exclusive
from absa_demo.schema import InputError, word_key
from absa_demo.text.vocabulary import SPARE_WORDS, WordVectors

VECTOR_CHOICES = ("auto", "multilingual", "none")
_BUNDLED_LANGUAGES = ("en", "zh")
_PIECE_TABLE = "embeddings.word_embeddings.weight"
_PIECE_FILES = hub.FileSet("a model", ("tokenizer.json", "model.safetensors"), MAX_BASE_BYTES)
_RANDOM_WIDTH = 100
_TYPICAL_NORM = 6.0  # of GloVe-like vectors, which the presets' learning rates assume
_MAX_WIDTH, _MAX_LINE = 1024, 100_000  # in a GloVe file: numbers, and characters


def find_vectors(choice: StrPath, language: str, words: Counter[str]) -> WordVectors:
    """Return the vectors for a `choice` of VECTOR_CHOICES or a GloVe file, and the `words`."""
    if choice == "none":
        return WordVectors(
            [], np.zeros((0, _RANDOM_WIDTH), np.float32), "none; learned from scratch"
        )
    if choice == "auto" and (names := _with_vectors(language)):
        return _bundled(names, words)
    if choice in ("auto", "multilingual"):
        return _multilingual(words)
    return read_glove(Path(choice), words)


def stand_in_vectors(language: str, served: Iterable[Checkpoint]) -> WordVectors | None:
    """Return a served model's vectors where none is bundled, as on a Space."""
    if language not in _BUNDLED_LANGUAGES or _with_vectors(language):
        return None
    return next((vectors_of(model) for model in served if _lends(model.config, language)), None)


def _lends(config: Config, language: str) -> bool:
    return config.language == language and not config.base


def _with_vectors(language: str) -> list[str]:
    return [name for name, config in bundled_configs().items() if _lends(config, language)]


def vectors_of(checkpoint: Checkpoint) -> WordVectors:
    with exclusive(checkpoint.network.device):
        table = checkpoint.network.encoder.pretrained[0].detach()[1:].cpu().numpy()
    return WordVectors(checkpoint.vocabulary.words, table, checkpoint.config.provenance.vectors)


def _bundled(names: Iterable[str], words: Counter[str]) -> WordVectors:
    """Return the first bundled model's vectors, plus training words that only the others have.

    A language's bundled models are all cut from one source, so their rows can be mixed.
    """
    tables = (vectors_of(read_checkpoint(bundled_models()[name])) for name in names)
    first = next(tables)
    rows = dict(zip(first.words, first.table, strict=True))
    for other in tables:
        pairs = zip(other.words, other.table, strict=True)
        rows |= {word: row for word, row in pairs if word in words and word not in rows}
    source = f"{first.source}, as tuned on the bundled models' training data"
    return WordVectors(list(rows), np.stack(list(rows.values())), source)


def _multilingual(words: Counter[str]) -> WordVectors:
    """Return each word as the mean of its word pieces in a multilingual encoder's first layer."""
    try:
        folder = hub.download(MULTILINGUAL_MODEL, files=_PIECE_FILES)
    except InputError as error:
        raise InputError(
            f"Word vectors for this language come from {MULTILINGUAL_MODEL} on the Hub (480 MB, "
            "once), which cannot be had now. Connect, give a GloVe file, or choose no vectors."
        ) from error
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    pieces = tokenizer.get_vocab()
    # Beyond the training words: the commonest pieces that are words in the data's own alphabet.
    alphabet = set("".join(word for word, count in words.items() if count > 1))
    spare = [
        word_key(piece[1:])
        for piece in sorted(pieces, key=pieces.__getitem__)
        if regex.fullmatch(r"▁\p{L}+", piece) and alphabet.issuperset(piece[1:].lower())
    ]
    chosen = list(dict.fromkeys([*words, *spare]))[: len(words) + SPARE_WORDS]
    chosen = [word for word in chosen if word.isprintable()]
    with safe_open(folder / "model.safetensors", "np") as file:
        table = file.get_tensor(_PIECE_TABLE)
    ids = [tokenizer.encode(word, add_special_tokens=False).ids or [0] for word in chosen]
    vectors = np.stack([table[row].mean(0) for row in ids])
    vectors -= vectors.mean(0)
    vectors *= _TYPICAL_NORM / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
    return WordVectors(chosen, vectors, f"word pieces of {MULTILINGUAL_MODEL} (Apache-2.0)")


def read_glove(path: Path, wanted: Container[str]) -> WordVectors:
    """Read the wanted words and the commonest others, line by line: such files run to 5 GB."""
    if not path.is_file():
        raise InputError(f"There is no file named {path}.")
    vectors: dict[str, np.ndarray] = {}
    width = 0
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(iter(lambda: file.readline(_MAX_LINE), ""), 1):
            if not line.strip():
                continue
            if not width:
                fields = line.split()
                if len(fields) == 2 and all(map(str.isdigit, fields)):
                    continue
                width = len(fields) - 1
            word = line.split(maxsplit=1)[0]
            key = word_key(word)
            # A lower-case entry overrules a capitalised one that came before it.
            if (key == word) if key in vectors else (len(vectors) < SPARE_WORDS or key in wanted):
                vector = _parse(line, width, f"Line {number} of {path.name}")
                if vector is not None:
                    vectors[key] = vector
    if not vectors:
        raise InputError(f"{path.name} holds no word vectors.")
    return WordVectors(list(vectors), np.stack(list(vectors.values())), f"the file {path.name}")


def _parse(line: str, width: int, where: str) -> np.ndarray | None:
    """Return a line's vector, or None if its word is or holds a space, as a few of GloVe's do."""
    fields = line.split()
    if line[0].isspace() and len(fields) == width:
        return None
    expected = (
        f"a word and {width} numbers" if 1 < width <= _MAX_WIDTH else "a word and its numbers"
    )
    problem = InputError(f"{where} is not {expected}, as in GloVe's text format.")
    if not 1 < width <= _MAX_WIDTH or len(fields) <= width:
        raise problem
    try:
        vector = np.array(fields[-width:], dtype=np.float32)
    except ValueError as error:
        raise problem from error
    if not np.isfinite(vector).all():
        raise problem
    return vector if len(fields) == width + 1 else None
