"""Which model for named aspects, and which ready list, fit some reviews."""

from collections import Counter
from collections.abc import Sequence

from absa_demo.analysis.aspect_trial import Trial
from absa_demo.aspects.candidates import distinct_ready_aspects
from absa_demo.aspects.domains import are_english, spread
from absa_demo.aspects.ready import ReadyList, ready_lists
from absa_demo.checkpoint.locate import ANY_ASPECT_MODEL, bundled_configs
from absa_demo.inference.advice import fitting_models
from absa_demo.inference.analyzer import Analyzer
from absa_demo.text.language import main_language


def language_of(texts: Sequence[str]) -> str:
    return "en" if are_english(texts) else main_language(spread(texts, 100))


def model_for(texts: Sequence[str]) -> str:
    """Return the name of the bundled model that can read these texts for any aspects."""
    fitting = fitting_models(language_of(texts), bundled_configs(), takes_names=True)
    return fitting[0] if fitting else ANY_ASPECT_MODEL


def list_by_votes(analyzer: Analyzer, texts: Sequence[str]) -> ReadyList:
    """Return the list whose aspects the model finds most often, in any language that it reads."""
    votes = Trial(analyzer, distinct_ready_aspects(), texts).likeliest()
    lists = ready_lists().values()
    # A name such as "price", which most lists have, says little about which of them fits.
    spread_over = Counter(aspect.name for ready in lists for aspect in ready.aspects)
    return max(lists, key=lambda r: sum(votes[a.name] / spread_over[a.name] for a in r.aspects))
