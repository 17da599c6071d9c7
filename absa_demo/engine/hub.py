"""Checkpoints from and to the Hugging Face Hub."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx2
from huggingface_hub import CommitOperationAdd, HfApi, errors, snapshot_download

from absa_demo.data.files import MEGABYTE
from absa_demo.engine.checkpoint import MAX_CHECKPOINT_BYTES, REQUIRED_FILES
from absa_demo.schema import InputError

# None is the token of whoever runs the process; False is no token.
Token = str | bool | None
Bar = type[Any]  # a subclass of tqdm

_NAME = r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,95}"
_REPO_ID = re.compile(rf"{_NAME}/{_NAME}")
_HUB_ID = re.compile(rf"{_NAME}/{_NAME}(@{_NAME}(/{_NAME})*)?")
_UNREACHABLE = (errors.OfflineModeIsEnabled, httpx2.TransportError)


def is_hub_id(name: str) -> bool:
    return _HUB_ID.fullmatch(name) is not None and ".." not in name


def require_repo_id(repo_id: str) -> None:
    if not _REPO_ID.fullmatch(repo_id):
        raise InputError(f"'{repo_id}' is not a Hub repository's name. Write it as owner/name.")


def download(
    hub_id: str, token: Token = None, cache: Path | None = None, bar: Bar | None = None
) -> Path:
    """The folder of `owner/name[@revision]`: from the Hub or, with no connection, the cache."""
    repo_id, _, revision = hub_id.partition("@")
    request: dict[str, Any] = {
        "revision": revision or None,
        "allow_patterns": list(REQUIRED_FILES),
        "token": token,
        "cache_dir": cache,
    }
    with _explain_download(hub_id):
        try:
            _check_listing(hub_id, token)
        except _UNREACHABLE:
            return Path(snapshot_download(repo_id, local_files_only=True, **request))
        return Path(snapshot_download(repo_id, tqdm_class=bar, **request))


def download_files(repo_id: str, names: list[str]) -> Path:
    """Some files of a model that is not a checkpoint of ours."""
    with _explain_download(repo_id):
        return Path(snapshot_download(repo_id, allow_patterns=names))


def _check_listing(hub_id: str, token: Token) -> None:
    """Refuse what is too large or not ours, before any of it is fetched."""
    repo_id, _, revision = hub_id.partition("@")
    api = HfApi(token=token)
    commit = api.model_info(repo_id, revision=revision or "main", timeout=30).sha
    listing = api.list_repo_tree(repo_id, revision=commit)
    sizes = {entry.path: getattr(entry, "size", 0) for entry in listing}
    if missing := [name for name in REQUIRED_FILES if name not in sizes]:
        raise InputError(
            f"{hub_id} is on the Hub, but it is not an absa-demo checkpoint: "
            f"it has no {', '.join(missing)}."
        )
    size = sum(sizes[name] for name in REQUIRED_FILES)
    if size > MAX_CHECKPOINT_BYTES:
        raise InputError(
            f"{hub_id} is {size // MEGABYTE:,} MB, and the limit for a checkpoint is "
            f"{MAX_CHECKPOINT_BYTES // MEGABYTE} MB."
        )


@contextmanager
def _explain_download(hub_id: str) -> Iterator[None]:
    try:
        yield
    except errors.GatedRepoError as error:
        raise InputError(
            f"{hub_id} is gated. Ask for access on its Hub page, then sign in (`hf auth login`)."
        ) from error
    except errors.RevisionNotFoundError as error:
        repo_id, _, revision = hub_id.partition("@")
        raise InputError(f"{repo_id} has no revision '{revision or 'main'}'.") from error
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise InputError(
            f"{hub_id} was not found on the Hub. Check the spelling (of a folder's path too), "
            "and sign in (`hf auth login`) if the model is private."
        ) from error
    except (errors.LocalEntryNotFoundError, *_UNREACHABLE) as error:
        raise InputError(
            f"{hub_id} is not in the cache, and the Hub cannot be reached (offline). "
            "To load a local model, give its folder or a bundled name: --model path/to/folder."
        ) from error
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        raise InputError(f"The Hub answered {status} for {hub_id}. Try again later.") from error


def upload(
    repo_id: str, files: Mapping[str, bytes], *, private: bool, token: Token, **space: Any
) -> str:
    """Create the repository if need be, commit the files at once, and return its address."""
    require_repo_id(repo_id)
    api, kind = HfApi(token=token), "space" if space else "model"
    try:
        url = api.create_repo(repo_id, repo_type=kind, private=private, exist_ok=True, **space)
        # create_repo leaves an existing repository as it is.
        if private and api.repo_info(repo_id, repo_type=kind, revision="main").private is False:
            raise InputError(
                f"{repo_id} already exists and is public, so nothing was uploaded. "
                "Make it private on the Hub, or choose another name."
            )
        operations = [CommitOperationAdd(name, content) for name, content in files.items()]
        api.create_commit(repo_id, operations, repo_type=kind, commit_message="Update by absa-demo")
    except _UNREACHABLE as error:
        raise InputError("The Hub cannot be reached (offline), so nothing was uploaded.") from error
    except errors.HFValidationError as error:
        raise InputError(f"The Hub does not allow the name {repo_id}. {error}") from error
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        advice = (
            f"Sign in (`hf auth login`) with a token that may write to {repo_id}."
            if status in (401, 403)
            else error.server_message or "Try again later."
        )
        raise InputError(f"The Hub refused the upload ({status}). {advice}") from error
    return str(url)
