"""The models in a server's memory: those that its host serves, and visitors' own, the guests."""

import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from weakref import WeakValueDictionary, ref

from absa_demo.checkpoint import hub
from absa_demo.checkpoint.bases import ENGLISH_BASE, MULTILINGUAL_BASE
from absa_demo.checkpoint.config import Checkpoint
from absa_demo.checkpoint.locate import bundled_configs
from absa_demo.checkpoint.storage import read_checkpoint
from absa_demo.data.files.source import MEGABYTE
from absa_demo.inference.analyzer import Analyzer
from absa_demo.inference.cache import SentenceCache
from absa_demo.inference.turns import Turns
from absa_demo.models.network import Network, exclusive
from absa_demo.schema import InputError
from absa_demo.text.names import unused_name

MAX_GUEST_BYTES = 1500 * MEGABYTE
_MAX_DOWNLOADS = 2
_MAX_WAITING = 20  # for the slow models
SLOW_COST = 10  # an `Analyzer.cost` above this is a transformer's
_CACHE_MEGABYTES, _MAX_CACHES = 250, 4  # of encoded sentences, among all visitors


def memory_of(analyzer: Analyzer) -> int:
    weights = sum(tensor.nbytes for tensor in analyzer.checkpoint.network.parameters())
    vocabulary = analyzer.checkpoint.vocabulary
    return weights + sum(150 + 4 * len(w) for w in (*vocabulary.words, *vocabulary.training_words))


@dataclass
class _Guest:
    analyzer: Analyzer
    size: int  # in bytes
    used: float


