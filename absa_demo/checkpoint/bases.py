"""The pretrained transformers that `encoder` models stand on. They come from the Hub."""

from functools import cache
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from tokenizers import Tokenizer

from absa_demo.checkpoint import hub
from absa_demo.checkpoint.config import Base, read_json
from absa_demo.data.files.source import MEGABYTE
from absa_demo.schema import InputError
from absa_demo.text.pieces import WordPieces

MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MULTILINGUAL_BASE = f"{MULTILINGUAL_MODEL}@e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
ENGLISH_BASE = "FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b"
MAX_BASE_BYTES = 3000 * MEGABYTE
# With their classes in `transformers`, whose AutoModel would import far more.
_FAMILIES = {
    "bert": "BertModel",
    "mpnet": "MPNetModel",
    "roberta": "RobertaModel",
    "xlm-roberta": "XLMRobertaModel",
}
_FILES = hub.FileSet(
    "a base model",
    ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"),
    MAX_BASE_BYTES,
)


def _download(hub_id: str, bar: hub.Bar | None = None) -> Path:
    """Fetch only JSON and safetensors, so that no repository's own code can run."""
    return hub.cached(hub_id, _FILES) or hub.download(hub_id, token=False, bar=bar, files=_FILES)


def find_base(hub_id: str) -> tuple[Base, int]:
    """Fetch `owner/name[@revision]`. Return it pinned to a commit, and its width."""
    if not hub.is_hub_id(hub_id):
        raise InputError(f"A base model is a Hub id, owner/name[@revision], not '{hub_id}'.")
    folder = _download(hub_id)
    width = _read_config(folder, hub_id)["hidden_size"]
    size = sum((folder / name).stat().st_size for name in _FILES.names)
    base = Base(hub_id.partition("@")[0], folder.name, round(size / MEGABYTE))
    return base, width


def _read_config(folder: Path, name: str) -> dict[str, Any]:
    config = read_json(folder / "config.json", dict[str, Any])
    if (family := str(config.get("model_type"))) not in _FAMILIES:
        raise InputError(f"{name} is a '{family}' model. A base is one of: {', '.join(_FAMILIES)}.")
    return config


def default_base(language: str) -> str:
    return ENGLISH_BASE if language == "en" else MULTILINGUAL_BASE


@cache
def download_meter(base: Base) -> hub.Meter:
    """Return the progress of a base's download, whichever model has asked for it."""
    return hub.Meter()


def fetch_base(base: Base) -> Path:
    try:
        return _download(base.hub_id, download_meter(base).bar)
    except InputError as error:
        # The user never named the base, so advice on its name would mislead.
        reason = error.reason if isinstance(error, hub.DownloadError) else error
        raise InputError(
            f"This model needs its base, {base.repo_id} ({base.megabytes:,} MB, once), from the "
            f"Hub. The small models work without it. {reason}"
        ) from error


def load_base(base: Base) -> tuple[Any, WordPieces]:
    """Return the transformer and its tokenizer, after a download if need be."""
    folder = fetch_base(base)
    try:
        family = _read_config(folder, base.repo_id)["model_type"]
        return _load_transformer(folder, family), _load_tokenizer(folder)
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise InputError(f"The checkpoint cannot use its base, {base.repo_id}: {error}") from error


def _load_transformer(folder: Path, family: str) -> Any:
    import transformers  # takes seconds, which the small models must not pay

    transformers.logging.set_verbosity_error()  # it would list the pretraining head, unused here
    transformers.logging.disable_progress_bar()
    transformer, report = getattr(transformers, _FAMILIES[family]).from_pretrained(
        folder,
        use_safetensors=True,
        add_pooling_layer=False,
        dtype="float32",
        attn_implementation="eager",  # on sentences, a CPU trains faster without the fused kernel
        # An adapter is small enough to do without dropout, which is slow on a CPU.
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
        output_loading_info=True,
        local_files_only=True,
    )
    if report["missing_keys"]:
        raise ValueError(f"it lacks {min(report['missing_keys'])}.")
    return transformer


def _load_tokenizer(folder: Path) -> WordPieces:
    tokenizer = Tokenizer.from_buffer((folder / "tokenizer.json").read_bytes())
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return WordPieces(tokenizer)
