"""All that one visitor can do, in one place for the page's handlers."""

from absa_demo.server.analyses import Analyses
from absa_demo.server.aspects import AspectList
from absa_demo.server.checking import Checking
from absa_demo.server.edits import Edits
from absa_demo.server.files import ReviewFiles
from absa_demo.server.labelled import Scoring, TrainingData
from absa_demo.server.models import Models
from absa_demo.server.own_models import OwnModels
from absa_demo.server.storage.state import State
from absa_demo.server.storage.workspace import Workspace
from absa_demo.server.store import ModelStore
from absa_demo.server.training import Training
from absa_demo.training.jobs import TrainingQueue


class Visitor:
    """Made anew for each request: whatever must last is in the workspace."""

    def __init__(
        self, workspace: Workspace, store: ModelStore, queue: TrainingQueue, *, is_host: bool
    ) -> None:
        self.workspace, self.tasks, self.is_host = workspace, workspace.tasks, is_host
        self.models = Models(workspace, store, is_host)
        self.own_models = OwnModels(workspace, self.models)
        self.files = ReviewFiles(workspace, self.models)
        self.aspects = AspectList(workspace, self.models, self.files)
        self.analyses = Analyses(workspace, self.models, self.files)
        self.edits = Edits(workspace, self.models, self.analyses)
        self.checking = Checking(workspace, self.models, self.files, self.edits)
        self.training_data = TrainingData(workspace, queue.limits)
        self.training = Training(workspace, self.models, queue)
        self.scoring = Scoring(workspace, self.models)

    @property
    def state(self) -> State:
        return self.workspace.state