class ModelStore:
    def __init__(
        self, models: Sequence[str], device: str | None = None, max_bytes: int = MAX_GUEST_BYTES
    ) -> None:
        self.device, self._max_bytes = device, max_bytes
        self.served: dict[str, Analyzer] = {}
        self.problems: list[str] = []  # for the host: these may name paths
        self.missing: list[str] = []  # for visitors
        self._guests: dict[object, _Guest] = {}
        self._caches: list[ref[SentenceCache]] = []  # the latest used last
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
        model = hub.parse_hub_id(model) if hub.is_address(model) else model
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
            self.served[analyzer.name] = self._with_turns(analyzer)

    def _with_turns(self, analyzer: Analyzer) -> Analyzer:
        analyzer.turns = self._slow_turns if analyzer.cost > SLOW_COST else self._quick_turns
        return analyzer

    @property
    def default(self) -> str:
        return next(iter(self.served))

    @property
    def any_aspect(self) -> str | None:
        """The first served model that takes names. On a Space it goes by its Hub id."""
        return next((name for name, model in self.served.items() if model.takes_names), None)

    def served_name(self, bundled: str) -> str:
        """Return the name under which a bundled model is served, which on a Space ends with it."""
        copies = (name for name in self.served if hub.is_hub_id(name))
        fitting = [name for name in copies if name.partition("@")[0].endswith(bundled)]
        if bundled not in self.served and not fitting:
            raise InputError(f"This server does not offer {bundled}.")
        return bundled if bundled in self.served else min(fitting, key=len)

    def get(self, name: str, *, as_host: bool = False) -> Analyzer:
        """Return a served model or one from the Hub. A name is never taken for a path.

        Only the host may use the host's token and Hub cache, which can hold private models.
        """
        if name in self.served:
            return self.served[name]
        return self._guest((name, as_host), partial(self._fetch, name, as_host, None))

    def refresh(self, name: str, *, as_host: bool = False, bar: hub.Bar | None = None) -> Analyzer:
        """Load a Hub id at its newest revision. If that fails, the loaded one stays.

        Only the host may replace a served model.
        """
        fetch = partial(self._fetch, name, as_host, bar)
        if name not in self.served:
            return self._guest((name, as_host), fetch, again=True)
        if as_host and hub.is_hub_id(name):
            self.served[name] = fetch()
        return self.served[name]

    def _fetch(self, name: str, as_host: bool, bar: hub.Bar | None) -> Analyzer:
        if not hub.is_hub_id(name):
            raise InputError(
                f"There is no model '{name[:100]}'. Use one of {', '.join(self.served)}, "
                "or a Hub id such as owner/name."
            )
        with self._downloads, tempfile.TemporaryDirectory() as scratch:
            token, cache = (None, None) if as_host else (False, Path(scratch))
            return self._load(hub.download(name, token, cache, bar), name, as_host)

    def own(self, folder: Path, name: str | None = None) -> Analyzer:
        """Return a visitor's model. The folder is the server's choice, never the visitor's."""
        analyzer = self._guest(folder, lambda: self._load(folder, name or folder.name))
        analyzer.name = name or analyzer.name  # it may have been renamed
        return analyzer

    def forget_idle(self, seconds: float) -> None:
        """Let go of the guests that nobody has asked for in this long."""
        with self._lock:
            oldest = time.monotonic() - seconds
            for key in [key for key, guest in self._guests.items() if guest.used < oldest]:
                del self._guests[key]

    def forget(self, folder: Path | None) -> None:
        with self._lock:
            self._guests.pop(folder, None)

    def _load(self, folder: Path, name: str, as_host: bool = False) -> Analyzer:
        analyzer = Analyzer(self._with_served_encoder(read_checkpoint(folder)), name, self.device)
        if not as_host:
            self._require_known_base(analyzer)
        analyzer.prepare()  # now, so that its base counts towards the bound
        return self._with_turns(analyzer)

    def _with_served_encoder(self, checkpoint: Checkpoint) -> Checkpoint:
        """Swap in a served model's encoder if it is equal, so that cached sentences serve both."""
        config, own = checkpoint.config, checkpoint.network.encoder.pack()
        for model in self.served.values() if config.base else ():
            if (model.config.base, model.config.architecture) == (config.base, config.architecture):
                encoder = model.checkpoint.network.encoder
                with exclusive(model.device):
                    theirs = {name: weights.cpu() for name, weights in encoder.pack().items()}
                if own.keys() == theirs.keys() and all(own[n].equal(theirs[n]) for n in own):
                    return replace(checkpoint, network=Network(encoder, checkpoint.network.head))
        return checkpoint

    def _require_known_base(self, guest: Analyzer) -> None:
        """A visitor's checkpoint must not make the server fetch whatever it names."""
        configs = [*bundled_configs().values(), *(model.config for model in self.served.values())]
        known = {ENGLISH_BASE, MULTILINGUAL_BASE} | {c.base.hub_id for c in configs if c.base}
        if (base := guest.config.base) and base.hub_id not in known:
            raise InputError(
                f"This model stands on {base.hub_id}, and this server loads only "
                f"{', '.join(sorted(known))}. Its host can serve the model with --model."
            )

    def _guest(self, key: object, load: Callable[[], Analyzer], again: bool = False) -> Analyzer:
        """Return a guest, loading it if need be. Those unused for longest then make room."""
        with self._lock:
            loading = self._loading.setdefault(key, threading.Lock())
        with loading:  # one load for all who ask at once, which holds up no other model
            if (guest := self._guests.get(key)) and not again:
                guest.used = time.monotonic()
                return guest.analyzer
            analyzer = load()
            if (size := memory_of(analyzer)) > self._max_bytes:
                raise InputError(
                    f"{analyzer.name} needs {size // MEGABYTE:,} MB of memory, and this server "
                    f"allows {self._max_bytes // MEGABYTE:,}. Its host can serve it with --model."
                )
            with self._lock:
                guests = self._guests
                guests[key] = _Guest(analyzer, size, time.monotonic())
                while sum(guest.size for guest in guests.values()) > self._max_bytes:
                    del guests[min(guests, key=lambda other: guests[other].used)]
            return analyzer

    def give_room(self, cache: SentenceCache) -> None:
        """Let a visitor's cache of sentences fill, and shut the one that was used longest ago."""
        with self._lock:
            others = [each for held in self._caches if (each := held()) and each is not cache]
            self._caches = list(map(ref, [*others, cache][-_MAX_CACHES:]))
            cache.megabytes = _CACHE_MEGABYTES
            for oldest in others[: 1 - _MAX_CACHES]:
                oldest.megabytes = 0  # or a run that is under way would fill it again
                oldest.clear()
