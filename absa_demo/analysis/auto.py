"""Picks the model and the aspects that fit some reviews, when the user has named none."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from absa_demo.aspects.domains import domain_words, find_misfit, likeliest_list, spread
from absa_demo.aspects.named import ReadyList, ready_lists
from absa_demo.checkpoint.locate import ANY_ASPECT_MODEL, DEFAULT_MODEL
from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import InputError
from absa_demo.text.language import identify, language_name
from absa_demo.text.tokens import word_keys

Load = Callable[[str], Analyzer]  # gives a model by its name, or raises InputError

AUTO = "auto"
ANY = "anything"  # the list for reviews that no other fits
MULTILINGUAL_MODEL = f"{ANY_ASPECT_MODEL}-multilingual"
_TEXTS_IDENTIFIED, _TEXTS_COMPARED, _CHARACTERS = 300, 64, 300
_SURE_OF_LANGUAGE = 0.4  # enough after unfamiliar words; four words of Spanish get 0.45
_FEW_FOREIGN = 0.08  # with fewer, the English model reads the file and passes only those on
_UNRELATED = 0.2  # a text with a lower cosine to every list, such as "Great!", has no vote
_SHARPNESS = 20  # a list that is 0.05 less like a text gets a third as much of its vote
# Shares of the votes: enough to win, to win with the words' support, and to be possible at all
_CLEAR, _CLOSE, _POSSIBLE = 1 / 3, 1 / 5, 0.03

_typical: WeakKeyDictionary[object, list[NDArray[np.float32]]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Pick:
    model: str
    aspects: str | None  # the name of a ready list, or None for the model's own
    subject: str  # "reviews of a hotel or other place to stay"
    obstacle: str = ""  # why the best model could not be picked

    @property
    def note(self) -> str:
        if self.obstacle:
            return (
                f"Read with the model {self.model}, since no other could be loaded. {self.obstacle}"
            )
        aspects = f" and the list of aspects '{self.aspects}'" if self.aspects else ""
        return f"Read as {self.subject}, with the model {self.model}{aspects}."

    def analyzer(self, load: Load) -> Analyzer:
        model = load(self.model)
        return model.with_aspects(self.aspects) if self.aspects else model


def foreign_languages(texts: Sequence[str]) -> tuple[Counter[str], int]:
    """Count a sample's texts that are not in English, and return the sample's size too."""
    sample = [text[:_CHARACTERS] for text in spread(texts, _TEXTS_IDENTIFIED)]
    # Identifying is slow, and unsure on short texts, so familiar words settle it first.
    doubtful = (text for text in sample if not domain_words().is_english(word_keys(text)))
    found = (code for code, sure in map(identify, doubtful) if sure > _SURE_OF_LANGUAGE)
    return Counter(code for code in found if code != "en"), len(sample)


def language_of(texts: Sequence[str]) -> str:
    """Return the language of most of the texts."""
    foreign, size = foreign_languages(texts)
    return foreign.most_common(1)[0][0] if 2 * foreign.total() > size else "en"


def reader_for(texts: Sequence[str]) -> str:
    """Return the name of the bundled model that reads these texts, for any aspects."""
    foreign, size = foreign_languages(texts)
    return MULTILINGUAL_MODEL if foreign.total() > _FEW_FOREIGN * size else ANY_ASPECT_MODEL


def votes_for_lists(reader: Analyzer, texts: Sequence[str]) -> dict[str, float]:
    """Share the texts out among the ready lists whose typical sentences are most like them.

    That works in any language. Texts that could be about anything, such as "Great!", give no votes.
    """
    lists, encoder = ready_lists(), reader.checkpoint.network.encoder
    if encoder not in _typical:
        _typical[encoder] = [
            reader.topics([each.example, *each.typical]) for each in lists.values()
        ]
    sample = reader.topics([text[:_CHARACTERS] for text in spread(texts, _TEXTS_COMPARED)])
    likeness = np.stack([(sample @ own.T).max(1) for own in _typical[encoder]], 1)  # (texts, lists)
    odds, say = np.exp(_SHARPNESS * likeness), (likeness.max(1) - _UNRELATED).clip(min=0)
    votes = say @ (odds / odds.sum(1, keepdims=True))
    return dict(zip(lists, (votes / votes.sum()).tolist(), strict=True)) if votes.any() else {}


def winning_list(votes: Mapping[str, float], texts: Sequence[str]) -> ReadyList:
    """Return the list with clearly the most votes. The texts' words settle a close vote."""
    winner = max(votes, key=votes.__getitem__, default=ANY)
    if votes.get(winner, 0) >= _CLEAR:
        return ready_lists()[winner]
    by_words = likeliest_list(texts)
    return by_words if by_words and votes.get(by_words.name, 0) >= _CLOSE else ready_lists()[ANY]


def pick(texts: Sequence[str], load: Load, prefer_small: bool = False) -> Pick:
    """Return the model and the aspects for these texts.

    With `prefer_small`, English restaurant reviews get the default model, which is much faster and
    needs no download, and does not read for complaints. So does a text that could be anything.
    """
    restaurants, best = ready_lists()["restaurants"], reader_for(texts)
    small = Pick(DEFAULT_MODEL, None, f"reviews of {restaurants.description}")
    prefer_small &= best == ANY_ASPECT_MODEL
    if not texts or (prefer_small and likeliest_list(texts) is restaurants):
        return small
    language, obstacle = language_of(texts), ""
    # A file that is mostly English is still worth reading if the multilingual model is missing.
    for name in dict.fromkeys([best, ANY_ASPECT_MODEL if language == "en" else best]):
        try:
            votes = votes_for_lists(load(name), texts)
            break
        except InputError as error:
            obstacle = str(error)
    else:
        return Pick(small.model, None, small.subject, obstacle)
    ready = winning_list(votes, texts)
    could_be_restaurant = ready.name == ANY or votes[restaurants.name] >= _POSSIBLE
    suits_small = not find_misfit(frozenset([restaurants.name]), texts)
    if prefer_small and (ready is restaurants or (could_be_restaurant and suits_small)):
        return small
    written = f" in {language_name(language)}" * (language != "en")
    return Pick(name, ready.name, f"reviews{written} of {ready.description}")
