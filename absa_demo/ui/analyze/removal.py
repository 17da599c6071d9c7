"""How every probability moves without a word, beside the attention that the word had."""

from absa_demo.explain.removal import Effect, Removal
from absa_demo.schema import ModelInfo
from absa_demo.text.names import plain_names
from absa_demo.ui.analyze.focus import Focus
from absa_demo.ui.shared.figures import saveable, shortened
from absa_demo.ui.shared.highlight import MAIN_ATTENTIONS
from absa_demo.ui.shared.markup import Html, join, table, tag
from absa_demo.ui.shared.palette import ACCENT, colour, labelled

_CONTEXT = 90  # characters on each side of the word
_HELP = (
    "Attention is where the model looks, and the change is what the word decides. They can "
    "disagree: other words may say the same, and a word also acts through its neighbours."
)


def _move(before: float, after: float, hue: str) -> Html:
    """Draw what stays as a solid bar, and what is lost or gained as an outlined one."""
    points = round(100 * after) - round(100 * before)
    change = tag("strong", f"{points:+d}".replace("-", "−")) if points else ""
    moved = tag("span.gained" if after > before else "span.lost", style=_width(abs(after - before)))
    bar = tag("div.track", tag("span", style=_width(min(before, after))), moved if points else "")
    figures = tag("div.numbers", tag("span", f"{before:.0%} → {after:.0%}"), change)
    return tag("div.move", figures, bar, style=f"--hue:{hue}")


def _width(share: float) -> str:
    return f"width:{share:.1%}"


def _row(effect: Effect, info: ModelInfo, name: str) -> list[object]:
    before, after = effect.before, effect.after
    topic, opinion = (
        f"{effect.attention[n]:.2f}" if n in effect.attention else "n/a" for n in MAIN_ATTENTIONS
    )
    feelings = [
        _move(before.sentiment[p], after.sentiment[p], colour(p, info.side(p)))
        for p in info.polarities
        if info.judges
    ]
    label = tag("strong" if before.detected or after.detected else "span.muted", name)
    comes_up = _move(before.probability, after.probability, ACCENT) if info.detects else "n/a"
    return [label, topic, comes_up, opinion, *feelings]


def _verdicts(removal: Removal, names: dict[str, str]) -> str:
    changed = [
        f"{names[effect.before.aspect]} goes from {effect.before.polarity or 'not mentioned'} "
        f"to {effect.after.polarity or 'not mentioned'}."
        for effect in removal.effects
        if effect.before.polarity != effect.after.polarity
    ]
    return " ".join(changed[:5]) or "No verdict changes."


def removal_table(removal: Removal | None, info: ModelInfo, focus: Focus, model: str) -> Html:
    if removal is None:
        return Html()
    names, title = plain_names(info.aspects), f"Without “{shortened(removal.word, 40)}”"
    header = ["Aspect", "Its topic attention", "Comes up", "Its opinion attention"]
    header += [labelled(p, info.side(p)) for p in info.polarities if info.judges]
    rows = (_row(effect, info, names[effect.before.aspect]) for effect in removal.effects)
    left = "…" * (len(removal.left) > _CONTEXT) + removal.left[-_CONTEXT:]
    right = removal.right[:_CONTEXT] + "…" * (len(removal.right) > _CONTEXT)
    restore = tag("button.chip", "Put it back", data_pick=focus.on_word(removal.start))
    parts = [
        tag("div.byline.unsaved", tag("h3", title), restore),
        tag("p.cut", left, tag("del", removal.word[:_CONTEXT]), right, dir="auto"),
        tag("p", tag("strong", _verdicts(removal, names)), role="status"),
        table(header, rows, "moves"),
        tag("p.muted.unsaved", _HELP),
    ]
    return saveable("removal", title, f"By {model}. Changes are in points.", join(parts))
