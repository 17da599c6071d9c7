"""The bundled models, and the way from any model's name to a folder that holds it."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path, PurePosixPath

from absa_demo.checkpoint import hub
from absa_demo.checkpoint.config import CONFIG, MAX_CHECKPOINT_BYTES, REQUIRED_FILES, Config
from absa_demo.checkpoint.storage import read_config
from absa_demo.data.files.source import StrPath, archive_files, open_archive, read_source
from absa_demo.schema import InputError

DEFAULT_MODEL = "as-capsules-restaurants"
ANY_ASPECT_MODEL = "any-aspect"
# What the page and reports call the bundled models. Programs use their names.
_TITLES = {
    "as-capsules-restaurants": "Restaurants, fast (AS-Capsules)",
    "joint-restaurants": "Restaurants, fast (joint model)",
    "accurate-restaurants": "Restaurants, most accurate",
    "multilingual-restaurants": "Restaurants, many languages",
    "any-aspect": "Any reviews, your own aspects",
    "any-aspect-multilingual": "Any reviews, many languages",
    "joint-laptops": "Laptops (joint model)",
    "joint-phones-zh": "Phones, in Chinese (joint model)",
    "joint-cameras-zh": "Cameras, in Chinese (joint model)",
}


def _bundle_root() -> Path:
    """Return the bundled models' folder: inside an installed package, and beside a checkout's."""
    package = Path(__file__).resolve().parents[1]
    inside = package / "checkpoints"
    return inside if inside.is_dir() else package.parent / "checkpoints"


def bundled_models() -> dict[str, Path]:
    """Return each model's folder: the default, the other restaurant models, and then the rest."""
    folders = [path.parent for path in _bundle_root().glob(f"*/{CONFIG}")]
    folders.sort(key=lambda f: (f.name != DEFAULT_MODEL, "restaurants" not in f.name, f.name))
    return {folder.name: folder for folder in folders}


@cache
def bundled_configs() -> dict[str, Config]:
    return {name: read_config(folder) for name, folder in bundled_models().items()}


@contextmanager
def locate(model: StrPath) -> Iterator[Path]:
    """Yield the model's folder. A string is tried as a bundled name, a path and then a Hub id."""
    bundled, path = bundled_models(), Path(model).expanduser()
    if isinstance(model, str) and model in bundled:
        yield bundled[model]
    elif str(model) and path.is_dir():
        yield path
    elif path.is_file() and path.suffix.lower() == ".zip":
        with tempfile.TemporaryDirectory() as folder:
            _unpack(path, Path(folder))
            yield Path(folder)
    elif isinstance(model, str) and hub.is_address(model):
        yield hub.download(hub.parse_hub_id(model))
    elif isinstance(model, str) and hub.is_hub_id(model):
        yield hub.download(model)
    else:
        raise InputError(
            f"There is no model '{model}'. Name a bundled one ({', '.join(bundled)}), "
            "a checkpoint's folder or zip, or a Hub id such as owner/name."
        )


def _unpack(path: Path, folder: Path) -> None:
    """Take out the checkpoint's own files, under their fixed names, and nothing else."""
    with open_archive(read_source(path), MAX_CHECKPOINT_BYTES) as archive:
        for member in archive_files(archive):
            name = PurePosixPath(member.filename).name
            if name in REQUIRED_FILES:
                if (folder / name).exists():
                    raise InputError(f"{path.name} holds several checkpoints. Zip only one.")
                (folder / name).write_bytes(archive.read(member))


def model_title(name: str) -> str:
    """Return a bundled model's title, and any other's own name."""
    return _TITLES.get(name, name)
