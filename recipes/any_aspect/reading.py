"""Every labelled set, whatever its format, as texts with opinions."""

import gzip
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from absa_demo.schema import Example
from recipes.any_aspect.sets import Categories

CONFLICT = "conflict"
_MEMD_POLARITIES = {"POS": "positive", "NEG": "negative", "NEU": "neutral"}


@dataclass(frozen=True)
class Opinion:
    term: str | None
    category: str | None
    polarity: str | None
    words: str | None  # those that express it


@dataclass(frozen=True)
class Text:
    split: str  # train, dev or test
    text: str
    opinions: tuple[Opinion, ...]


def read_set(data: Path, name: str) -> list[Text]:
    if name == "memd-restaurants":
        return list(_read_memd(data / name))
    if (data / name).is_dir():
        return list(_read_semeval(data / name))
    return list(_read_domain(data / "domains" / f"{name}.jsonl.gz"))


def read_lines(path: Path) -> list[dict[str, Any]]:
    """Return the rows of a gzipped file of JSON Lines."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def _read_domain(path: Path) -> Iterator[Text]:
    for row in read_lines(path):
        opinions = [Opinion(*opinion) for opinion in row["terms"]]
        covered = {opinion.category for opinion in opinions}
        opinions += [
            Opinion(None, category, polarity, None)
            for category, polarity in row["labels"].items()
            if category not in covered
        ]
        yield Text(row["split"], row["text"], tuple(opinions))


def _read_memd(folder: Path) -> Iterator[Text]:
    def span(part: dict[str, list[str]]) -> str | None:
        return None if part["term"] == ["NULL"] else " ".join(part["term"])

    for split, file in (("train", "train"), ("dev", "val"), ("test", "test")):
        for row in json.loads((folder / f"{file}.json").read_bytes()):
            opinions = tuple(
                Opinion(
                    term=span(quad["aspect"]),
                    category=quad["category"],
                    polarity=_MEMD_POLARITIES[quad["sentiment"]],
                    words=span(quad["opinion"]),
                )
                for quad in row["quadruples"]
            )
            yield Text(split, row["raw_words"], opinions)


def _read_semeval(folder: Path) -> Iterator[Text]:
    """Unlike the product's reader, this one keeps the aspect terms."""
    for split, file in (("train", "train"), ("dev", "val"), ("test", "test")):
        if not (path := folder / f"{file}.xml").exists():
            continue
        for sentence in ElementTree.parse(path).iter("sentence"):
            if sentence.get("OutOfScope"):
                continue
            opinions = tuple(
                Opinion(
                    term=None
                    if tag.get("target") == "NULL"
                    else tag.get("target", tag.get("term")),
                    category=tag.get("category"),
                    polarity=tag.get("polarity"),
                    words=None,
                )
                for tag in sentence.iter()
                if tag.tag in ("Opinion", "aspectCategory", "aspectTerm")
            )
            yield Text(split, sentence.findtext("text") or "", opinions)


def names_of(opinion: Opinion, categories: Categories) -> list[str]:
    """Return the plain names that an opinion's category belongs under."""
    category = (opinion.category or "").lower()
    return [name for name, pattern in categories.items() if re.search(pattern, category)]


def as_examples(texts: list[Text], categories: Categories) -> list[Example]:
    """Label the texts under plain names. An aspect whose polarities clash is left unjudged."""
    examples = []
    for number, text in enumerate(texts):
        found: dict[str, set[str]] = {}
        for opinion in text.opinions:
            for name in names_of(opinion, categories):
                found.setdefault(name, set()).add(opinion.polarity or CONFLICT)
        clashing = {name for name, all_ in found.items() if len(all_) > 1 or CONFLICT in all_}
        labels = {name: min(all_) for name, all_ in found.items() if name not in clashing}
        examples.append(Example(str(number), text.text, labels, unjudged=frozenset(clashing)))
    return examples
