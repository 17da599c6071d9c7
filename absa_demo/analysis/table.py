"""A corpus as columns to set beside the user's own."""

import pandas as pd

from absa_demo.analysis.corpus import Corpus
from absa_demo.data.files.headers import unused_name

RESULTS_PER_ASPECT = ("polarity", "probability", "words")


def with_results(frame: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    """Return the user's own columns, rows and index, untouched, with the results to their right."""
    results = _result_columns(corpus).set_axis(frame.index)
    results.columns = pd.Index([unused_name(name, frame.columns) for name in results.columns])
    return pd.concat([frame, results], axis=1)


def _result_columns(corpus: Corpus) -> pd.DataFrame:
    """Return each row's status, and each aspect's polarity, probability and words.

    An aspect that is not detected stays blank: that is neither neutral nor zero.
    """
    sources = corpus.rows["source"]
    columns = {"status": corpus.rows["status"].to_numpy()}
    for aspect in corpus.info.aspects:
        verdicts = corpus.verdicts[corpus.verdicts["aspect"] == aspect].set_index("row")
        mentions = corpus.mentions[corpus.mentions["aspect"] == aspect]
        words: dict[int, dict[str, None]] = {}
        for row, *pair in zip(
            mentions["row"], mentions["subject"], mentions["opinion"], strict=True
        ):
            words.setdefault(row, {}).update(dict.fromkeys(filter(None, pair)))
        listed = pd.Series({row: ", ".join(each) for row, each in words.items()}, dtype=object)
        results = (verdicts["polarity"], verdicts["probability"].round(4), listed)
        for name, values in zip(RESULTS_PER_ASPECT, results, strict=True):
            columns[f"{aspect}_{name}"] = values.reindex(sources).to_numpy()
    if corpus.checked is not None:
        judged = corpus.checked.sort_values("aspect").groupby("row")["aspect"].agg("; ".join)
        columns["checked_by_user"] = judged.reindex(sources).to_numpy()
    return pd.DataFrame(columns)
