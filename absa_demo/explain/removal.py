"""What a model answers without one word. Attention says where it looks, and this what it needs."""

from dataclasses import dataclass

from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import AspectResult, Prediction


@dataclass(frozen=True)
class Effect:
    """One aspect's result for a sentence, with the word and without it."""

    before: AspectResult
    after: AspectResult
    attention: dict[str, float]  # the word's weight in each attention


@dataclass(frozen=True)
class Removal:
    start: int  # of the word, in the whole text
    word: str
    left: str  # what stands before it in its sentence
    right: str
    effects: list[Effect]  # for every aspect, the likeliest first


def remove_word(analyzer: Analyzer, prediction: Prediction, start: int) -> Removal | None:
    """Run the word's sentence without it. Return None if no word starts there.

    A model reads each sentence by itself, so no other can change.
    """
    sentence = next((each for each in prediction.sentences if start in each.starts), None)
    if sentence is None:
        return None
    text, at = prediction.text, sentence.starts.index(start)
    end = sentence.ends[at]
    left, right = text[sentence.start : start], text[end : sentence.end]
    # The space keeps the word's neighbours from joining, as they would in Chinese.
    texts = [text[sentence.start : sentence.end], f"{left} {right}"]
    whole, cut = analyzer.predict(texts, threshold=prediction.threshold)
    names = prediction.info.attentions
    effects = [
        Effect(before, after, {name: sentence.attention(index, name)[at] for name in names})
        for index, (before, after) in enumerate(zip(whole.aspects, cut.aspects, strict=True))
    ]
    effects.sort(key=lambda effect: -max(effect.before.probability, effect.after.probability))
    return Removal(start, text[start:end], left, right, effects)
