"""What release 0.1.0 gave for all that docs/api.md names. Every later release must give it too.

recorded.json holds each value that these tests passed to `pinned` at commit e75e4b8, on a CPU, with
the frozen checkpoints, to six decimals. It is never re-recorded: if a test fails, mend the package.
Fields, columns, flags and models may be added, and notes reworded. The inputs are model-written.
"""

import json
from pathlib import Path

import pytest

MODEL = Path(__file__).parents[1] / "fixtures" / "format-1"
RECORDED = json.loads(Path(__file__).with_name("recorded.json").read_text("utf-8"))
TEXTS = ["Parking was easy. The soup was bland.", "Café soup was tasty! The soup was bland.", "?"]
REVIEWS = """review,day,stars,branch
Parking was easy. The soup was bland.,02/03/2024,3,Quay
"Honestly, the leek soup was tasty.",05/03/2024,5,Mill
,06/04/2024,3,Mill
Last night parking was awful again.,07/05/2024,1,Quay
The soup was tasty today. The soup was bland as ever.,08/06/2024,3,Mill
"""
COLUMNS = {"text": "review", "date": "day", "rating": "stars", "group": "branch"}
LABELLED = """text,aspect,polarity
Parking was easy today.,parking,positive
Parking was awful for us.,parking,positive
The soup was bland again.,food,negative
The soup was tasty as ever.,food,positive
The soup was tasty as ever.,service,negative
We came last night.,,
"""
WIDE = "text,food,parking\n" + "".join(
    f"The soup was {soup} on day {day}.,{code},0\nParking was {parking} on day {day}.,0,{code}\n"
    for day in range(8)
    for soup, parking, code in (("tasty", "easy", 1), ("bland", "awful", -1))
)
CODES = {"1": "positive", "-1": "negative", "0": "absent"}


def holds(now, then, where):
    if isinstance(then, dict):
        for key, value in then.items():
            assert key in now, f"{where} lacks {key}"
            if key == "notes":
                assert isinstance(now[key], list), where
                assert len(now[key]) >= len(value), where
            else:
                holds(now[key], value, f"{where}.{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), where
        for number, pair in enumerate(zip(now, then, strict=True)):
            holds(*pair, f"{where}[{number}]")
    elif isinstance(then, float):  # tables round to four decimals, so allow just over one step
        assert now == pytest.approx(then, abs=1.5e-4), where
    else:
        assert now == then, where


def pinned(name, now):
    holds(now, RECORDED[name], name)


def columns(frame):
    split = json.loads(frame.to_json(orient="split", date_format="iso"))
    return {name: [row[i] for row in split["data"]] for i, name in enumerate(split["columns"])}
