"""The models that one visitor can use: the served ones, and their own."""

import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from absa_demo.checkpoint.bases import download_meter
from absa_demo.checkpoint.config import Config
from absa_demo.checkpoint.hub import Meter, parse_hub_id
from absa_demo.checkpoint.storage import read_config
from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import InputError, ModelInfo
from absa_demo.server.models.sentences import sentence_cache
from absa_demo.server.models.store import ModelStore
from absa_demo.server.storage.state import OwnModel, Scores, State
from absa_demo.server.storage.tasks import READING, Task
from absa_demo.server.storage.workspace import Workspace
from absa_demo.text.names import unused_name

AUTO = "auto"  # in place of a first model: the one that fits the reviews
MAX_OWN_MODELS = 10
DEFAULT_NAME = "my-model"
LOADING = "loading a model"  # the kind of its task
_CHECKPOINT = "model"  # the folder inside a model's item


def model_name(typed: object) -> str:
    """Return a name that is safe for a file, too."""
    return re.sub(r"[^\w-]+", "-", str(typed or ""))[:60].strip("-") or DEFAULT_NAME


def checkpoint_in(item: Path) -> Path:
    return item / _CHECKPOINT


class Models:
    def __init__(self, workspace: Workspace, store: ModelStore, is_host: bool) -> None:
        self._workspace, self.store, self._is_host = workspace, store, is_host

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
        if folder := self._folder(name):
            return self.store.own(folder, name)
        return self.store.get(name, as_host=self._is_host)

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

    def unload(self) -> None:
        for folder in filter(None, map(self._folder, self.own)):
            self.store.forget(folder)

    def configs(self) -> dict[str, Config]:
        """Return what each model is, without loading any."""
        stored = [model for model in self._workspace.state.models if model.item]
        own = self._workspace.cached("configs", stored, self._read_configs)
        return {name: model.config for name, model in self.store.served.items()} | own

    def _read_configs(self) -> dict[str, Config]:
        configs = {}
        for name in self.own:
            if folder := self._folder(name):
                try:
                    configs[name] = read_config(folder)
                except InputError:
                    continue  # its fault is told when it is chosen
        return configs

    def _folder(self, name: str) -> Path | None:
        items = [model.item for model in self._workspace.state.models if model.name == name]
        return checkpoint_in(self._workspace.item(items[0])) if items and items[0] else None

    def require_room(self) -> None:
        if len(self.own) >= MAX_OWN_MODELS:
            raise InputError(
                f"You have {MAX_OWN_MODELS} models of your own here, which is the limit. "
                "Remove one in the Models tab."
            )

    def with_new(self, state: State, model: OwnModel) -> State:
        """Return the state with one more model, selected, under a name that is free."""
        name = unused_name(model.name, [AUTO, *self.store.served, *(m.name for m in state.models)])
        return replace(
            state,
            models=(*state.models, replace(model, name=name)),
            selected=(name, *(other for other in state.selected[1:] if other != name)),
            analysis_stopped=False,
        )

    def load_from_hub(self, typed: str) -> None:
        def load(task: Task) -> None:
            hub_id = parse_hub_id(typed)
            if hub_id not in (*self.store.served, *self.own):
                self.require_room()
            task.doing = hub_id
            loaded = self.store.refresh(hub_id, as_host=self._is_host, bar=task.subject.bar)

            def adopt(state: State) -> State:
                state = self._without(state, hub_id)  # an earlier revision, and its results
                if hub_id in self.store.served:
                    return replace(state, selected=(hub_id, *state.selected[1:]))
                return self.with_new(state, OwnModel(hub_id, takes_names=loaded.takes_names))

            self._workspace.update(adopt)
            task.outcome = f"{hub_id} is loaded and selected, for you alone."

        self._workspace.tasks.start(LOADING, Task("the model", subject=Meter()), load)

    def load_zip(self, upload: Path) -> None:
        def load(task: Task) -> None:
            self.require_room()
            if upload.suffix.lower() != ".zip":
                raise InputError(f"{upload.name} is not a zip. Zip the checkpoint's folder.")
            with self._workspace.receive([upload]) as [copy], self._workspace.new_item() as item:
                with READING:
                    loaded = Analyzer.from_pretrained(self._workspace.path(copy), device="cpu")
                    loaded.save_pretrained(checkpoint_in(item))
                model = OwnModel(model_name(upload.stem), item.name, loaded.takes_names)
                self.store.own(checkpoint_in(item), model.name)  # its base may be refused
                state = self._workspace.update(lambda old: self.with_new(old, model))
            task.outcome = f"{state.selected[0]} is loaded and selected, for you alone."

        self._workspace.tasks.start(LOADING, Task(f"Reading {upload.name}"), load)

    def _require_own(self, name: str) -> None:
        if name not in self.own:
            raise InputError("Choose one of your own models.")

    def rename(self, old: str, typed: str) -> str:
        self._require_own(old)
        if not self._folder(old):
            raise InputError("A model on the Hub goes by its id there, and cannot be renamed here.")
        if not any(map(str.isalnum, str(typed or ""))):
            raise InputError("Type the new name first.")
        if (new := model_name(typed)) != old and new in (AUTO, *self.store.served, *self.own):
            raise InputError(f"There is a model called {new} already.")

        def renamed(name: str) -> str:
            return new if name == old else name

        def follow(scores: Scores | None) -> Scores | None:
            return scores and replace(scores, model=renamed(scores.model))

        self._workspace.update(
            lambda state: replace(
                state,
                models=tuple(replace(m, name=renamed(m.name)) for m in state.models),
                selected=tuple(map(renamed, state.selected)),
                trained=follow(state.trained),
                scored=follow(state.scored),
            )
        )
        self._workspace.tasks.clear(LOADING)
        return new

    def remove(self, name: str) -> None:
        self._require_own(name)
        if folder := self._folder(name):
            self.store.forget(folder)

        def drop(state: State) -> State:
            is_latest = state.trained and state.trained.model == name
            return replace(
                self._without(state, name),
                selected=tuple(other for other in state.selected if other != name),
                trained=None if is_latest else state.trained,
            )

        self._workspace.update(drop)
        self._workspace.tasks.clear(LOADING)

    def _without(self, state: State, name: str) -> State:
        return replace(
            state,
            models=tuple(model for model in state.models if model.name != name),
            results=tuple(result for result in state.results if result.model != self.version(name)),
        )

    def write_zip(self, name: str, folder: Path) -> Path:
        """Zip one of the visitor's models, with a card that has its present name."""
        self._require_own(name)
        saved = folder / model_name(name)
        self.get(name).save_pretrained(saved)
        archive = shutil.make_archive(str(saved), "zip", folder, saved.name)
        shutil.rmtree(saved)
        return Path(archive)

    def publish(self, name: str, repo_id: str, *, private: bool, token: str | None) -> str:
        self._require_own(name)
        return self.get(name).push_to_hub(repo_id, private=private, token=token)
