"""Every aspect of one Prediction, in the given order: its probability and its polarities."""

from absa_demo.schema import AspectResult, ModelInfo, Prediction
from absa_demo.text.entities import by_entity, entity_name
from absa_demo.text.names import plain_names
from absa_demo.ui.shared.figures import saveable
from absa_demo.ui.shared.markup import Html, join, tag
from absa_demo.ui.shared.palette import colour, labelled

_TITLE = "What it talks about, and how it feels"
_WRITTEN = 0.3  # a smaller share has no room for its figure


def _percent(probability: float, threshold: float) -> str:
    """Just under a threshold of 50%, "50%" would seem to have reached it."""
    return f"{probability:.1%}" if abs(probability - threshold) < 0.005 else f"{probability:.0%}"


def _probability(probability: float, prediction: Prediction) -> Html:
    if not prediction.info.detects:
        return tag("div")
    bar = tag("div.track", tag("span", style=f"width:{probability:.1%}"), tag("i"))
    return tag("div.likely", bar, tag("span", _percent(probability, prediction.threshold)))


def _looks(info: ModelInfo) -> list[tuple[str, str, str]]:
    """Return each polarity with its label and its hue."""
    sides = {polarity: info.side(polarity) for polarity in info.polarities if info.judges}
    return [(name, labelled(name, side), colour(name, side)) for name, side in sides.items()]


def _sentiment(result: AspectResult, looks: list[tuple[str, str, str]]) -> Html:
    segments = (
        tag(
            "span",
            f"{label[0]} {share:.0%}" if (share := result.sentiment[name]) >= _WRITTEN else "",
            style=f"width:{share:.1%};--hue:{hue}",
            title=f"{label}: {share:.1%}",
        )
        for name, label, hue in looks
    )
    return tag("div.feeling", *segments)


def _key(prediction: Prediction, looks: list[tuple[str, str, str]]) -> Html:
    threshold = f"┆ threshold {prediction.threshold:.0%}"
    swatches = [tag("span.swatch", label, style=f"--hue:{hue}") for _, label, hue in looks]
    return tag(
        "div.legend.muted",
        tag(
            "span",
            threshold if prediction.info.detects else "n/a: this model does not detect aspects",
        ),
        *swatches or [tag("span", "n/a: this model does not judge polarity")],
    )


def aspect_chart(prediction: Prediction, results: list[AspectResult], source: str) -> Html:
    """Many aspects are grouped by entity, and a group is open if one of its aspects comes up."""
    names, looks = plain_names(prediction.info.aspects), _looks(prediction.info)

    def row(result: AspectResult, name: str) -> Html:
        return tag(
            "div.aspect" + ".faded" * (not result.detected),
            tag("span", name),
            _probability(result.probability, prediction),
            _sentiment(result, looks),
        )

    def group(entity: str, members: list[AspectResult]) -> Html:
        name, is_open = entity_name(entity), any(result.detected for result in members)
        likeliest = max(result.probability for result in members)
        facts = f"{len(members)}"
        if prediction.info.detects and not is_open:
            facts += f", at most {_percent(likeliest, prediction.threshold)}"
        rows = (row(r, names[r.aspect].removeprefix(f"{name}: ")) for r in members)
        summary = tag("summary", name, " ", tag("small", f"({facts})"))
        return tag("details.entity", summary, *rows, open="" if is_open else None)

    named = {result.aspect: result for result in results}
    groups = [group(e, [named[a] for a in own]) for e, own in by_entity(list(named)).items()]
    titles = tag("span"), tag("span", "What it talks about"), tag("span", "How it feels")
    rows = groups or [row(result, names[result.aspect]) for result in results]
    chart = [
        tag("div.aspect.titles", *titles),
        tag("div.rows", *rows, style=f"--threshold:{prediction.threshold:.1%}"),
        _key(prediction, looks),
    ]
    return saveable("aspect-chart", _TITLE, source, join(chart))
