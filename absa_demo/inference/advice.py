"""What to tell a user whose text does not suit the model: its language, or its domain."""

from collections.abc import Sequence
from functools import cached_property

from absa_demo.aspects.domains import model_domains
from absa_demo.checkpoint.config import Checkpoint
from absa_demo.checkpoint.locate import bundled_configs
from absa_demo.text.cleaning import clean
from absa_demo.text.language import NOT_ENGLISH, identify, language_name

# Identifying the language is slow and unsure on short texts, so it only confirms a suspicion.
_SUSPECT_UNKNOWN_SHARE = 0.2
_SURE_OF_LANGUAGE = 0.8


class Advisor:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._config, self._vocabulary = checkpoint.config, checkpoint.vocabulary

    @cached_property
    def domains(self) -> frozenset[str]:
        """The kinds of review that the model was trained on. Empty turns that check off."""
        if "en" not in self._config.reads or self._config.takes_names:
            return frozenset()
        return model_domains(self._config.aspects, self._vocabulary.training_words)

    @cached_property
    def _familiar(self) -> frozenset[str]:
        """The words that raise no suspicion. A transformer has only its training words."""
        words = frozenset(self._vocabulary.words or self._vocabulary.training_words)
        return words - NOT_ENGLISH if self._config.reads == ("en",) else words

    def other_language(self, text: str, words: Sequence[str]) -> str | None:
        """Return the text's language, if it is surely not one that the model reads."""
        known = sum(map(self._familiar.__contains__, words))
        if len(words) - known <= _SUSPECT_UNKNOWN_SHARE * len(words):
            return None
        language, probability = identify(clean(text, self._config.reads).text)
        differs = probability > _SURE_OF_LANGUAGE and language not in self._config.reads
        return language if differs else None

    def language_note(self, language: str, model_name: str) -> str:
        opening = f"This looks like {language_name(language)}, and the model"
        if self._config.languages:
            return f"{opening} was not trained on it, so expect more mistakes."
        known = language_name(self._config.language)
        advice = language_advice(language, model_name, self._config.takes_names)
        return f"{opening} reads {known}, so do not trust this result. {advice}"


def language_advice(language: str, model_name: str, takes_names: bool) -> str:
    """Return a sentence that names the other bundled models for a language.

    They are the models made for the language alone or, failing that, the multilingual ones.
    """
    configs = bundled_configs()
    alike = {name: config for name, config in configs.items() if config.takes_names == takes_names}
    own = [name for name, config in alike.items() if config.language == language]
    models = own or [name for name, config in alike.items() if config.languages]
    fitting = [name for name in models if name != model_name]
    return f"Try {' or '.join(fitting)}." if fitting else "You can train a model for it."
