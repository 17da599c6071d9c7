"""A model's predictions for many reviews, and what to tell the user about them."""

from array import array
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from absa_demo.analysis.column_prior import apply_side
from absa_demo.aspects.named import FIRST_PASS
from absa_demo.corpus.corpus import sentence_key
from absa_demo.data.reviews.reviews import Reviews
from absa_demo.data.reviews.rows import Part, slices_of
from absa_demo.inference.advice import language_advice
from absa_demo.inference.analyzer import Analyzer
from absa_demo.inference.prediction import Prediction
from absa_demo.schema import ANALYZED, MAX_TEXT_CHARACTERS, InputError
from absa_demo.text.language import language_name
from absa_demo.text.wording import counted

_CHUNK_CHARACTERS = 120_000  # about half a second for a small model, so that Stop answers soon
_CHUNK_TEXTS = 2000
_PATIENCE = 4  # a slow model's chunk may take this many times as long, so that its batches fill


def chunks(texts: Sequence[str], analyzer: Analyzer) -> Iterator[slice]:
    """Yield the runs of texts that the model is given at once."""
    cost = max(min(1, analyzer.cost), analyzer.cost / _PATIENCE)
    most = int(_CHUNK_TEXTS / min(1, analyzer.cost))
    return slices_of(texts, most, int(_CHUNK_CHARACTERS / cost))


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


class Cell(NamedTuple):
    """A review's text in one column."""

    text: str
    column: str = ""  # empty if reviews have only one
    side: int = 0  # what the column asks for: 1 for praise, -1 for complaints


class ReviewPrediction(NamedTuple):
    prediction: Prediction
    cells: list[Cell]  # the one that each sentence is from

    @property
    def columns(self) -> list[str]:
        return [cell.column for cell in self.cells]


def cells_of(part: Part) -> dict[int, list[Cell]]:
    """Return the filled cells of each row. A row that is empty or too long has one, as it is."""
    names, sides, reviews = list(part.cells.columns), part.columns.sides, {}
    rows = zip(
        part.rows.index.tolist(), part.rows["text"], part.cells.to_numpy().tolist(), strict=True
    )
    for row, text, cells in rows:
        filled = [
            Cell(cell, name * (len(names) > 1), sides.get(name, 0))
            for name, cell in zip(names, cells, strict=True)
            if cell
        ]
        reviews[row] = filled if 0 < len(text) <= MAX_TEXT_CHARACTERS else [Cell(text)]
    return reviews


def shuffled_cells(file: Reviews) -> dict[int, list[Cell]]:
    """Return the reviews that are to be analyzed, in a random order that follows from their text.

    So the first are a fair sample, and a model gets the same batches whatever the order of rows.
    """
    reviews: dict[int, list[Cell]] = {}
    for part in file.parts():
        reviews |= cells_of(part[part.rows["status"] == ANALYZED])
    order = sorted(reviews, key=lambda row: sentence_key(repr(reviews[row])))
    return {row: reviews[row] for row in order}


def predict_reviews(
    analyzer: Analyzer, reviews: Collection[Sequence[Cell]], threshold: float | None = None
) -> Iterator[ReviewPrediction]:
    """Yield a prediction per review. Each cell is read by itself, so no sentence spans two."""
    predictions = predict_rows(analyzer, [c.text for cells in reviews for c in cells], threshold)
    for cells in reviews:
        read = [apply_side(next(predictions), cell.side) for cell in cells]
        of_sentences = [cell for cell, p in zip(cells, read, strict=True) for _ in p.sentences]
        yield ReviewPrediction(_join(read), of_sentences)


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
        f"{'its' if count == 1 else 'their'} results are less reliable."
    )
    if not analyzer.config.languages:  # else it is the multilingual model, and there is no better
        warning += f" {language_advice(commonest, analyzer.name, analyzer.takes_names)}"
    return [warning, *notes]
