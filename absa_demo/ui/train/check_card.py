"""One sentence to check, and what the checks so far add up to. checking.js makes it answer keys."""

from collections.abc import Mapping, Sequence

from absa_demo.analysis.check_queue import HELD_OUT_EVERY, Question
from absa_demo.analysis.check_scores import Agreement
from absa_demo.analysis.checks import Check
from absa_demo.data.labels.codes import ABSENT
from absa_demo.data.reviews.rows import counted
from absa_demo.schema import ModelInfo
from absa_demo.text.names import plain_names
from absa_demo.ui.shared.markup import Html, heading, join, table, tag
from absa_demo.ui.shared.palette import colour, labelled
from absa_demo.ui.shared.widgets import pick

_KEYS = "1234567890abcdefghijklmnopqrtvwxyz"  # S and U are for Skip and Undo
_CONTEXT = 160  # characters on each side
_FEW_HELD_OUT = 20
_HOW_OFTEN = (
    "How often it is right",
    f"One sentence in {HELD_OUT_EVERY} is drawn at random and never trained on. It counts as "
    "right if every aspect and polarity is. When an update gains nothing here, you can stop.",
)


def card(question: Question, info: ModelInfo, model: str) -> Html:
    answer, (start, end), review = question.answer, question.span, question.review
    before = "…" * (start > _CONTEXT) + review[max(0, start - _CONTEXT) : start]
    after = review[end : end + _CONTEXT] + "…" * (end + _CONTEXT < len(review))
    where = f"Review {question.row + 1:,}" + f", under “{answer.column}”" * bool(answer.column)
    keys = dict(zip(info.aspects, _KEYS, strict=False))
    verdicts = [
        _verdict(aspect, name, answer.labels.get(aspect, ABSENT), keys.get(aspect), info)
        for aspect, name in plain_names(info.aspects).items()
    ]

    def button(kind: str, title: str, key: str, labels: Mapping[str, str]) -> Html:
        sent = pick(text=answer.text, labels=labels)
        return tag(kind, title, tag("kbd", key), data_key=key.lower(), data_pick=sent)

    return tag(
        "div.check",
        tag("p.muted", f"{where}. Is {model} right about the marked sentence?"),
        tag("p.context", before, tag("mark", answer.text), after, dir="auto", aria_live="polite"),
        tag("div.chips", *verdicts),
        tag("p.muted", "Press an aspect to add it, to change its polarity, or to remove it."),
        tag(
            "div.chips.actions",
            button("button.accept", "Accept", "Enter", answer.labels),
            button("button.chip", "Skip", "S", {}),
        ),
        tabindex=-1,
    )


def _verdict(aspect: str, name: str, label: str, key: str | None, info: ModelInfo) -> Html:
    """Return a button that holds each of its states, and shows one."""
    # Praise, then complaint, and the rarer neutral last: the fewest presses.
    polarities = sorted(info.polarities, key=lambda p: (not info.side(p), -info.side(p)))
    states = [
        tag(
            "span.state" + ".absent" * (state == ABSENT),
            name,
            "" if state == ABSENT else tag("strong", labelled(state, info.side(state))),
            data_label=state,
            style=None if state == ABSENT else f"--hue:{colour(state, info.side(state))}",
            hidden=None if state == label else "",
        )
        for state in (ABSENT, *polarities)
    ]
    return tag(
        "button.verdict", tag("kbd", key) if key else "", *states, data_judges=aspect, data_key=key
    )


def tally(checks: Sequence[Check], can_undo: bool) -> Html:
    undo = tag("button.chip", "Undo", tag("kbd", "U"), data_key="u", data_pick=pick(undo=True))
    text = f"{counted(len(checks), 'sentence')} checked. About 100 make a good model."
    return tag("div.chips.tally", tag("p.muted", text), undo if can_undo else "")


def agreement_table(scores: Mapping[str, Agreement]) -> Html:
    """Show the model before any update, if there is one, and then the selected one."""
    if not scores:
        return join([heading(*_HOW_OFTEN), tag("p.muted", "None of those is checked yet.")])
    stages = ["Before", "After"] if len(scores) > 1 else ["Now"]
    rows = [
        (
            f"{stage}: {name}",
            f"{found.right / found.sentences:.0%} ({found.right:,} of {found.sentences:,})",
            "{:.0%} to {:.0%}".format(*found.interval),
        )
        for stage, (name, found) in zip(stages, scores.items(), strict=True)
    ]
    *_, latest = scores.values()
    remarks = [
        f"Its weakest aspect is “{plain_names([aspect])[aspect]}”: "
        f"wrong in {counted(count, 'sentence')}."
        for aspect, count in latest.mistakes.most_common(1)
    ]
    remarks += ["So few sentences say little: check more."] * (latest.sentences < _FEW_HELD_OUT)
    figures = table(["Model", "Right", "95% interval"], rows)
    return join([heading(*_HOW_OFTEN), figures, tag("p", " ".join(remarks))])
