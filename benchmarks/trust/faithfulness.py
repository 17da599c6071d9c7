"""Does the most attended word matter more than any other?"""

import random
from collections.abc import Sequence
from statistics import fmean

from absa_demo import Analyzer
from absa_demo.schema import is_word

_MIN_WORDS = 4


def removal_drops(analyzer: Analyzer, texts: Sequence[str]) -> tuple[float, float, float]:
    """Return three means over the detected aspects.

    They are the fall in probability without the most attended word, the fall without a random
    word, and the share of attention that lies on punctuation.
    """
    chooser = random.Random(0)
    trials, shortened, on_punctuation = [], [], []
    for prediction in analyzer.predict(texts):
        text = prediction.text
        spans = [span for s in prediction.sentences for span in zip(s.starts, s.ends, strict=True)]
        words = [(start, end) for start, end in spans if is_word(text[start:end])]
        for index, result in enumerate(prediction.aspects):
            if not result.detected or len(words) < _MIN_WORDS:
                continue
            top = result.aspect_words[0]
            for start, end in ((top.start, top.end), chooser.choice(words)):
                shortened.append(text[:start] + text[end:])
                trials.append((index, result.probability))
            read = max(prediction.sentences, key=lambda sentence: sentence.probabilities[index])
            weights = zip(read.starts, read.ends, read.attention(index, "aspect"), strict=True)
            on_punctuation.append(sum(w for a, b, w in weights if not is_word(text[a:b])))
    drops = [
        before - after.aspects[index].probability
        for (index, before), after in zip(trials, analyzer.predict(shortened), strict=True)
    ]
    return fmean(drops[::2]), fmean(drops[1::2]), fmean(on_punctuation)
