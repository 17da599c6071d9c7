"""Put the bundled models on the Hub, and the app on a Space that loads them from there."""

import tomllib
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any

from huggingface_hub import SpaceCardData

from absa_demo.checkpoint import hub
from absa_demo.checkpoint.locate import bundled_models
from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import InputError

ZERO_GPU = "zero-a10g"  # the only hardware on which a free account may host Gradio
_PACKAGE = Path(__file__).resolve().parents[1]
_REFUSED = (400, 402, 403)
_ZERO_GPU_CONDITIONS = (
    "A free Space on ZeroGPU needs a personal account, over 30 days old, with a verified address "
    "and at most one other such Space."
)

_APP = '''"""Starts absa-demo on this Space. Written by `absa-demo deploy`."""

import os

# A training's process imports this file too, and runs faster without the patches of `spaces`.
if __name__ == "__main__":
    import spaces  # noqa: F401  ZeroGPU needs it imported before torch

    from absa_demo.cli import run_as_process

    os.environ.setdefault("ABSA_DEMO_MODELS", "{models}")
    raise SystemExit(run_as_process(["serve"]))
'''


@dataclass(frozen=True)
class Repository:
    repo_id: str
    files: dict[str, bytes]
    space: dict[str, str] = field(default_factory=dict)  # empty for a model

    def describe(self) -> str:
        kind = f"Space on {self.space['space_hardware']}" if self.space else "model"
        size = sum(map(len, self.files.values())) / 1e6
        return f"{self.repo_id} ({kind}): {len(self.files)} files, {size:.1f} MB"

    def send(self, private: bool) -> str:
        return hub.upload(self.repo_id, self.files, private=private, token=None, **self.space)


def _checkout() -> dict[str, Any] | None:
    """Return a checkout's [project] table. Its installed metadata can be older than its code."""
    if (settings := _PACKAGE.parent / "pyproject.toml").is_file():
        project: dict[str, Any] = tomllib.loads(settings.read_text("utf-8")).get("project", {})
        if project.get("name") == "absa-demo":
            return project
    return None


def requirements() -> list[str]:
    """Return the package's own dependencies, without its extras."""
    if project := _checkout():
        return list(project["dependencies"])
    return [line for line in metadata.requires("absa-demo") or [] if "extra ==" not in line]


def _licence_files() -> dict[str, bytes]:
    if project := _checkout():
        return {name: (_PACKAGE.parent / name).read_bytes() for name in project["license-files"]}
    installed = metadata.files("absa-demo") or []
    return {file.name: file.read_binary() for file in installed if file.parent.name == "licenses"}


def plan_deployment(space_id: str, hardware: str = ZERO_GPU, prefix: str = "") -> list[Repository]:
    """Return what to upload. The Space is last, so that it finds its models when it starts."""
    hub.require_repo_id(space_id)
    owner = space_id.partition("/")[0]
    uploads = []
    for name in bundled_models():
        repo_id = f"{owner}/{prefix}{name}"
        hub.require_repo_id(repo_id)
        uploads.append(
            Repository(repo_id, Analyzer.from_pretrained(name, device="cpu").files(repo_id))
        )
    files = _space_files([upload.repo_id for upload in uploads])
    return [
        *uploads,
        Repository(space_id, files, {"space_sdk": "gradio", "space_hardware": hardware}),
    ]


def create_space(space: Repository, private: bool) -> None:
    """Make the empty Space. It comes first, since an account may be refused its hardware."""
    try:
        hub.create(space.repo_id, private=private, token=None, **space.space)
    except InputError as error:
        if space.space["space_hardware"] == ZERO_GPU and hub.status_of(error.__cause__) in _REFUSED:
            raise InputError(f"{error} {_ZERO_GPU_CONDITIONS}") from error
        raise


def _space_files(models: list[str]) -> dict[str, bytes]:
    front_matter = SpaceCardData(
        title="absa-demo",
        sdk="gradio",
        sdk_version=metadata.version("gradio"),
        python_version="3.12",
        app_file="app.py",
        license="mit",
        models=models,
        short_description="What reviews talk about, and the words that show it",
        hf_oauth=True,
        hf_oauth_scopes=["contribute-repos"],
    )
    readme = (
        f"---\n{front_matter.to_yaml()}\n---\n\n# absa-demo\n\n"
        "Aspect-based sentiment analysis with AS-Capsules (Wang et al., 2019) and a joint model "
        "(Li et al., 2020). The code is under the MIT licence. A table of word frequencies is "
        "under CC BY-SA 4.0, and the models are for research only: see [NOTICE](NOTICE).\n"
    )
    files = _licence_files() | {
        "README.md": readme.encode(),
        "app.py": _APP.format(models=",".join(models)).encode(),
        "requirements.txt": "".join(f"{line}\n" for line in [*requirements(), "spaces"]).encode(),
    }
    for path in sorted(_PACKAGE.rglob("*")):
        inside = path.relative_to(_PACKAGE)
        is_clutter = any(part.startswith((".", "__pycache__")) for part in inside.parts)
        if path.is_file() and not is_clutter and inside.parts[0] != "checkpoints":
            files[f"absa_demo/{inside.as_posix()}"] = path.read_bytes()
    return files
