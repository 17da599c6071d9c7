"""The lines of `predict --json`: what `Prediction.to_dict` gives, written from the arrays.

Most of a line is its aspects, and nearly every aspect's verdict rests on one sentence. Those are
written here, many at once. The others go by way of their dictionaries.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from absa_demo.analysis.predictions import ReviewPrediction
from absa_demo.data.files.export import to_json
from absa_demo.inference.prediction import WORDS_LISTED, Prediction, Sentence
from absa_demo.schema import MAIN_ATTENTIONS, ModelInfo

Indices = NDArray[np.intp]

_AT_ONCE = 10_000  # aspects of reviews
_WORD = b'{"word":%b,"start":%d,"end":%d,"weight":'


def json_lines(
    reviews: Sequence[ReviewPrediction], brief: bool, attention: bool
) -> Iterator[bytes]:
    """Yield a line for each review. All are from one model."""
    size = 1 + _AT_ONCE // len(reviews[0].prediction.info.aspects) if reviews else 1
    for first in range(0, len(reviews), size):
        some = reviews[first : first + size]
        entries = _entries([each.prediction for each in some if each.prediction.sentences])
        for prediction, cells in some:
            is_whole = brief or not prediction.sentences or not _gives_all(prediction.info)
            fields = prediction.to_dict(brief=brief) if is_whole else prediction.details()
            for sentence, cell in zip(fields.get("sentences", ()), cells, strict=False):
                if cell.column:
                    sentence["column"] = cell.column
            if attention:
                fields["attention"] = prediction.attention()
            if is_whole:
                yield to_json(fields) + b"\n"
            else:
                parts = to_json(prediction.text), b",".join(next(entries)), to_json(fields)[1:]
                yield b'{"text":%b,"aspects":[%b],%b\n' % parts


def _gives_all(info: ModelInfo) -> bool:
    return info.detects and info.judges and all(name in info.attentions for name in MAIN_ATTENTIONS)


def _entries(predictions: list[Prediction]) -> Iterator[list[bytes]]:
    """Yield each text's JSON for every aspect."""
    info, counts = predictions[0].info, [len(each.sentences) for each in predictions]
    sentences = [(each.text, sentence) for each in predictions for sentence in each.sentences]
    firsts, width = np.cumsum([0, *counts[:-1]]), len(info.aspects)
    probabilities = _stacked((each.probabilities for _, each in sentences), width)
    thresholds = np.repeat([each.threshold for each in predictions], counts)[:, None]
    mentions = np.add.reduceat(probabilities >= thresholds, firsts)  # (texts, aspects)
    is_highest = probabilities == np.maximum.reduceat(probabilities, firsts).repeat(counts, 0)
    numbers = np.where(is_highest, np.arange(len(sentences))[:, None], len(sentences) - 1)
    best = np.minimum.reduceat(numbers, firsts)  # the first sentence that has the highest
    lengths = np.array([len(each.starts) for _, each in sentences])[best]

    written = np.full(best.shape, None)
    for length in np.unique(lengths[lengths >= WORDS_LISTED]):
        texts, aspects = np.nonzero((lengths == length) & (mentions <= 1))
        used, rows = np.unique(best[texts, aspects], return_inverse=True)
        if len(used):
            own = [sentences[number] for number in used]
            written[texts, aspects] = _write(own, rows, aspects, mentions[texts, aspects] > 0)
    for prediction, row in zip(predictions, written.tolist(), strict=True):
        yield [each or to_json(prediction.result(at).to_dict()) for at, each in enumerate(row)]


def _write(
    sentences: list[tuple[str, Sentence]], rows: Indices, aspects: Indices, detected: NDArray[Any]
) -> list[bytes | None]:
    """Return what the sentence of each of the `rows` says of its aspect, or None if it is short.

    The sentences have one length, T. There are R rows.
    """
    own = [sentence for _, sentence in sentences]
    info, length, width = own[0].info, len(own[0].starts), len(own[0].probabilities)
    probabilities = _stacked((each.probabilities for each in own), width)[rows, aspects]
    sentiments = _stacked((each.sentiments for each in own), width, len(info.polarities))
    attentions = _stacked((each.attentions for each in own), width, len(info.attentions), length)
    kinds = list(map(info.attentions.index, MAIN_ATTENTIONS))
    sentiments, attentions = sentiments[rows, aspects], attentions[rows, aspects][:, kinds]

    words = np.array([_words(*each) for each in sentences], object)
    is_word = words.astype(bool)[rows, None]  # (R, 1, T)
    order = np.where(is_word, -attentions, np.inf).argsort(stable=True)[..., :WORDS_LISTED]
    weights = np.take_along_axis(attentions, order, -1) * probabilities[:, None, None]
    listed = np.stack([words[rows[:, None, None], order], _written(weights)], -1)

    names = np.array(list(map(to_json, info.aspects)), object)[aspects]
    verdicts = [b'true,"polarity":' + to_json(name) for name in info.polarities]
    verdicts.append(b'false,"polarity":null')
    verdict = np.array(verdicts, object)[np.where(detected, sentiments.argmax(-1), -1)]
    scores = _written(probabilities), verdict, _written(sentiments)
    cells = np.column_stack([names, *scores, listed.reshape(len(rows), -1)]).tolist()
    template, fits = _template(info), is_word.sum((1, 2)) >= WORDS_LISTED
    return [template % tuple(row) if fit else None for row, fit in zip(cells, fits, strict=True)]


def _template(info: ModelInfo) -> bytes:
    shares = b",".join(to_json(name).replace(b"%", b"%%") + b":%b" for name in info.polarities)
    words = b",".join([b"%b%b}"] * WORDS_LISTED)
    verdict = b'{"aspect":%b,"probability":%b,"detected":%b,"sentiment":{' + shares
    return verdict + b'},"aspect_words":[%b],"sentiment_words":[%b]}' % (words, words)


def _words(text: str, sentence: Sentence) -> list[bytes | None]:
    """Return the JSON of each word up to its weight, and None for punctuation."""
    words = sentence.words_in(text)
    return [
        _WORD % (to_json(words[at]), start, end) if at in words else None
        for at, (start, end) in enumerate(zip(sentence.starts, sentence.ends, strict=True))
    ]


def _stacked(arrays: Iterable[Any], *shape: int) -> NDArray[np.float64]:
    return np.frombuffer(b"".join(arrays), np.float32).reshape(-1, *shape).astype(np.float64)


def _written(numbers: NDArray[np.float64]) -> NDArray[np.object_]:
    listed = orjson.dumps(numbers.ravel(), option=orjson.OPT_SERIALIZE_NUMPY)
    return np.array(listed[1:-1].split(b","), object).reshape(numbers.shape)
