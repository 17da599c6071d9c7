"""What a column such as "liked" or "disliked" adds to the model's reading of its sentences.

The model sees "Breakfast" and rightly finds no opinion: the opinion is in the question above it. So
the column is a prior, which multiplies the model's probabilities as in Bayes' rule.
"""

from array import array
from dataclasses import replace

from absa_demo.inference.prediction import Prediction, Sentence
from absa_demo.schema import Meaning, is_word, word_key
from absa_demo.text.words import NEGATIONS, is_filler

# The weight of a polarity on the column's side, on neither, and on the other. To name a thing under
# "disliked" is hardly ever neutral, while plain praise does turn up there. Set by eye.
_PRIOR = {1: 1.0, 0: 1 / 100, -1: 1 / 20}
_AGAINST = 1 / 4  # times the odds that a whole sentence is on the other side: it must reach 0.8
_DOUBTFUL = 1 / 3  # a denial that is less likely than this to be on its column's side is no answer

# A small model cannot tell "No problems" from "No parking", so these lists do that for it.
_NOTHING = frozenset("nothing none nada rien nichts niente nulla niets nic ничего".split())
_DENIALS = _NOTHING | NEGATIONS | {"cant", "cannot"}
_EXCEPTIONS = frozenset("except but apart besides other only just".split())
# With a denial and stop words, these say that there is no answer: "nothing comes to mind".
_ABOUT_ANSWERING = frozenset(
    """absolutely add anything applicable bad come comes comment complain complaint complaints
    dislike disliked else far fault find honestly improve issue issues lot major mention mind moan
    negative negatives note particular problem problems real remember report say significance
    significant specific think truly whatsoever wrong""".split()
)


def apply_side(prediction: Prediction, side: int) -> Prediction:
    """Return the prediction for a cell whose column asks for praise (1) or complaints (-1)."""
    if not side:
        return prediction
    weights = [_PRIOR[side * prediction.info.side(name)] for name in prediction.info.polarities]
    sentences = []
    for sentence in prediction.sentences:
        words = list(map(word_key, prediction.words(sentence)))
        if _is_no_answer(words):
            nothing = array("f", [0.0] * len(sentence.probabilities))
            meaning = sentence.meaning and sentence.meaning._replace(complaint=0.0, praise=0.0)
            sentences.append(replace(sentence, probabilities=nothing, meaning=meaning))
        elif _turns_down(words, sentence.meaning, side):
            sentences.append(sentence)
        else:
            meaning = sentence.meaning and _answering(sentence.meaning, side)
            sentences.append(replace(_reweigh(sentence, weights), meaning=meaning))
    return replace(prediction, sentences=tuple(sentences))


def _is_no_answer(words: list[str]) -> bool:
    """Return whether the words decline to answer, or are only the "2." of a numbered list."""
    if all(word.isdigit() or not is_word(word) for word in words):
        return True
    rest = (word for word in words if word not in _DENIALS and not is_filler(word))
    return not _DENIALS.isdisjoint(words) and _ABOUT_ANSWERING.issuperset(rest)


def _turns_down(words: list[str], meaning: Meaning | None, side: int) -> bool:
    """Say if a sentence rejects its column's question, as "Nothing, it was lovely" does."""
    if meaning and not _DENIALS.isdisjoint(words):
        return (meaning.praise if side > 0 else meaning.complaint) < _DOUBTFUL
    return not _NOTHING.isdisjoint(words[:3]) and _EXCEPTIONS.isdisjoint(words)


def _answering(meaning: Meaning, side: int) -> Meaning:
    """Take a sentence to be on its column's side, unless the model is sure that it is not."""
    own, other = (meaning.praise, meaning.complaint)[::side]
    bare = 1 - max(own, other)  # "Breakfast" has no feeling, and is a reason all the same
    other = _AGAINST * other / (_AGAINST * other + 1 - other)
    praise, complaint = (max(own, 1 - other), other)[::side]
    return meaning._replace(
        complaint=complaint, praise=praise, specific=max(meaning.specific, bare)
    )


def _reweigh(sentence: Sentence, weights: list[float]) -> Sentence:
    sentiments = array("f")
    for aspect in range(len(sentence.probabilities)):
        odds = [p * weight for p, weight in zip(sentence.sentiment(aspect), weights, strict=True)]
        total = sum(odds)
        sentiments.extend(each / total for each in odds)
    return replace(sentence, sentiments=sentiments)
