"""The text in the Analyze tab: what a visitor has typed and picked out, and the examples."""

from pydantic import Field, NonNegativeInt

from absa_demo.aspects.named import ready_lists
from absa_demo.checkpoint.config import Config
from absa_demo.server.answers import ANY_EXAMPLE
from absa_demo.server.store import ModelStore
from absa_demo.server.visitor import Visitor
from absa_demo.ui.shared.choices import Choices

OTHER_KINDS = ("hotels", "apps", "travel", "health care")  # of ready lists


class Review(Choices):
    """The text and the ways of looking at it. `offset` is the part of the heatmap on show."""

    earlier_name = "analyze"

    text: str | None = None  # None: the example
    threshold: float | None = Field(default=None, ge=0.01, le=0.99)
    aspect: str = ""  # to highlight, or an entity. Empty: all that are detected
    attention: str = ""  # empty: topic and opinion in the text, and all in the heatmap
    threshold_model: str = ""  # the model that `threshold` was set for; any other uses its own
    example: NonNegativeInt = 0
    ready_list: str = ""  # to read the text for, in place of the one that the page picked
    removed: int | None = None  # the start of the word that was clicked
    in_heatmap: bool = False  # where it was clicked, and so where its effect is shown


Examples = list[tuple[str, str]]  # the label of each, and its text


def own_examples(config: Config) -> Examples:
    return [(text, text) for text in config.provenance.examples[:6] or [ANY_EXAMPLE]]


def automatic_examples(store: ModelStore) -> Examples:
    """Return the default model's examples and, if a served model can read them, other kinds."""
    others = [(name, ready_lists()[name].example) for name in OTHER_KINDS if store.any_aspect]
    return own_examples(store.served[store.default].config) + others


def examples(visitor: Visitor) -> Examples:
    """Return examples that suit the selected model and its aspects."""
    models = visitor.models
    if models.is_auto:
        return automatic_examples(models.store)
    # A model's own examples are about its own aspects, and no others.
    if named := models.aspects_for(models.selected[0]):
        ready = (ready_lists()[name] for name in OTHER_KINDS)
        return [(r.example, r.example) for r in ready if tuple(map(str, r.aspects)) == named]
    return own_examples(models.get(models.selected[0]).config)


def current_text(visitor: Visitor) -> str:
    if (review := Review.of(visitor)).text is not None:
        return review.text
    texts = [text for _, text in examples(visitor)] or [""]
    return texts[review.example if review.example < len(texts) else 0]
