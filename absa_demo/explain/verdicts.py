"""One Prediction, explained: the words behind it, and where two models differ."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from absa_demo.schema import AspectResult, Prediction, Sentence, is_word, word_key
from absa_demo.text.names import aspects_under, by_entity
from absa_demo.text.words import NEGATIONS, is_filler


@dataclass(frozen=True)
class Highlight:
    """How one word is highlighted."""

    start: int
    end: int
    strength: float  # from 0 to 1, relative to the strongest word of its sentence
    polarity: str | None  # None where the aspect is not detected
    weights: tuple[tuple[str, str, float], ...]  # aspect, attention, weight
    leads: str | None = None  # the aspect whose strongest word this is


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


def highlights(
    prediction: Prediction, aspect: str | None, attentions: Sequence[str]
) -> Iterator[Highlight]:
    """Yield the words to light, in order: for an aspect, an entity, or all that are detected."""
    info = prediction.info
    names = [name for name in attentions if name in info.attentions]
    chosen = [info.aspects.index(name) for name in aspects_under(aspect or "", info.aspects)]
    if not names or (aspect is not None and not chosen):
        return
    for sentence in prediction.sentences:
        detected = prediction.detected_in(sentence)
        # An entity is lit for its detected aspects or, with none, for its likeliest.
        likeliest = sorted(chosen, key=sentence.probabilities.__getitem__)[-1:]
        shown = detected if aspect is None else [i for i in chosen if i in detected] or likeliest
        if shown:
            yield from _sentence_highlights(prediction, sentence, shown, names)


def _sentence_highlights(
    prediction: Prediction, sentence: Sentence, shown: list[int], names: list[str]
) -> Iterator[Highlight]:
    aspects = prediction.info.aspects
    shown = sorted(shown, key=sentence.probabilities.__getitem__)  # the likeliest names a word last
    rows = [(index, name, sentence.attention(index, name)) for index in shown for name in names]
    # An aspect that the sentence hardly mentions is lit faintly, but can still be inspected.
    scales = [max(sentence.probabilities[index], 0.25) / max(row) for index, _, row in rows]
    spans = list(zip(sentence.starts, sentence.ends, strict=True))
    words = [at for at, word in enumerate(prediction.words(sentence)) if is_word(word)] or [0]
    leads = {max(words, key=row.__getitem__): i for i, name, row in rows if name == names[0]}
    for position, span in enumerate(spans):
        strength, index = max(
            (row[position] * scale, index)
            for (index, _, row), scale in zip(rows, scales, strict=True)
        )
        index = leads.get(position, index)
        detected = sentence.probabilities[index] >= prediction.threshold
        weights = sorted(
            ((aspects[i], n, row[position]) for i, n, row in rows), key=lambda w: -w[2]
        )
        yield Highlight(
            *span,
            strength,
            sentence.polarity(index) if detected else None,
            tuple(weights[:4]),
            aspects[index] if detected and position in leads else None,
        )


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
