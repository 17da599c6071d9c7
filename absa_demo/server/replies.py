"""The results that the HTTP API sends, within a bound on their size."""

from collections.abc import Iterable
from typing import Any

from absa_demo.data.files.export import to_json
from absa_demo.data.files.source import MEGABYTE
from absa_demo.schema import InputError, Prediction

MAX_REPLY_BYTES = 30 * MEGABYTE


def reply_for(predictions: Iterable[Prediction], brief: bool = False) -> list[dict[str, Any]]:
    """Return each prediction's JSON object, or refuse as soon as they pass the bound.

    A result lists words for every aspect, so it can be a hundred times as large as its text.
    """
    results: list[dict[str, Any]] = []
    size = 0
    for prediction in predictions:
        result = prediction.to_dict(brief=brief)
        size += len(to_json(result))
        if size > MAX_REPLY_BYTES:
            advice = f"The first {len(results):,} texts fit." if results else "Shorten the text."
            raise InputError(
                f"A reply holds at most {MAX_REPLY_BYTES // MEGABYTE} MB, and this one would be "
                f"larger. {advice}"
            )
        results.append(result)
    return results
