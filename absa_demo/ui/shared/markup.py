"""HTML in which users' text stays text. Every string that is not `Html` gets escaped."""

import html
from collections.abc import Iterable, Sequence

from absa_demo.ui.shared.palette import colour, labelled


class Html(str):
    """Markup that is already safe."""

    def __html__(self) -> str:
        return self


def escape(value: object) -> str:
    if hasattr(value, "__html__"):
        return str(value)
    text = str(value).encode(errors="replace").decode()
    return html.escape(text).replace("$", "&#36;").replace("{", "&#123;")  # Gradio's templates


def join(parts: Iterable[object]) -> Html:
    return Html("".join(map(escape, parts)))


def tag(name: str, *children: object, **attributes: object) -> Html:
    """`tag("p.note.small", text, data_pick=...)`: classes follow the dots."""
    name, *classes = name.split(".")
    named = {"class": " ".join(classes) or None} | attributes
    written = "".join(
        f' {key.replace("_", "-")}="{escape(value)}"'
        for key, value in named.items()
        if value is not None
    )
    return Html(f"<{name}{written}>" + ("" if name == "input" else f"{join(children)}</{name}>"))


def heading(title: str, help_text: str = "") -> Html:
    return tag("div.heading", tag("h3", title), tag("p.muted", help_text) if help_text else "")


def notices(lines: Iterable[str], kind: str = "note") -> Html:
    return join(tag(f"p.notice.{kind}", line, role="status") for line in lines)


def problem(error: Exception | str) -> Html:
    return tag("p.notice.problem", str(error), role="alert")


def badge(polarity: str, text: str | None = None, side: int | None = None) -> Html:
    name = labelled(polarity, side)
    shown = name if text is None else f"{name[0]} {text}"
    return tag("span.badge", shown, style=f"--hue:{colour(polarity, side)}", title=polarity)


def table(
    header: Sequence[object], rows: Iterable[Sequence[object]], kind: str = "figures"
) -> Html:
    head = tag("thead", tag("tr", *(tag("th", cell, scope="col") for cell in header)))
    body = tag("tbody", *(tag("tr", *(tag("td", cell) for cell in row)) for row in rows))
    return tag("div.scroll", tag(f"table.{kind}", head, body))


def progress(share: float | None, text: str) -> Html:
    """With no `share` the bar only shows that work goes on."""
    return tag("div.working", tag("progress", value=share, max=1), tag("span", text))


def downloading(name: str, done: float, total: float) -> Html:
    """Sizes are in megabytes, and 0 until the Hub has told them."""
    if done >= total:
        return progress(None, f"Loading {name}")
    return progress(done / total, f"Downloading {name}: {done:,.0f} of {total:,.0f} MB")
