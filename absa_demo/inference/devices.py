"""Where a model runs."""

import torch

from absa_demo.schema import InputError


def choose_device(name: str | None = None) -> torch.device:
    """The named device or, for None and "auto", CUDA, then MPS, then the CPU."""
    available = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    usable = [kind for kind, present in available.items() if present]
    if name in (None, "auto"):
        return torch.device(usable[0])
    kind, _, index = str(name).partition(":")
    count = torch.cuda.device_count() if kind == "cuda" else 1
    if kind not in usable or (index and not (index.isdigit() and int(index) < count)):
        raise InputError(f"There is no device '{name}' here. Choose from: {', '.join(usable)}.")
    return torch.device(str(name))
