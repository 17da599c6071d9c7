"""Adding, renaming, removing and publishing a visitor's own models."""

import re
from dataclasses import replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from absa_demo.analysis.auto import AUTO
from absa_demo.checkpoint.hub import Meter, parse_hub_id
from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import InputError
from absa_demo.server.models import Models, checkpoint_in
from absa_demo.server.storage.state import OwnModel, Scorecard, State
from absa_demo.server.storage.tasks import LOADING, PARSING_SLOTS, Task
from absa_demo.server.storage.workspace import Workspace
from absa_demo.text.names import unused_name

MAX_OWN_MODELS = 10
DEFAULT_NAME = "my-model"


def model_name(typed: object) -> str:
    """Return a name that is also safe as a file's name."""
    return re.sub(r"[^\w-]+", "-", str(typed or ""))[:60].strip("-") or DEFAULT_NAME


class OwnModels:
    def __init__(self, workspace: Workspace, models: Models) -> None:
        self._workspace, self._models, self._store = workspace, models, models.store

    def require_room(self) -> None:
        if len(self._models.own) >= MAX_OWN_MODELS:
            raise InputError(
                f"You have {MAX_OWN_MODELS} models of your own here, which is the limit. "
                "Remove one in the Models tab."
            )

    def with_new(self, state: State, model: OwnModel) -> State:
        """Return the state with one more model, selected, under a name that is free."""
        name = unused_name(model.name, [AUTO, *self._store.served, *(m.name for m in state.models)])
        return replace(
            state,
            models=(*state.models, replace(model, name=name)),
            selected=(name, *(other for other in state.selected[1:] if other != name)),
            analysis_stopped=False,
        )

    def keep(self, analyzer: Analyzer, name: str, origin: str = "", previous: str = "") -> str:
        """Store a model and select it. Return the name that it was given."""
        with self._workspace.new_item() as item:
            analyzer.save_pretrained(checkpoint_in(item))
            model = OwnModel(
                model_name(name), item.name, analyzer.takes_names, origin=origin, previous=previous
            )
            self._store.own(checkpoint_in(item), model.name)  # its base may be refused
            return self._workspace.update(lambda state: self.with_new(state, model)).selected[0]

    def load_zip(self, upload: Path) -> None:
        def load(task: Task) -> None:
            self.require_room()
            if upload.suffix.lower() != ".zip":
                raise InputError(f"{upload.name} is not a zip. Zip the checkpoint's folder.")
            with self._workspace.receive([upload]) as [copy], PARSING_SLOTS:
                loaded = Analyzer.from_pretrained(self._workspace.path(copy), device="cpu")
            task.outcome = (
                f"{self.keep(loaded, upload.stem)} is loaded and selected, for you alone."
            )

        self._workspace.tasks.start(LOADING, Task(f"Reading {upload.name}"), load)

    def load_from_hub(self, typed: str) -> None:
        def load(task: Task) -> None:
            hub_id = task.doing = parse_hub_id(typed)
            if hub_id not in self._models.names:
                self.require_room()
            loaded = self._store.refresh(hub_id, as_host=self._models.is_host, bar=task.subject.bar)

            def adopt(state: State) -> State:
                state = self._without(state, hub_id)  # an earlier revision, and its results
                if hub_id in self._store.served:
                    return replace(state, selected=(hub_id, *state.selected[1:]))
                return self.with_new(state, OwnModel(hub_id, takes_names=loaded.takes_names))

            self._workspace.update(adopt)
            task.outcome = f"{hub_id} is loaded and selected, for you alone."

        self._workspace.tasks.start(LOADING, Task("the model", subject=Meter()), load)

    def rename(self, old: str, typed: str) -> str:
        if not self._require_own(old).item:
            raise InputError("A model on the Hub goes by its id there, and cannot be renamed here.")
        if not any(map(str.isalnum, str(typed or ""))):
            raise InputError("Type the new name first.")
        if (new := model_name(typed)) != old and new in self._models.names:
            raise InputError(f"There is a model called {new} already.")

        def renamed(name: str) -> str:
            return new if name == old else name

        def follow(card: Scorecard | None) -> Scorecard | None:
            return card and replace(card, model=renamed(card.model))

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
        self._store.forget(self._models.folder(name))

        def drop(state: State) -> State:
            is_latest = state.trained and state.trained.model == name
            return replace(
                self._without(state, name),
                selected=tuple(other for other in state.selected if other != name),
                trained=None if is_latest else state.trained,
            )

        self._workspace.update(drop)
        self._workspace.tasks.clear(LOADING)

    def unload(self) -> None:
        """Take the visitor's stored models out of the server's memory."""
        for name in self._models.own:
            self._store.forget(self._models.folder(name))

    def write_zip(self, name: str, folder: Path) -> Path:
        """Zip one of the visitor's models, with a card that has its present name."""
        self._require_own(name)
        stem = model_name(name)
        with ZipFile(path := folder / f"{stem}.zip", "w", ZIP_DEFLATED) as archive:
            for file, content in self._models.get(name).files(stem).items():
                archive.writestr(f"{stem}/{file}", content)
        return path

    def publish(self, name: str, repo_id: str, *, private: bool, token: str | None) -> str:
        self._require_own(name)
        return self._models.get(name).push_to_hub(repo_id, private=private, token=token)

    def _require_own(self, name: str) -> OwnModel:
        if (model := self._models.record(name)) is None:
            raise InputError("Choose one of your own models.")
        return model

    def _without(self, state: State, name: str) -> State:
        version = self._models.version(name)
        return replace(
            state,
            models=tuple(model for model in state.models if model.name != name),
            results=tuple(result for result in state.results if result.model != version),
        )
