"""A model's predictions for many reviews, and what to tell the user about them."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from absa_demo.analysis.column_prior import apply_side
from absa_demo.aspects.choice import FIRST_PASS
from absa_demo.data.reviews.reviews import Reviews
from absa_demo.data.reviews.rows import Part, counted, slices_of
from absa_demo.inference.advice import language_advice
from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import MAX_TEXT_CHARACTERS, InputError, Prediction
from absa_demo.text.language import language_name

_CHUNK_CHARACTERS = 120_000  # about half a second for a small model, so that Stop answers soon
_CHUNK_TEXTS = 2000


def chunks(texts: Sequence[str], analyzer: Analyzer, scale: int = 1) -> Iterator[slice]:
    """Yield the runs of texts that the model is given at once."""
    most = int(_CHUNK_TEXTS / min(1, analyzer.cost))
    return slices_of(texts, most, int(scale * _CHUNK_CHARACTERS / analyzer.cost))


def predict_rows(
    analyzer: Analyzer, texts: Sequence[str], threshold: float | None = None
) -> Iterator[Prediction]:
    """Yield a Prediction per text, in order. A text that is too long gets a note and no result."""
    for chunk in chunks(texts, analyzer):
        readable = {text: None for text in texts[chunk] if len(text) <= MAX_TEXT_CHARACTERS}
        predictions = dict(
            zip(readable, analyzer.predict(readable, threshold=threshold), strict=True)
        )
        for text in texts[chunk]:
            if text in predictions:
                yield predictions[text]
            else:
                note = f"Not analyzed: over {MAX_TEXT_CHARACTERS:,} characters."
                yield Prediction(text, (), analyzer.info, analyzer.config.threshold, notes=(note,))


class ReviewPrediction(NamedTuple):
    prediction: Prediction
    columns: list[str]  # the one that each sentence is from, or "" if reviews have only one

    def to_dict(self, brief: bool) -> dict[str, Any]:
        result = self.prediction.to_dict(brief=brief)
        for sentence, column in zip(result.get("sentences", ()), self.columns, strict=False):
            if column:
                sentence["column"] = column
        return result


def predict_reviews(
    analyzer: Analyzer, part: Part, threshold: float | None
) -> Iterator[ReviewPrediction]:
    """Yield a prediction per row. Each cell is read by itself, so no sentence spans two."""
    names, reviews = list(part.cells.columns), []
    for text, row in zip(part.rows["text"], part.cells.to_numpy().tolist(), strict=True):
        filled = {name: cell for name, cell in zip(names, row, strict=True) if cell}
        reviews.append(filled if 0 < len(text) <= MAX_TEXT_CHARACTERS else {"": text})
    texts = [cell for review in reviews for cell in review.values()]
    predictions, sides = predict_rows(analyzer, texts, threshold), part.columns.sides
    for review in reviews:
        cells = {name: next(predictions) for name in review}
        read = [apply_side(p, sides[name]) if sides.get(name) else p for name, p in cells.items()]
        columns = [name * (len(names) > 1) for name, p in cells.items() for _ in p.sentences]
        yield ReviewPrediction(_join(read), columns)


def _join(cells: list[Prediction]) -> Prediction:
    """Return one Prediction for the cells joined by line breaks, with the longest one's notes."""
    if len(cells) == 1:
        return cells[0]
    sentences, offset = [], 0
    for cell in cells:
        for sentence in cell.sentences:
            starts = array("i", [start + offset for start in sentence.starts])
            ends = array("i", [end + offset for end in sentence.ends])
            sentences.append(replace(sentence, starts=starts, ends=ends))
        offset += len(cell.text) + 1
    longest = max(cells, key=lambda cell: len(cell.text))
    return replace(longest, text="\n".join(cell.text for cell in cells), sentences=tuple(sentences))


def require_detection(analyzer: Analyzer) -> None:
    if not analyzer.info.detects:
        raise InputError(
            f"{analyzer.name} does not detect aspects (n/a), so it cannot sum up a file. "
            "Choose another model."
        )


def domain_notes(analyzer: Analyzer, reviews: Reviews) -> list[str]:
    """Return a warning if the reviews are not of the kind that the model was trained on."""
    misfit = analyzer.check_domain(reviews.sample)
    return [misfit.note] if misfit else []


def naming_notes(analyzer: Analyzer) -> list[str]:
    """Return what to know about results for aspects that the model has only the names of."""
    return [*analyzer.notes, FIRST_PASS] if analyzer.config.is_first_pass else []


def model_notes(analyzer: Analyzer, languages: Counter[str]) -> list[str]:
    """Return warnings about a run, given the reviews in each language that the model lacks."""
    notes = [*analyzer.info.lacks(), *naming_notes(analyzer)]
    if not languages:
        return notes
    [(commonest, _)] = languages.most_common(1)
    count, where = languages.total(), language_name(commonest)
    if len(languages) > 1:
        where = f"other languages, most often {where}"
    warning = (
        f"{counted(count, 'review is', 'reviews are')} in {where}, so "
        f"{'its' if count == 1 else 'their'} results are less reliable. "
        f"{language_advice(commonest, analyzer.name, analyzer.takes_names)}"
    )
    return [warning, *notes]
