"""What belongs to one visitor: uploads, results and models. It is deleted when they leave."""

import shutil
import tempfile
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from secrets import token_hex
from weakref import ref

from gradio.utils import get_upload_folder

from absa_demo.checkpoint.config import Config
from absa_demo.data.reviews.reviews import Reviews
from absa_demo.hosting.store import ModelStore
from absa_demo.insights.analysis import Analysis
from absa_demo.schema import InputError, Prediction
from absa_demo.training.jobs import Job
from absa_demo.training.splits import Split

IDLE_SECONDS = 4 * 3600  # for those whose leaving the server never heard of
MAX_VISITORS = 1000
MAX_OWN_MODELS = 5


@dataclass(frozen=True)
class Reading:
    """One model's answer in the Analyze tab."""

    model: str
    prediction: Prediction
    device: str
    seconds: float
    config: Config
    offers: dict[str, Config]  # models that fit the text's language, where this one does not


@dataclass
class Visitor:
    readings: list[Reading] = field(default_factory=list)
    prepared: Reviews | None = None  # uploaded, with its columns still open to correction
    reviews: Reviews | None = None  # confirmed for analysis
    results: dict[str, Analysis] = field(default_factory=dict)  # by model
    stop_analysis: threading.Event = field(default_factory=threading.Event)
    uploads: dict[str, list[Path]] = field(default_factory=dict)  # kept for rereading, by purpose
    codes: dict[str, str] = field(default_factory=dict)  # of the wide table to train on
    split: Split | None = None
    job: Job | None = None
    trained: str | None = None  # the name of the latest model
    models: dict[str, Path | None] = field(default_factory=dict)  # None for a Hub id
    seen: float = field(default_factory=time.monotonic)
    _drawn: dict[str, list[ref[Analysis]]] = field(default_factory=dict)
    _folders: list[Path] = field(default_factory=list)

    def begin_analysis(self) -> None:
        if self.prepared is None:
            raise InputError("Upload a file first.")
        self.stop_analysis.set()
        self.reviews, self.results, self._drawn = self.prepared, {}, {}

    def result(self, model: str) -> Analysis:
        if model not in self.results:
            raise InputError("These reviews have not been analyzed with this model yet.")
        return self.results[model]

    def needs_drawing(self, tab: str, results: list[Analysis]) -> bool:
        """False when a tab shows these results already, so that coming back keeps its filters."""
        shown, self._drawn[tab] = self._drawn.get(tab), [ref(result) for result in results]
        return shown is None or [earlier() for earlier in shown] != results

    def new_download(self, name: str) -> Path:
        """Gradio serves files under its own folder in place, leaving no copy for us to miss."""
        return self.new_folder(get_upload_folder()) / name

    def new_folder(self, root: str | None = None) -> Path:
        folder = Path(root or tempfile.gettempdir()) / f"absa-demo-{token_hex(16)}"
        folder.mkdir(mode=0o700, parents=True)
        self._folders.append(folder)
        return folder

    def take(self, upload: str) -> Path:
        """Move an upload out of Gradio's shared cache, into a folder of this visitor's."""
        source = Path(upload)
        if not source.is_file():
            raise InputError(f"{source.name} did not arrive. Upload it again.")
        return Path(shutil.move(source, self.new_folder() / source.name))

    def replace_uploads(self, purpose: str, uploads: list[str]) -> None:
        for earlier in self.uploads.pop(purpose, []):
            shutil.rmtree(earlier.parent, ignore_errors=True)
        self.uploads[purpose] = [self.take(upload) for upload in dict.fromkeys(uploads)]

    def erase(self, store: ModelStore) -> None:
        self.stop_analysis.set()
        if self.job:
            self.job.cancel()
        for folder in filter(None, self.models.values()):
            store.forget(folder)
        for folder in self._folders:
            shutil.rmtree(folder, ignore_errors=True)


class Visitors:
    def __init__(self, store: ModelStore) -> None:
        self._store = store
        self._present: dict[str, Visitor] = {}
        self._lock = threading.Lock()

    def get(self, session: str | None) -> Visitor:
        if not session:
            raise InputError("This works only from the page. For programs, see the HTTP API.")
        now = time.monotonic()
        for key, visitor in list(self._present.items()):
            if now - visitor.seen > IDLE_SECONDS:
                self.leave(key)
        with self._lock:
            if session not in self._present and len(self._present) >= MAX_VISITORS:
                raise InputError("The server is full. Try again later.")
            visitor = self._present.setdefault(session, Visitor())
        visitor.seen = now
        return visitor

    def leave(self, session: str | None) -> None:
        with self._lock:
            visitor = self._present.pop(session or "", None)
        if visitor:
            visitor.erase(self._store)

    def close(self) -> None:
        for session in list(self._present):
            self.leave(session)
