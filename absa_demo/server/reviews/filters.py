"""The one filter on a visitor's reviews, which Reviews and Words both follow."""

from collections.abc import Sequence
from functools import partial

from absa_demo.analysis.analysis import Analysis
from absa_demo.analysis.filters import ReviewFilter
from absa_demo.server.models.selection import Models
from absa_demo.server.reviews.analyses import Analyses
from absa_demo.server.storage.workspace import Workspace


class Filters:
    def __init__(self, workspace: Workspace, models: Models, analyses: Analyses) -> None:
        self._workspace, self._models, self._analyses = workspace, models, analyses

    def set(self, chosen: ReviewFilter) -> None:
        if chosen != self._workspace.state.filter:
            self._workspace.change(filter=chosen)

    def results(self, models: Sequence[str]) -> dict[str, Analysis]:
        """Return each model's analysis of the reviews that pass the filter."""
        results = self._analyses.results(models)
        return {
            name: self.narrowed(each, self._models.place(name)) for name, each in results.items()
        }

    def current(self) -> Analysis:
        return self.narrowed(self._analyses.current())

    def narrowed(self, analysis: Analysis, place: int = 0) -> Analysis:
        """Filter the analysis of the selected model in this place, once for all who ask."""
        chosen = self._workspace.state.filter
        make = partial(analysis.filtered, chosen)
        return self._workspace.cached(f"filtered {place}", (analysis, chosen), make)
