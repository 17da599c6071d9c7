"""Where a model runs."""

import torch

from absa_demo.schema import InputError


def choose_device(name: str | None = None) -> torch.device:
    """Return the named device or, for None and "auto", CUDA, then MPS, then the CPU."""
    kind, _, index = str(name).partition(":")
    if kind != "cuda":
        _hide_pretended_gpu()
    available = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    usable = [each for each, present in available.items() if present]
    if name in (None, "auto"):
        return torch.device(usable[0])
    count = torch.cuda.device_count() if kind == "cuda" else 1
    if kind not in usable or (index and not (index.isdigit() and int(index) < count)):
        raise InputError(f"There is no device '{name}' here. Choose from: {', '.join(usable)}.")
    return torch.device(str(name))


def _hide_pretended_gpu() -> None:
    """On ZeroGPU, `spaces` makes CUDA seem present, and Adam then fails even on CPU tensors.

    Inside a `spaces.GPU` function, where the GPU is real, `spaces` puts torch's own answer back.
    """
    if torch.cuda.is_available.__module__.startswith("spaces."):
        torch.cuda.is_available = lambda: False
