"""Checkpoints from and to the Hugging Face Hub."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote
from weakref import ref

import httpx2
from huggingface_hub import (
    CommitOperationAdd,
    CommitOperationDelete,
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
_ADDRESS = re.compile(r"(?:https?://)?(?:www\.)?(?:huggingface|hf)\.co/([^?#]*).*")
_SIGN_IN = "Sign in (`hf auth login`)"
_MAX_REASON = 300  # characters of the Hub's own explanation


class DownloadError(InputError):
    """A failed download. The advice is for someone who named the repository."""

    def __init__(self, reason: str, advice: str = "") -> None:
        super().__init__(f"{reason} {advice}".strip())
        self.reason = reason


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


def is_address(name: str) -> bool:
    return _ADDRESS.fullmatch(name) is not None


def is_hub_id(name: str) -> bool:
    return _HUB_ID.fullmatch(name) is not None and ".." not in name


def parse_hub_id(typed: str) -> str:
    """Return the Hub id in what a person typed or pasted, which may be a model's address."""
    address = _ADDRESS.fullmatch(typed := typed.strip())
    path = unquote(address[1] if address else typed).removesuffix("/")
    hub_id = re.sub(r"^([^/]+/[^/]+)/(?:tree|commit)/", r"\1@", path).removesuffix("@main")
    if not is_hub_id(hub_id):
        raise InputError("Write a Hub id as owner/name, or owner/name@revision.")
    return hub_id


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
    """Return the folder of `owner/name[@revision]`: from the Hub or, if that fails, the cache."""
    repo_id, _, revision = hub_id.partition("@")
    fetch = partial(
        snapshot_download, repo_id, allow_patterns=list(files.names), token=token, cache_dir=cache
    )
    # The client fails in many ways: Xet raises RuntimeError, and a proxy's HTML is bad JSON.
    try:
        commit = _check_listing(hub_id, token, files)
    except InputError:
        raise
    except Exception as error:
        if not _is_refusal(error):
            with suppress(errors.LocalEntryNotFoundError):
                return Path(fetch(revision=revision or None, local_files_only=True))
        raise _explain_download(hub_id, error) from error
    try:
        # The commit that was checked, since a branch may have moved.
        folder = Path(fetch(revision=commit, tqdm_class=bar))
    except Exception as error:
        raise _explain_download(hub_id, error) from error
    if revision != commit:
        _remember_branch(folder, revision or "main")
    return folder


def _remember_branch(snapshot: Path, branch: str) -> None:
    """Record the branch's commit in the client's cache, so that it is found offline."""
    with suppress(OSError):  # a cache may be read-only
        entry = snapshot.parents[1] / "refs" / branch
        entry.parent.mkdir(parents=True, exist_ok=True)
        entry.write_text(snapshot.name)


def cached(hub_id: str, files: FileSet) -> Path | None:
    """Return the folder of a commit that is wholly in the cache, without asking the Hub."""
    repo_id, _, revision = hub_id.partition("@")
    if not re.fullmatch("[0-9a-f]{40}", revision):
        return None
    paths = [try_to_load_from_cache(repo_id, name, revision=revision) for name in files.names]
    return Path(str(paths[0])).parent if all(isinstance(path, str) for path in paths) else None


def _check_listing(hub_id: str, token: AccessToken, files: FileSet) -> str:
    """Return the commit, or refuse a repository that is too large or lacks the files."""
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


def status_of(error: BaseException | None) -> int | None:
    return error.response.status_code if isinstance(error, errors.HfHubHTTPError) else None


def _is_refusal(error: Exception) -> bool:
    """Return whether the Hub has answered about this model, so that no cached copy should serve."""
    refusals = (errors.GatedRepoError, errors.HFValidationError)
    return isinstance(error, refusals) or status_of(error) == 404


