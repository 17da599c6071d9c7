"""Adding, renaming, removing and publishing a visitor's own models."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

from absa_demo.analysis.auto import AUTO
from absa_demo.checkpoint.hub import Meter, parse_hub_id
from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import InputError
from absa_demo.server.models import Models, checkpoint_in
from absa_demo.server.storage.state import OwnModel, Scores, State
from absa_demo.server.storage.tasks import LOADING, READING, Task
from absa_demo.server.storage.workspace import Workspace
from absa_demo.text.names import unused_name

MAX_OWN_MODELS = 10
DEFAULT_NAME = "my-model"


def model_name(typed: object) -> str:
    """Return a name that is safe for a file, too."""
    return re.sub(r"[^\w-]+", "-", str(typed or ""))[:60].strip("-") or DEFAULT_NAME


class OwnModels:
    def __init__(self, workspace: Workspace, models: Models) -> None:
        self._workspace, self._models = workspace, models

    def unload(self) -> None:
        for folder in filter(None, map(self._models.folder, self._models.own)):
            self._models.store.forget(folder)

    def require_room(self) -> None:
        if len(self._models.own) >= MAX_OWN_MODELS:
            raise InputError(
                f"You have {MAX_OWN_MODELS} models of your own here, which is the limit. "
                "Remove one in the Models tab."
            )

    def with_new(self, state: State, model: OwnModel) -> State:
        """Return the state with one more model, selected, under a name that is free."""
        name = unused_name(
            model.name, [AUTO, *self._models.store.served, *(m.name for m in state.models)]
        )
        return replace(
            state,
            models=(*state.models, replace(model, name=name)),
            selected=(name, *(other for other in state.selected[1:] if other != name)),
            analysis_stopped=False,
        )

    def load_from_hub(self, typed: str) -> None:
        def load(task: Task) -> None:
            hub_id = parse_hub_id(typed)
            if hub_id not in (*self._models.store.served, *self._models.own):
                self.require_room()
            task.doing = hub_id
            loaded = self._models.store.refresh(
                hub_id, as_host=self._models.is_host, bar=task.subject.bar
            )

            def adopt(state: State) -> State:
                state = self._without(state, hub_id)  # an earlier revision, and its results
                if hub_id in self._models.store.served:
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
                self._models.store.own(checkpoint_in(item), model.name)  # its base may be refused
                state = self._workspace.update(lambda old: self.with_new(old, model))
            task.outcome = f"{state.selected[0]} is loaded and selected, for you alone."

        self._workspace.tasks.start(LOADING, Task(f"Reading {upload.name}"), load)

    def _require_own(self, name: str) -> None:
        if name not in self._models.own:
            raise InputError("Choose one of your own models.")

    def rename(self, old: str, typed: str) -> str:
        self._require_own(old)
        if not self._models.folder(old):
            raise InputError("A model on the Hub goes by its id there, and cannot be renamed here.")
        if not any(map(str.isalnum, str(typed or ""))):
            raise InputError("Type the new name first.")
        if (new := model_name(typed)) != old and new in (
            AUTO,
            *self._models.store.served,
            *self._models.own,
        ):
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
        if folder := self._models.folder(name):
            self._models.store.forget(folder)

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
            results=tuple(
                result for result in state.results if result.model != self._models.version(name)
            ),
        )

    def write_zip(self, name: str, folder: Path) -> Path:
        """Zip one of the visitor's models, with a card that has its present name."""
        self._require_own(name)
        saved = folder / model_name(name)
        self._models.get(name).save_pretrained(saved)
        archive = shutil.make_archive(str(saved), "zip", folder, saved.name)
        shutil.rmtree(saved)
        return Path(archive)

    def publish(self, name: str, repo_id: str, *, private: bool, token: str | None) -> str:
        self._require_own(name)
        return self._models.get(name).push_to_hub(repo_id, private=private, token=token)
