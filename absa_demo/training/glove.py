"""Word vectors in GloVe's text format, with or without word2vec's header line."""

from collections.abc import Container
from pathlib import Path

import numpy as np

from absa_demo.schema import InputError, word_key
from absa_demo.text.vocabulary import SPARE_WORDS, WordVectors

_MAX_WIDTH = 1024
_MAX_LINE = 100_000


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
