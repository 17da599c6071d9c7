"""Where the page runs, and what its host allows."""

import ipaddress
import os
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

import gradio as gr
from platformdirs import user_data_path
from starlette.requests import Request

from absa_demo.schema import InputError
from absa_demo.training.jobs import TrainingLimits

SHARED_HOURS = 4  # how long an idle workspace is kept on a server that others can reach
_ON, _OFF = ("1", "true", "on", "yes"), ("0", "false", "off", "no")
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


def _switch(name: str, default: bool) -> bool:
    value = os.environ.get(name, "").strip().lower()
    if value and value not in _ON + _OFF:
        raise InputError(f"{name} must be on or off, not '{value}'.")
    return value in _ON if value else default


def _number(name: str, default: int) -> int:
    value = os.environ.get(name, "").strip() or str(default)
    if not value.isdecimal() or not int(value):
        raise InputError(f"{name} must be a whole number above 0, not '{value}'.")
    return int(value)


def _is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def _workspaces_folder() -> Path:
    chosen = os.environ.get("ABSA_DEMO_WORKSPACES", "").strip()
    return Path(chosen) if chosen else user_data_path("absa-demo", appauthor=False) / "workspaces"


@dataclass(frozen=True)
class Hosting:
    private: bool = True  # listens on loopback only, and is not shared
    share: bool = False  # through a public link of Gradio's
    zero_gpu: bool = False
    sign_in: bool = False  # the Space offers Hub sign-in
    training: TrainingLimits = field(default_factory=TrainingLimits)
    folder: Path = field(default_factory=_workspaces_folder)  # of the host's own workspaces
    megabytes_each: int = 2_000  # on disk, for one workspace
    megabytes_in_all: int = 20_000

    @classmethod
    def from_environment(cls, host: str) -> "Hosting":
        on_space, share = bool(os.environ.get("SPACE_ID")), _switch("GRADIO_SHARE", False)
        usual = TrainingLimits(max_texts=20_000, max_seconds=600) if on_space else TrainingLimits()
        return cls(
            private=_is_loopback(host) and not on_space and not share,
            share=share,
            zero_gpu=_switch("SPACES_ZERO_GPU", False),
            sign_in=on_space and bool(os.environ.get("OAUTH_CLIENT_ID")),
            training=TrainingLimits(
                _switch("ABSA_DEMO_TRAINING", True),
                _number("ABSA_DEMO_MAX_TRAINING_TEXTS", usual.max_texts),
                _number("ABSA_DEMO_MAX_TRAINING_SECONDS", usual.max_seconds),
            ),
            megabytes_each=_number("ABSA_DEMO_MAX_WORKSPACE_MB", cls.megabytes_each),
            megabytes_in_all=_number("ABSA_DEMO_MAX_DISK_MB", cls.megabytes_in_all),
        )

    def is_host(self, request: gr.Request | Request) -> bool:
        """Whether the request is from whoever started the server, and not through a proxy."""
        headers = request.headers
        return (
            self.private
            and _is_loopback(request.client.host if request.client else None)
            and _is_loopback(urlsplit(f"//{headers.get('host', '')}").hostname)
            and _is_loopback(urlsplit(headers.get("origin", "//localhost")).hostname)
            and not any(name in headers for name in _PROXY_HEADERS)
        )
