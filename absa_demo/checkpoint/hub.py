"""Checkpoints from and to the Hugging Face Hub."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple
from weakref import ref

import httpx2
from huggingface_hub import (
    CommitOperationAdd,
    HfApi,
    errors,
    snapshot_download,
    try_to_load_from_cache,
)
from tqdm.auto import tqdm

from absa_demo.checkpoint.config import MAX_CHECKPOINT_BYTES, REQUIRED_FILES
from absa_demo.data.files.source import MEGABYTE
from absa_demo.schema import InputError

# None is the token of whoever runs the process; False is no token.
AccessToken = str | bool | None
Bar = type[Any]  # a subclass of tqdm

_NAME = r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,95}"
_REPO_ID = re.compile(rf"{_NAME}/{_NAME}")
_HUB_ID = re.compile(rf"{_NAME}/{_NAME}(@{_NAME}(/{_NAME})*)?")
_UNREACHABLE = (errors.OfflineModeIsEnabled, httpx2.TransportError)


class FileSet(NamedTuple):
    """The files to take from a repository, and their limit in all."""

    kind: str  # what they are, for messages
    names: tuple[str, ...]
    max_bytes: int


_CHECKPOINT = FileSet("an absa-demo checkpoint", REQUIRED_FILES, MAX_CHECKPOINT_BYTES)


class Meter:
    """Gives the Hub client a `bar` whose counters can be read while it downloads."""

    def __init__(self) -> None:
        counters: list[Any] = []

        class Counted(tqdm):  # type: ignore[type-arg]
            def __init__(self, *arguments: Any, **options: Any) -> None:
                options.pop("name", None)
                options["disable"] = False
                super().__init__(*arguments, **options)
                if self.unit == "B":
                    counters.append(ref(self))  # weakly, or it would close only at exit

        self.bar, self._counters = Counted, counters

    def megabytes(self) -> tuple[float, float]:
        """Return the megabytes downloaded so far, and the total."""
        bars = [bar for counter in self._counters if (bar := counter()) is not None]
        done, total = max(((bar.n, bar.total or 0) for bar in bars), default=(0, 0))
        return done / MEGABYTE, total / MEGABYTE


def is_hub_id(name: str) -> bool:
    return _HUB_ID.fullmatch(name) is not None and ".." not in name


def require_repo_id(repo_id: str) -> None:
    if not _REPO_ID.fullmatch(repo_id):
        raise InputError(f"'{repo_id}' is not a Hub repository's name. Write it as owner/name.")


def download(
    hub_id: str,
    token: AccessToken = None,
    cache: Path | None = None,
    bar: Bar | None = None,
    files: FileSet = _CHECKPOINT,
) -> Path:
    """The folder of `owner/name[@revision]`: from the Hub or, with no connection, the cache."""
    repo_id, _, revision = hub_id.partition("@")
    request: dict[str, Any] = {
        "revision": revision or None,
        "allow_patterns": list(files.names),
        "token": token,
        "cache_dir": cache,
    }
    with _explain_download(hub_id):
        try:
            commit = _check_listing(hub_id, token, files)
        except _UNREACHABLE:
            return Path(snapshot_download(repo_id, local_files_only=True, **request))
        except errors.HfHubHTTPError as error:
            if error.response.status_code >= 429:  # the Hub is busy or down
                with suppress(errors.LocalEntryNotFoundError):
                    return Path(snapshot_download(repo_id, local_files_only=True, **request))
            raise
        request["revision"] = commit  # the one that was checked: a branch may have moved since
        folder = Path(snapshot_download(repo_id, tqdm_class=bar, **request))
    if revision != commit:
        _remember_branch(folder, revision or "main")
    return folder


def _remember_branch(snapshot: Path, branch: str) -> None:
    """Offline, the client finds a branch's files through this entry of its cache."""
    with suppress(OSError):  # a cache may be read-only
        entry = snapshot.parents[1] / "refs" / branch
        entry.parent.mkdir(parents=True, exist_ok=True)
        entry.write_text(snapshot.name)


def cached(hub_id: str, files: FileSet) -> Path | None:
    """A commit never changes, so the Hub need not be asked about one that is all here."""
    repo_id, _, revision = hub_id.partition("@")
    if not re.fullmatch("[0-9a-f]{40}", revision):
        return None
    paths = [try_to_load_from_cache(repo_id, name, revision=revision) for name in files.names]
    return Path(str(paths[0])).parent if all(isinstance(path, str) for path in paths) else None


def _check_listing(hub_id: str, token: AccessToken, files: FileSet) -> str:
    """Refuse what is too large or not ours, before any of it is fetched. Returns the commit."""
    repo_id, _, revision = hub_id.partition("@")
    api = HfApi(token=token)
    commit = api.model_info(repo_id, revision=revision or "main", timeout=30).sha
    listing = api.list_repo_tree(repo_id, revision=commit)
    sizes = {entry.path: getattr(entry, "size", 0) for entry in listing}
    if missing := [name for name in files.names if name not in sizes]:
        raise InputError(
            f"{hub_id} is on the Hub, but it is not {files.kind}: it has no {', '.join(missing)}."
        )
    size = sum(sizes[name] for name in files.names)
    if size > files.max_bytes:
        raise InputError(
            f"{hub_id} is {size // MEGABYTE:,} MB, and the limit for {files.kind} is "
            f"{files.max_bytes // MEGABYTE:,} MB."
        )
    return str(commit)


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
    repo_id: str, files: Mapping[str, bytes], *, private: bool, token: AccessToken, **space: Any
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
