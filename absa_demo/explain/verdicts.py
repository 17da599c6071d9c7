"""A text's verdicts: the words behind them, and what another model or a missing word changes."""

from dataclasses import dataclass

from absa_demo.inference.analyzer import Analyzer
from absa_demo.inference.prediction import AspectResult, Prediction
from absa_demo.schema import word_key
from absa_demo.text.names import by_entity
from absa_demo.text.words import NEGATIONS, is_filler


def evidence(result: AspectResult) -> list[str]:
    """Return the few words behind a verdict: what is talked about, then what is said of it."""
    words: dict[str, str] = {}
    for listed in (result.aspect_words, result.sentiment_words):
        keyed = [(word_key(result.cleaned(word)), word) for word in listed]
        telling = [(k, w) for k, w in keyed if k in NEGATIONS or not is_filler(k)] or keyed
        for key, word in telling[:3]:
            if word.weight >= telling[0][1].weight / 2:
                words.setdefault(key, "not" if key == "n't" else result.cleaned(word))
    return list(words.values())


def ranked(prediction: Prediction, like: Prediction) -> list[AspectResult]:
    """Return the aspects likeliest first, or in the other's order if it has the same ones.

    Many aspects stay together by entity, where its likeliest one stands.
    """
    if set(like.info.aspects) != set(prediction.info.aspects):
        like = prediction
    probabilities = {result.aspect: result.probability for result in like.aspects}
    order = sorted(prediction.info.aspects, key=lambda aspect: -probabilities[aspect])
    grouped = [aspect for aspects in by_entity(order).values() for aspect in aspects]
    results = {result.aspect: result for result in prediction.aspects}
    return [results[aspect] for aspect in grouped or order]


def disagreements(mine: Prediction, theirs: Prediction) -> dict[str, str | None]:
    """Return the other's polarity for each aspect that both models know and judge differently."""
    verdicts = {result.aspect.lower(): result.polarity for result in theirs.aspects}
    return {
        result.aspect: verdicts[result.aspect.lower()]
        for result in mine.aspects
        if verdicts.get(result.aspect.lower(), result.polarity) != result.polarity
    }


@dataclass(frozen=True)
class Effect:
    """One aspect's result for a sentence, with the word and without it."""

    before: AspectResult
    after: AspectResult
    attention: dict[str, float]  # the word's weight in each attention


@dataclass(frozen=True)
class Removal:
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
    return Removal(text[start:end], left, right, effects)
