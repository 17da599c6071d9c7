"""The models that a server holds: those that its host lists, and a bounded number of guests."""

import tempfile
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from pathlib import Path
from weakref import WeakValueDictionary

from absa_demo.checkpoint import hub
from absa_demo.checkpoint.bases import ENGLISH_BASE, MULTILINGUAL_BASE
from absa_demo.checkpoint.storage import read_checkpoint
from absa_demo.data.files.headers import unused_name
from absa_demo.data.files.source import MEGABYTE
from absa_demo.inference.analyzer import Analyzer
from absa_demo.inference.turns import Turns
from absa_demo.schema import InputError

MAX_GUEST_BYTES = 1500 * MEGABYTE
_MAX_DOWNLOADS = 2
_MAX_WAITING = 20  # for the slow models
_SLOW_COST = 20


def memory_of(analyzer: Analyzer) -> int:
    weights = sum(tensor.nbytes for tensor in analyzer.checkpoint.network.parameters())
    vocabulary = analyzer.checkpoint.vocabulary
    return weights + sum(150 + 4 * len(w) for w in (*vocabulary.words, *vocabulary.training_words))


class ModelStore:
    def __init__(
        self, models: Sequence[str], device: str | None = None, max_bytes: int = MAX_GUEST_BYTES
    ) -> None:
        self.device, self._max_bytes = device, max_bytes
        self.served: dict[str, Analyzer] = {}
        self.problems: list[str] = []  # for the host: these may name paths
        self.missing: list[str] = []  # for visitors
        self._guests: OrderedDict[object, tuple[Analyzer, int]] = OrderedDict()  # with its bytes
        self._loading: WeakValueDictionary[object, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()
        self._downloads = threading.Semaphore(_MAX_DOWNLOADS)
        # Slow models have a line of their own, so that they never hold up the quick ones.
        self._quick_turns, self._slow_turns = Turns(), Turns(_MAX_WAITING)
        for model in dict.fromkeys(models):
            self._serve(model)
        if not self.served:
            raise InputError(f"No model could be loaded. {' '.join(self.problems)}")

    def _serve(self, model: str) -> None:
        # A folder is served under its last name, since its path is no visitor's business.
        is_path = Path(model).exists() or (not hub.is_hub_id(model) and "/" in model)
        name = Path(model).resolve().name.removesuffix(".zip") if is_path else model
        try:
            analyzer = Analyzer.from_pretrained(model, device=self.device)
            if not self.served:
                analyzer.prepare()  # the page opens on its answer
        except InputError as error:
            self.problems.append(f"{model} is not served. {error}")
            self.missing.append(name)
        else:
            analyzer.name = unused_name(name, self.served)
            self.served[analyzer.name] = self._shared(analyzer)

    def _shared(self, analyzer: Analyzer) -> Analyzer:
        analyzer.turns = self._slow_turns if analyzer.cost > _SLOW_COST else self._quick_turns
        return analyzer

    @property
    def default(self) -> str:
        return next(iter(self.served))

    def get(self, name: str, *, as_host: bool = False, bar: hub.Bar | None = None) -> Analyzer:
        """A served name or a Hub id, and never a path.

        Only the host may use the host's token and Hub cache, which can hold private models.
        """
        if name in self.served:
            return self.served[name]
        if not hub.is_hub_id(name):
            raise InputError(
                f"There is no model '{name[:100]}'. Use one of {', '.join(self.served)}, "
                "or a Hub id such as owner/name."
            )

        def fetch() -> Analyzer:
            with self._downloads, tempfile.TemporaryDirectory() as scratch:
                token, cache = (None, None) if as_host else (False, Path(scratch))
                return self._load(hub.download(name, token, cache, bar), name, as_host)

        return self._remember((name, as_host), fetch)

    def own(self, folder: Path) -> Analyzer:
        """A visitor's model. The folder is the server's choice, never the visitor's."""
        return self._remember(folder, lambda: self._load(folder, folder.name))

    def forget(self, folder: Path) -> None:
        with self._lock:
            self._guests.pop(folder, None)

    def _load(self, folder: Path, name: str, as_host: bool = False) -> Analyzer:
        analyzer = Analyzer(read_checkpoint(folder), name, self.device)
        if not as_host:
            self._require_known_base(analyzer)
        analyzer.prepare()  # now, so that its base counts towards the bound
        return self._shared(analyzer)

    def _require_known_base(self, guest: Analyzer) -> None:
        """A visitor's checkpoint must not make the server fetch whatever it names."""
        known = {ENGLISH_BASE, MULTILINGUAL_BASE}
        known |= {base.hub_id for model in self.served.values() if (base := model.config.base)}
        if (base := guest.config.base) and base.hub_id not in known:
            raise InputError(
                f"This model stands on {base.hub_id}, and this server loads only "
                f"{', '.join(sorted(known))}. Its host can serve the model with --model."
            )

    def _remember(self, key: object, load: Callable[[], Analyzer]) -> Analyzer:
        with self._lock:
            turn = self._loading.setdefault(key, threading.Lock())
        with turn:  # one load for all who ask at once, which holds up no other model
            with self._lock:
                if key in self._guests:
                    self._guests.move_to_end(key)
                    return self._guests[key][0]
            analyzer = load()
            size = memory_of(analyzer)
            if size > self._max_bytes:
                raise InputError(
                    f"{analyzer.name} needs {size // MEGABYTE:,} MB of memory, and this server "
                    f"allows {self._max_bytes // MEGABYTE:,}. Its host can serve it with --model."
                )
            with self._lock:
                self._guests[key] = analyzer, size
                while sum(size for _, size in self._guests.values()) > self._max_bytes:
                    self._guests.popitem(last=False)
            return analyzer
