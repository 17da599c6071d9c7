"""Label Studio's exports: the full JSON, and the shorter CSV, TSV and JSON-MIN."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from absa_demo.data.files.column_names import means_only
from absa_demo.data.labels.choices import LABELS
from absa_demo.data.labels.codes import Label, split_pair
from absa_demo.data.labels.examples import RawText, merge_copies
from absa_demo.data.labels.table import Guess, LabelTable, Roles, having, parse_list

NEEDS = "a column of annotations, or of spans with their labels"

_NAME_KEYS = ("labels", "choices", "taxonomy")
_MACHINE_MADE = ("predictions", "drafts")
_WHOLE_TEXT = ("None", "None")  # the span of a choice that has no start and end


def guess(table: LabelTable, insist: bool) -> Guess:
    found = [
        name
        for name in table.label_candidates()
        if (name not in _MACHINE_MADE or name in table.settled)
        and any(
            "result" in entry or not entry.keys().isdisjoint(_NAME_KEYS)
            for cell in table.sample(name)[:50]
            for entry in _objects(cell)
        )
    ]
    return Guess(dict.fromkeys(found, LABELS), is_sure=True)


def read(table: LabelTable, roles: Roles) -> list[RawText]:
    names = having(roles, LABELS)
    is_full = any("result" in e for n in names for cell in table.sample(n) for e in _objects(cell))
    texts = table.with_labels([] for _ in table.texts)
    for raw, *cells in zip(texts, *(table.frame[name].tolist() for name in names), strict=True):
        if is_full:
            results = _results([entry for cell in cells for entry in _objects(cell)])
        else:
            results = [
                {"from_name": name, "value": value}
                for name, cell in zip(names, cells, strict=True)
                for value in _values(cell)
            ]
        raw.labels += _labels(results or [])
        raw.left_out = "not annotated" if results is None else None
        raw.has_terms = any(_span(result) != _WHOLE_TEXT for result in results or ())
    return texts if is_full else merge_copies(texts)


def _objects(cell: Any) -> list[dict[str, Any]]:
    return [entry for entry in parse_list(cell) or () if isinstance(entry, dict)]


def _values(cell: Any) -> list[dict[str, Any]]:
    """Return a cell's choices or spans. The short exports write one choice as its bare name."""
    is_bare = isinstance(cell, str) and cell.strip() and parse_list(cell) is None
    return [{"choices": [cell]}] if is_bare else _objects(cell)


def _results(annotations: list[dict[str, Any]]) -> list[dict[str, Any]] | None:
    """Take the annotation marked as ground truth, or else the last one that was not skipped."""
    done = [each for each in annotations if not each.get("was_cancelled")]
    done.sort(key=lambda each: each.get("ground_truth") is True)
    if not done:
        return None
    return [
        each for each in _objects(done[-1].get("result")) if isinstance(each.get("value"), dict)
    ]


def _span(result: dict[str, Any]) -> tuple[str, str]:
    return str(result["value"].get("start")), str(result["value"].get("end"))


def _labels(results: list[dict[str, Any]]) -> Iterator[Label]:
    """Yield the labels. One name may hold both parts, or two names may share a span."""
    spans = defaultdict(list)
    for result in results:
        for key in _NAME_KEYS:
            for name in parse_list(result["value"].get(key)) or ():
                path = [name] if isinstance(name, str) else parse_list(name) or []
                label = split_pair("#".join(map(str, path)))
                spans[_span(result)].append((str(result.get("from_name", "")), *label))
    for span, names in spans.items():
        yield from ((aspect, polarity) for _, aspect, polarity in names if aspect and polarity)
        aspects = [aspect for _, aspect, polarity in names if not polarity]
        judged = [(question, polarity) for question, aspect, polarity in names if not aspect]
        if aspects and len(judged) <= 1:
            yield from ((aspect, judged[0][1] if judged else "") for aspect in aspects)
        else:  # a question about the whole text is named after its aspect
            for question, polarity in judged:
                is_aspect = span == _WHOLE_TEXT and not means_only(question, "polarity")
                yield question if is_aspect else "", polarity
