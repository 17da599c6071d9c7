"""The Words tab's filters, and the word that is opened."""

from typing import Literal

from absa_demo.analysis.analysis import Analysis
from absa_demo.analysis.words import WordFilter
from absa_demo.server.visitor import Visitor
from absa_demo.text.names import aspects_under
from absa_demo.ui.shared.choices import Choices, Count


class WordFilters(Choices):
    earlier_name = "words"

    aspect: str | None = None  # None: the commonest. Empty: all together
    attention: Literal["aspect", "sentiment"] = "aspect"
    polarity: str = ""
    search: str = ""
    min_count: Count = 0
    max_count: Count = 0  # 0: no limit
    unseen_only: bool = False
    stop_words: bool = False
    merge: bool = False

    def applied_to(self, analysis: Analysis) -> WordFilter:
        """Return the filter for an analysis, without any aspect or polarity that it lacks."""
        info, aspect = analysis.info, self.aspect
        if aspect is None or (aspect and not aspects_under(aspect, info.aspects)):
            aspect = next(iter(analysis.summaries.aspects()["aspect"]), "")
        return WordFilter(
            aspect=aspect or None,
            attention=self.attention,
            polarity=self.polarity if self.polarity in info.polarities else None,
            min_count=max(1, self.min_count),
            max_count=self.max_count or None,
            search=self.search,
            stop_words=self.stop_words,
            unseen_only=self.unseen_only,
            merge=self.merge,
        )


class OpenedWord(Choices):
    word: str = ""  # empty, or one that the filters leave out: the first of the lists
    model: str = ""  # in whose list it was clicked


def analyses(visitor: Visitor) -> dict[str, Analysis]:
    """Return the selected models' analyses, or none until the first model has one."""
    results = visitor.analyses.results(visitor.models.selected)
    return results if visitor.models.selected[0] in results else {}
