"""The exported table: the user's own rows and columns, with the results to their right."""

import pandas as pd

from absa_demo.corpus.corpus import Corpus, Kind, records
from absa_demo.text.names import unused_name

RESULTS_PER_ASPECT = ("polarity", "probability", "words")
LISTED: dict[str, Kind] = {"issues": "issue", "loved": "loved", "possible_harm": "harm"}


def with_results(frame: pd.DataFrame, corpus: Corpus, findings: bool = False) -> pd.DataFrame:
    """Add the results to a frame that has a row for each review of the corpus."""
    return beside(frame, result_columns(corpus, findings))


def beside(frame: pd.DataFrame, results: pd.DataFrame) -> pd.DataFrame:
    """Put results beside the user's rows. Their index and their columns' names stay as they are."""
    names = [unused_name(name, frame.columns) for name in results.columns]
    return pd.concat([frame, results.set_axis(frame.index).set_axis(names, axis=1)], axis=1)


def result_columns(corpus: Corpus, findings: bool) -> pd.DataFrame:
    """Return each review's status, its `findings` if they are asked for, and its aspects."""
    columns = {"status": corpus.reviews["status"]}
    columns |= _finding_columns(corpus) if findings else {}
    return pd.DataFrame(columns | _aspect_columns(corpus))


def _finding_columns(corpus: Corpus) -> dict[str, pd.Series]:
    """Duplicates stay blank here, so that a count in a spreadsheet equals the report's."""
    reviews = corpus.reviews
    complains = pd.Series(reviews.index.isin(corpus.of_kind("complaint")["row"]), reviews.index)
    columns = {"complains": complains.map({True: "yes", False: "no"}).where(reviews["understood"])}
    for column, kind in LISTED.items():
        columns[column] = _joined(corpus.of_kind(kind), ["name"], "; ").reindex(reviews.index)
    return columns


def _aspect_columns(corpus: Corpus) -> dict[str, pd.Series]:
    """An aspect that is not detected stays blank: that is neither neutral nor zero."""
    mentions, columns = corpus.of_kind("aspect"), {}
    for aspect in corpus.info.aspects:
        verdicts = corpus.verdicts[corpus.verdicts["aspect"] == aspect].set_index("row")
        words = _joined(mentions[mentions["name"] == aspect], ["subject", "opinion"], ", ")
        results = (verdicts["polarity"], verdicts["probability"].round(4), words)
        for name, values in zip(RESULTS_PER_ASPECT, results, strict=True):
            columns[f"{aspect}_{name}"] = values
    if len(judged := corpus.mentions[corpus.mentions["source"] == "user"]):
        columns["checked_by_user"] = _joined(judged, ["name"], "; ")
    # A duplicate has the aspects of the row that it repeats.
    sources, rows = corpus.reviews["source"], corpus.reviews.index
    return {name: pd.Series(c.reindex(sources).to_numpy(), rows) for name, c in columns.items()}


def _joined(mentions: pd.DataFrame, columns: list[str], separator: str) -> pd.Series:
    """Return for each review the distinct values of these columns, as one cell."""
    values: dict[int, dict[str, None]] = {}
    for row, *cells in records(mentions, "row", *columns):
        values.setdefault(row, {}).update(dict.fromkeys(filter(None, cells)))
    return pd.Series({row: separator.join(own) for row, own in values.items()}, dtype=object)
