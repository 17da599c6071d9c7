"""Small, model-written inputs that several tests share."""

import io
import zipfile
from itertools import product
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from absa_demo import Example

ROOT = Path(__file__).resolve().parents[2]
TINY = ROOT / "tests" / "fixtures" / "format-1"
ADAPTER = TINY.with_name("format-1-encoder")
NAMED = TINY.with_name("format-1-any-aspect")  # random weights
BASE, BASE_ID = TINY.with_name("tiny-base"), "tests/tiny-base"  # a BERT with random weights
PIZZA = "The pizza was divine, but our waiter ignored us."
MARKUP = "<img src=x onerror=alert(1)> ${1+1}"

_OPENINGS = ("", "Today ", "Honestly, ", "As ever, ", "Last night ")
_ENDINGS = (".", " again.", " this time.", " for us.")


def files_of(folder):
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}


def variants(sentence, labels):
    return [
        Example(f"{sentence} {number}", f"{opening}{sentence}{ending}", labels)
        for number, (opening, ending) in enumerate(product(_OPENINGS, _ENDINGS))
    ]


def parking(aspect="parking"):
    return [
        *variants("parking was easy", {aspect: "positive"}),
        *variants("parking was awful", {aspect: "negative"}),
    ]


def parking_and_soup():
    return [
        *parking(),
        *variants("the soup was tasty", {"food": "positive"}),
        *variants("the soup was bland", {"food": "negative"}),
    ]


def as_xml(examples):
    def sentence(example):
        labels = "".join(
            f"<aspectCategory category={quoteattr(aspect)} polarity={quoteattr(polarity)}/>"
            for aspect, polarity in example.labels.items()
        )
        text = f"<text>{escape(example.text)}</text>"
        return f"<sentence>{text}<aspectCategories>{labels}</aspectCategories></sentence>"

    return f"<sentences>{''.join(map(sentence, examples))}</sentences>"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def verdicts(analyzer, text):
    return {result.aspect: result.polarity for result in analyzer.predict(text)[0].detected}


def numbers(prediction):
    return [value for r in prediction.aspects for value in (r.probability, *r.sentiment.values())]
