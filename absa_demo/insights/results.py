"""A corpus as columns to set beside the user's own."""

import pandas as pd

from absa_demo.insights.corpus import Corpus


def result_columns(corpus: Corpus) -> pd.DataFrame:
    """Per input row: its status, and each aspect's polarity, probability and words.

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
        for name, values in {
            "polarity": verdicts["polarity"],
            "probability": verdicts["probability"].round(4),
            "words": pd.Series({row: ", ".join(w) for row, w in words.items()}, dtype=object),
        }.items():
            columns[f"{aspect}_{name}"] = values.reindex(sources).to_numpy()
    return pd.DataFrame(columns)
