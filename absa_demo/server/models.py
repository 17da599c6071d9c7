"""The models that one visitor can use: the served ones, and their own."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from absa_demo.analysis.auto import AUTO
from absa_demo.checkpoint.bases import download_meter
from absa_demo.checkpoint.config import Config
from absa_demo.checkpoint.storage import read_config
from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import InputError, ModelInfo
from absa_demo.server.storage.tasks import LOADING
from absa_demo.server.storage.workspace import Workspace
from absa_demo.server.store import ModelStore, sentence_cache

_CHECKPOINT = "model"  # the folder inside a model's item


def checkpoint_in(item: Path) -> Path:
    return item / _CHECKPOINT


class Models:
    def __init__(self, workspace: Workspace, store: ModelStore, is_host: bool) -> None:
        self._workspace, self.store, self.is_host = workspace, store, is_host

    @property
    def own(self) -> list[str]:
        return [model.name for model in self._workspace.state.models]

    @property
    def selected(self) -> list[str]:
        """The first model and any second one. A model that is no longer served is passed over."""
        picked = self._workspace.state.picked
        fitting = picked.model if picked and picked.model in self.store.served else None
        names = (fitting or self.store.default if n == AUTO else n for n in self.chosen)
        return list(dict.fromkeys(names))

    @property
    def is_auto(self) -> bool:
        """Whether the visitor leaves the choice of the first model to the page."""
        return self.chosen[0] == AUTO

    @property
    def chosen(self) -> list[str]:
        """What the pickers show: like `selected`, but the first may be AUTO."""
        known = {AUTO, *self.store.served, *self.own}
        return [name for name in self._workspace.state.selected if name in known] or [AUTO]

    @property
    def selection_key(self) -> tuple[object, ...]:
        """Changes whenever the selected models would answer differently."""
        served = self.store.served  # the host can load one of these anew
        return tuple(
            (name, self.version(name), id(served.get(name)), self.aspects_for(name))
            for name in self.selected
        )

    def version(self, name: str) -> str:
        """Return an id that changes when a model is replaced under the same name."""
        return next((m.version for m in self._workspace.state.models if m.name == name), name)

    def name_of(self, version: str) -> str | None:
        """Return the present name of the model with this version, unless it is gone."""
        return next(
            (n for n in (*self.own, *self.store.served) if self.version(n) == version), None
        )

    def place(self, name: str) -> int:
        """Return 0 for the first model, and 1 for any other: memory is kept for two."""
        return int(name != self.selected[0])

    def select(self, names: Sequence[str]) -> None:
        names = list(dict.fromkeys(filter(None, names)))[:2]
        if unknown := [n for n in names if n not in (AUTO, *self.store.served, *self.own)]:
            raise InputError(f"There is no model '{str(unknown[0])[:100]}' here.")
        if names != self.chosen:
            self._workspace.change(selected=tuple(names), analysis_stopped=False)
            self._workspace.tasks.clear(LOADING)  # it said which model is selected

    def get(self, name: str) -> Analyzer:
        if folder := self.folder(name):
            return self.store.own(folder, name)
        return self.store.get(name, as_host=self.is_host)

    def bundled(self, name: str) -> Analyzer:
        """Return a bundled model, ready to answer, if this server offers it."""
        return self._ready(self.get(self.store.served_name(name)))

    def reader(self, name: str) -> Analyzer:
        """Return the model that an analysis names: one of the visitor's, or a bundled one."""
        return (
            self._ready(self.get(name))
            if name in (*self.own, *self.store.served)
            else self.bundled(name)
        )

    def takes_names(self, name: str) -> bool:
        if name in self.store.served:
            return self.store.served[name].takes_names
        return any(m.takes_names for m in self._workspace.state.models if m.name == name)

    def aspects_for(self, name: str) -> tuple[str, ...]:
        """Return the aspects that the visitor has named, if the model takes them."""
        return self._workspace.state.aspects if self.takes_names(name) else ()

    def prepared(self, name: str) -> Analyzer:
        """Return a model with the visitor's aspects, ready to answer. `downloads` shows a wait."""
        analyzer = self._ready(self.get(name))
        if not analyzer.takes_names:
            return analyzer
        aspects = self.aspects_for(name) or analyzer.named_aspects
        cache = sentence_cache(self._workspace, self.place(name))
        return self._workspace.cached(
            f"named {self.place(name)}",
            (analyzer, name, aspects),
            lambda: analyzer.with_aspects(aspects, cache=cache),
        )

    def _ready(self, analyzer: Analyzer) -> Analyzer:
        if (base := analyzer.config.base) and not analyzer.checkpoint.network.encoder.is_ready:
            self._workspace.awaited.append(base)
            try:
                analyzer.prepare()
            finally:
                self._workspace.awaited.remove(base)
        return analyzer

    def overlaps(self) -> list[str]:
        """Return warnings about named aspects that mean nearly the same."""
        with suppress(InputError):  # its base cannot be had, which the open tab says
            for name in filter(self.takes_names, self.selected):
                return self.prepared(name).notes
        return []

    def infos(self) -> list[ModelInfo]:
        """Return what the selected models offer. One that cannot be had is left out."""
        infos = []
        for name in self.selected:
            with suppress(InputError):
                infos.append(self.prepared(name).info)
        return infos

    def downloads(self) -> list[tuple[str, float, float]]:
        """Return each base that the visitor waits for, with its megabytes done and in all."""
        bases = dict.fromkeys(self._workspace.awaited)
        return [(base.repo_id, *download_meter(base).megabytes()) for base in bases]

    def configs(self) -> dict[str, Config]:
        """Return what each model is, without loading any."""
        stored = [model for model in self._workspace.state.models if model.item]
        own = self._workspace.cached("configs", stored, self._read_configs)
        return {name: model.config for name, model in self.store.served.items()} | own

    def _read_configs(self) -> dict[str, Config]:
        configs = {}
        for name in self.own:
            if folder := self.folder(name):
                try:
                    configs[name] = read_config(folder)
                except InputError:
                    continue  # its fault is told when it is chosen
        return configs

    def folder(self, name: str) -> Path | None:
        items = [model.item for model in self._workspace.state.models if model.name == name]
        return checkpoint_in(self._workspace.item(items[0])) if items and items[0] else None
