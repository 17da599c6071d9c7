"""A checkpoint's folder: JSON and safetensors only, loaded strictly."""

import json
import re
import shutil
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save

from absa_demo.checkpoint.card import write_card
from absa_demo.checkpoint.config import (
    CONFIG,
    MAX_CHECKPOINT_BYTES,
    REQUIRED_FILES,
    VOCABULARY,
    WEIGHTS,
    Checkpoint,
    Config,
    read_json,
)
from absa_demo.checkpoint.weights import compress, restore
from absa_demo.data.files.export import require_writable
from absa_demo.data.files.source import MEGABYTE
from absa_demo.models.heads import SYSTEMS
from absa_demo.schema import InputError
from absa_demo.text.vocabulary import Vocabulary

FORMAT = "absa-demo"
FORMAT_VERSION = 1
CARD = "README.md"
_MAX_RANK = 256
_CLUTTER = re.compile(r"\.DS_Store|\._.*|Thumbs\.db|desktop\.ini")  # left by file managers


def read_config(folder: Path) -> Config:
    if missing := [name for name in REQUIRED_FILES if not (folder / name).is_file()]:
        raise InputError(f"This is not an absa-demo checkpoint: it has no {', '.join(missing)}.")
    if sum((folder / name).stat().st_size for name in REQUIRED_FILES) > MAX_CHECKPOINT_BYTES:
        raise InputError(f"The checkpoint is over {MAX_CHECKPOINT_BYTES // MEGABYTE} MB.")
    if (folder / CONFIG).stat().st_size > MEGABYTE:
        raise InputError(f"{CONFIG} is over 1 MB, which no checkpoint's is.")
    header = read_json(folder / CONFIG, dict[str, Any])
    if header.get("format") != FORMAT:
        raise InputError(
            f'This is not an absa-demo checkpoint: {CONFIG} lacks "format": "{FORMAT}".'
        )
    if header.get("format_version") != FORMAT_VERSION:
        raise InputError(
            f"The checkpoint has format version {header.get('format_version')}, and this release "
            f"reads version {FORMAT_VERSION}. Upgrade absa-demo to open it."
        )
    config = read_json(folder / CONFIG, Config)
    if config.architecture.head not in SYSTEMS:
        raise InputError(
            f"The checkpoint is a '{config.architecture.head}' model, and this release knows "
            f"{', '.join(SYSTEMS)}. Upgrade absa-demo to open it."
        )
    if bool(config.base) != (0 < config.architecture.rank <= _MAX_RANK):
        raise InputError(f"{CONFIG} needs a base and a rank from 1 to {_MAX_RANK}, or neither.")
    return config


def read_checkpoint(folder: Path) -> Checkpoint:
    config = read_config(folder)
    vocabulary = read_json(folder / VOCABULARY, Vocabulary)
    try:
        stored = load_file(folder / WEIGHTS)
    except SafetensorError as error:
        raise InputError(f"{WEIGHTS} is damaged: {error}.") from error
    return Checkpoint(config, vocabulary, restore(config, vocabulary, stored))


def checkpoint_files(checkpoint: Checkpoint, name: str) -> dict[str, bytes]:
    """Return each file's content, with a card that calls the model `name`."""
    config = {"format": FORMAT, "format_version": FORMAT_VERSION, **asdict(checkpoint.config)}
    vocabulary = {
        "words": list(checkpoint.vocabulary.words),
        "training_words": sorted(checkpoint.vocabulary.training_words),
        "respells": checkpoint.vocabulary.respells,
    }
    return {
        CONFIG: (json.dumps(config, indent=2, ensure_ascii=False) + "\n").encode(),
        VOCABULARY: json.dumps(vocabulary, ensure_ascii=False, separators=(",", ":")).encode(),
        WEIGHTS: save(compress(checkpoint.network)),
        CARD: write_card(checkpoint, name).encode(),
    }


def require_replaceable(folder: Path) -> None:
    """Refuse a folder that holds anything but a checkpoint, since saving replaces it."""
    if not folder.exists():
        return
    names = {path.name for path in folder.iterdir()} if folder.is_dir() else {folder.name}
    names = {name for name in names if not _CLUTTER.fullmatch(name)}
    if (names or not folder.is_dir()) and names != {*REQUIRED_FILES, CARD}:
        raise InputError(f"{folder} holds other files than a checkpoint. Name a new folder.")


def write_folder(files: dict[str, bytes], folder: Path) -> None:
    """Write beside the target and rename, so that a failure leaves no half-written checkpoint."""
    require_replaceable(folder)
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    require_writable(folder)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".saving-") as scratch:
        staged = Path(scratch, "new")
        staged.mkdir()
        for name, content in files.items():
            (staged / name).write_bytes(content)
        if folder.exists():
            shutil.move(folder, Path(scratch, "old"))
        staged.rename(folder)
