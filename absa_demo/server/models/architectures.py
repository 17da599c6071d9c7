"""For each paper's architecture, a model that has it, and its answer to the visitor's text."""

from contextlib import suppress
from typing import NamedTuple

from absa_demo.checkpoint.config import Config
from absa_demo.schema import InputError, Prediction
from absa_demo.server.visitor import Visitor

_EXAMPLE = "The pizza was divine, but our waiter ignored us."


class Specimen(NamedTuple):
    model: str
    config: Config
    prediction: Prediction  # has at least one sentence
    is_example: bool  # true if it could not read the visitor's text


def specimen(visitor: Visitor, head: str, text: str | None) -> Specimen | None:
    """Take a selected model with this head, or else the first that is served or the visitor's."""
    models, configs = visitor.models, visitor.models.configs()
    names = (name for name in (*models.selected, *configs) if name in configs)
    if (name := next((n for n in names if configs[n].architecture.head == head), None)) is None:
        return None

    def read() -> Specimen:
        analyzer, config = models.prepared(name), configs[name]
        with suppress(InputError):  # too long
            [prediction] = analyzer.predict([text or ""])
            if prediction.sentences and not prediction.other_language:
                return Specimen(name, config, prediction, is_example=False)
        examples = analyzer.predict([*config.provenance.examples[:1], _EXAMPLE])
        prediction = next(example for example in examples if example.sentences)
        return Specimen(name, config, prediction, is_example=text is not None)

    return visitor.workspace.cached(f"specimen {head}", (name, models.selection_key, text), read)