def _explain_download(hub_id: str, error: Exception) -> DownloadError:
    repo_id, _, revision = hub_id.partition("@")
    if isinstance(error, errors.GatedRepoError):
        return DownloadError(f"{hub_id} is gated.", f"Ask for access on its Hub page. {_SIGN_IN}.")
    if isinstance(error, errors.RevisionNotFoundError):
        return DownloadError(f"{repo_id} has no revision '{revision or 'main'}'.")
    if isinstance(error, errors.RepositoryNotFoundError | errors.HFValidationError):
        return DownloadError(
            f"{hub_id} was not found on the Hub.",
            f"Check the spelling (of a folder's path too). {_SIGN_IN} if the model is private.",
        )
    if isinstance(error, (errors.LocalEntryNotFoundError, *_UNREACHABLE)):
        return DownloadError(
            f"{hub_id} is not in the cache, and the Hub cannot be reached (offline).",
            "To load a local model, give its folder or a bundled name: --model path/to/folder.",
        )
    if (status := status_of(error)) == 401:
        return DownloadError(f"The Hub rejected the token for {hub_id}.", f"{_SIGN_IN} again.")
    if isinstance(error, OSError) and error.strerror:
        return DownloadError(f"{hub_id} could not be stored: {error.strerror}.")
    answer = f"answered {status} for" if status else "failed to send"
    return DownloadError(f"The Hub {answer} {hub_id}. Try again later.")


def create(repo_id: str, *, private: bool, token: AccessToken, **space: Any) -> str:
    """Create a repository unless it exists, and return its address. `space` makes it a Space."""
    require_repo_id(repo_id)
    api, kind = HfApi(token=token), "space" if space else "model"
    with _explain_upload(repo_id):
        # False would overrule an organization whose repositories are private by default.
        url = api.create_repo(
            repo_id, repo_type=kind, private=private or None, exist_ok=True, **space
        )
        # create_repo leaves an existing repository as it is.
        if private and api.repo_info(repo_id, repo_type=kind, revision="main").private is False:
            raise InputError(
                f"{repo_id} already exists and is public, so nothing was uploaded. "
                "Make it private on the Hub, or choose another name."
            )
    return str(url)


def upload(
    repo_id: str, files: Mapping[str, bytes], *, private: bool, token: AccessToken, **space: Any
) -> str:
    """Create the repository if need be, commit the files at once, and return its address.

    A Space loses the files that an earlier release of the package had and this one lacks.
    """
    url = create(repo_id, private=private, token=token, **space)
    api, kind = HfApi(token=token), "space" if space else "model"
    with _explain_upload(repo_id):
        earlier = api.list_repo_files(repo_id, repo_type=kind)
        if not space and 0 < len({*REQUIRED_FILES} & {*earlier}) < len(REQUIRED_FILES):
            raise InputError(
                f"{repo_id} holds another kind of model, so nothing was uploaded. "
                "Choose another name."
            )
        stale = [name for name in earlier if name.startswith("absa_demo/") and name not in files]
        additions = [CommitOperationAdd(name, content) for name, content in files.items()]
        api.create_commit(
            repo_id,
            [*map(CommitOperationDelete, stale), *additions],
            repo_type=kind,
            commit_message="Update by absa-demo",
        )
    return url


@contextmanager
def _explain_upload(repo_id: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _UNREACHABLE as error:
        raise InputError("The Hub cannot be reached (offline), so nothing was uploaded.") from error
    except errors.HFValidationError as error:
        raise InputError(f"The Hub does not allow the name {repo_id}. {error}") from error
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        reason = " ".join((error.server_message or "").split())[:_MAX_REASON] * (status < 500)
        advice = "" if reason else "Try again later."
        if status in (401, 403):
            advice = f"{_SIGN_IN} with a token that may write to {repo_id}."
        parts = (f"The Hub refused the upload ({status}).", reason, advice)
        raise InputError(" ".join(filter(None, parts))) from error
    except Exception as error:  # as in `download`
        raise InputError(f"The Hub did not accept {repo_id}. Try again later.") from error
