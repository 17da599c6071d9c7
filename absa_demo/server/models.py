"""The models that one visitor can use: the served ones, and their own."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from absa_demo.analysis.auto import AUTO
from absa_demo.checkpoint.bases import download_meter
from absa_demo.checkpoint.config import Config
from absa_demo.checkpoint.storage import read_config
from absa_demo.inference.analyzer import Analyzer
from absa_demo.inference.cache import SentenceCache
from absa_demo.schema import InputError
from absa_demo.server.storage.state import OwnModel
from absa_demo.server.storage.tasks import LOADING
from absa_demo.server.storage.workspace import Workspace
from absa_demo.server.store import ModelStore


def checkpoint_in(item: Path) -> Path:
    return item / "model"


class Models:
    def __init__(self, workspace: Workspace, store: ModelStore, is_host: bool) -> None:
        self._workspace, self.store, self.is_host = workspace, store, is_host

    @property
    def own(self) -> list[str]:
        return [model.name for model in self._workspace.state.models]

    @property
    def names(self) -> list[str]:
        """Every name that a picker may hold."""
        return [AUTO, *self.store.served, *self.own]

    @property
    def chosen(self) -> list[str]:
        """What the pickers show: one or two models, of which the first may be AUTO."""
        return [name for name in self._workspace.state.selected if name in self.names] or [AUTO]

    @property
    def is_auto(self) -> bool:
        return self.chosen[0] == AUTO

    @property
    def selected(self) -> list[str]:
        """The chosen models, with the one that fits the reviews in place of AUTO."""
        picked, store = self._workspace.state.picked, self.store
        fitting = picked.model if picked and picked.model in store.served else store.default
        return list(dict.fromkeys(fitting if name == AUTO else name for name in self.chosen))

    @property
    def selection_key(self) -> tuple[object, ...]:
        """A cache key that changes whenever the selected models would answer differently."""
        served = self.store.served  # the host can load one of these anew
        return tuple(
            (name, self.version(name), id(served.get(name)), self.aspects_for(name))
            for name in self.selected
        )

    def select(self, names: Sequence[str]) -> None:
        names = list(dict.fromkeys(filter(None, names)))[:2]
        if unknown := [name for name in names if name not in self.names]:
            raise InputError(f"There is no model '{str(unknown[0])[:100]}' here.")
        if names != self.chosen:
            self._workspace.change(selected=tuple(names), analysis_stopped=False)
            self._workspace.tasks.clear(LOADING)  # its message said which model is selected

    def place(self, name: str) -> int:
        """Return 0 for the first model and 1 for any other, since caches are kept for two."""
        return int(name != self.selected[0])

    # What is known of a model without loading it

    def record(self, name: str) -> OwnModel | None:
        """Return what the workspace records of a model, if it is the visitor's own."""
        return next((model for model in self._workspace.state.models if model.name == name), None)

    def folder(self, name: str) -> Path | None:
        """Return the checkpoint of a model that is stored in the workspace."""
        own = self.record(name)
        return checkpoint_in(self._workspace.item(own.item)) if own and own.item else None

    def version(self, name: str) -> str:
        """Return an id that changes when a model is replaced under the same name."""
        return own.version if (own := self.record(name)) else name

    def name_of(self, version: str) -> str | None:
        """Return the present name of the model with this version, unless it is gone."""
        return next((name for name in self.names if self.version(name) == version), None)

    def takes_names(self, name: str) -> bool:
        model = self.store.served.get(name) or self.record(name)
        return bool(model and model.takes_names)

    def aspects_for(self, name: str) -> tuple[str, ...]:
        """Return the aspects that the visitor has named, if the model takes them."""
        return self._workspace.state.aspects if self.takes_names(name) else ()

    def config(self, name: str) -> Config | None:
        """Return None for a model that is on the Hub, or is damaged."""
        if served := self.store.served.get(name):
            return served.config
        with suppress(InputError):  # its fault is told when it is chosen
            return read_config(folder) if (folder := self.folder(name)) else None
        return None

    # Loading a model

    def get(self, name: str) -> Analyzer:
        """Return a model as it was saved. Its base may not be loaded yet."""
        if folder := self.folder(name):
            return self.store.own(folder, name)
        return self.store.get(name, as_host=self.is_host)

    def bundled(self, name: str) -> Analyzer:
        """Return a bundled model with its base loaded, if this server offers it."""
        return self._with_base(self.store.served_name(name))

    def reader(self, name: str) -> Analyzer:
        """Return the model that an analysis names: one of the visitor's, or a bundled one."""
        return self._with_base(name) if name in self.names else self.bundled(name)

    def prepared(self, name: str) -> Analyzer:
        """Return a model with its base loaded, and with the visitor's aspects if it takes them."""
        analyzer, place = self._with_base(name), self.place(name)
        if not analyzer.takes_names:
            return analyzer
        aspects = self.aspects_for(name) or analyzer.named_aspects
        cache = self._workspace.cached(f"sentences {place}", (), SentenceCache)
        self.store.give_room(cache)
        return self._workspace.cached(
            f"named {place}",
            (analyzer, name, aspects),
            lambda: analyzer.with_aspects(aspects, cache=cache),
        )

    def _with_base(self, name: str) -> Analyzer:
        analyzer = self.get(name)
        if (base := analyzer.config.base) and not analyzer.checkpoint.network.encoder.is_ready:
            self._workspace.awaited.append(base)
            try:
                analyzer.prepare()
            finally:
                self._workspace.awaited.remove(base)
        return analyzer

    def downloads(self) -> list[tuple[str, float, float]]:
        """Return each base that the visitor waits for, with its megabytes done and in all."""
        bases = dict.fromkeys(self._workspace.awaited)
        return [(base.repo_id, *download_meter(base).megabytes()) for base in bases]

    def usable(self, names: Iterable[str]) -> Iterator[Analyzer]:
        """Yield these models, prepared, without any that cannot be loaded."""
        for name in names:
            with suppress(InputError):  # the open tab says why
                yield self.prepared(name)

    def overlaps(self) -> list[str]:
        """Return warnings about named aspects that mean nearly the same."""
        return next((m.notes for m in self.usable(filter(self.takes_names, self.selected))), [])
