"""A model's predictions for many reviews, and what to tell the user about them."""

from collections import Counter
from collections.abc import Iterator, Sequence

from absa_demo.data.reviews.reviews import Reviews
from absa_demo.data.reviews.rows import counted, slices_of
from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import MAX_TEXT_CHARACTERS, InputError, Prediction
from absa_demo.text.language import language_name

_CHUNK_CHARACTERS = 120_000  # about half a second for a small model, so that Stop answers soon
_CHUNK_TEXTS = 2000


def chunks(texts: Sequence[str], analyzer: Analyzer) -> Iterator[slice]:
    """Yield the runs of texts that the model is given at once."""
    return slices_of(texts, _CHUNK_TEXTS, int(_CHUNK_CHARACTERS / analyzer.cost))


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


def model_notes(analyzer: Analyzer, languages: Counter[str]) -> list[str]:
    """Return warnings about a run, given the reviews in each language that the model lacks."""
    if not languages:
        return analyzer.info.lacks()
    [(commonest, _)] = languages.most_common(1)
    count, where = languages.total(), language_name(commonest)
    if len(languages) > 1:
        where = f"other languages, most often {where}"
    warning = (
        f"{counted(count, 'review is', 'reviews are')} in {where}, so "
        f"{'its' if count == 1 else 'their'} results are less reliable. "
        f"{analyzer.language_advice(commonest)}"
    )
    return [warning, *analyzer.info.lacks()]
