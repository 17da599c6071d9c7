"""One model's answer for one text: the verdict first, then sentence by sentence."""

import math
from collections.abc import Container, Mapping

from absa_demo.aspects.domains import Misfit
from absa_demo.checkpoint.config import Config
from absa_demo.explain.verdicts import evidence
from absa_demo.schema import AspectResult, Prediction
from absa_demo.server.models.answers import Reading
from absa_demo.text.names import plain_names
from absa_demo.ui.shared.markup import Html, badge, join, notices, tag
from absa_demo.ui.shared.model_titles import model_title
from absa_demo.ui.shared.palette import PLAIN, colour
from absa_demo.ui.shared.templates import macros
from absa_demo.ui.shared.widgets import pick

_ROUGH = 0.5  # joint accuracy
_OVERLOOKED = 6
_FIRST_PASS = (
    "A first pass: the model knows these aspects only by their names, so it will miss some "
    "mentions and misplace others."
)


def _sureness(probability: float) -> str:
    if math.isnan(probability):
        return "If it comes up (detection: n/a)"
    return f"{min(probability, 0.99):.0%} sure that it comes up"


def _caveat(config: Config) -> Html:
    """A weak model sounds as sure as a strong one, so say which this is."""
    if config.is_first_pass:
        return tag("p.muted", _FIRST_PASS)
    accuracy = next(iter(config.provenance.scores.values()), {}).get("joint_accuracy")
    if accuracy is None or accuracy >= _ROUGH:
        return Html()
    text = f"in its test, it had both aspect and polarity right {accuracy:.0%} of the time."
    return tag("p.muted", f"A rough model: {text}")


def offer(misfit: Misfit | None, is_served: bool) -> Html:
    """The button is there only if the model that takes any aspects `is_served`."""
    if misfit is None:
        return Html()
    sent = pick(aspects=misfit.ready_list.name if misfit.ready_list else "")
    button = tag("button.accept", misfit.offer, data_pick=sent)
    return tag(
        "div.notice.misfit", tag("p", misfit.finding), button if is_served else "", role="status"
    )


def _offer(name: str, config: Config) -> Html:
    size = f" (downloads {config.base.megabytes:,} MB once)" if config.base else ""
    return tag(
        "button.chip.offer", f"Switch to {model_title(name)}{size}", data_pick=pick(model=name)
    )


def _badge(prediction: Prediction, result: AspectResult) -> Html:
    return badge(str(result.polarity), side=prediction.info.side(result.polarity))


def _wrong(prediction: Prediction, result: AspectResult, is_checked: bool) -> Html:
    """Correct the sentences behind a verdict or, if there is none, the likeliest one."""
    at = prediction.info.aspects.index(result.aspect)
    ranked = sorted(prediction.sentences, key=lambda sentence: -sentence.probabilities[at])
    behind = [each for each in ranked if at in prediction.detected_in(each)] or ranked[:1]
    texts = [prediction.text[each.start : each.end] for each in behind]
    wrong = macros("reviews/passages.html").wrong
    return Html(wrong(prediction.info, texts, result.aspect, result.polarity, "", is_checked))


def _overlooked(
    prediction: Prediction, results: list[AspectResult], checked: Container[str]
) -> Html:
    """Offer the likeliest of the other aspects. In a longer text, nobody has said where it is."""
    others = [result for result in results if not result.detected][:_OVERLOOKED]
    if len(prediction.sentences) != 1 or not others:
        return Html()
    offers = join(_wrong(prediction, result, result.aspect in checked) for result in others)
    return offers and tag("div.facts.overlooked", tag("span.muted", "Missed one?"), offers)


def verdict(
    reading: Reading,
    prediction: Prediction,
    results: list[AspectResult],
    disputed: Mapping[str, str | None],
    can_name: bool,
    checked: Container[str],
) -> Html:
    names = plain_names(prediction.info.aspects)

    def dispute(aspect: str) -> Html | str:
        if aspect not in disputed:
            return ""
        return tag("p.dispute", f"≠ The other model says: {disputed[aspect] or 'not mentioned'}")

    cards = [
        tag(
            "li.card",
            tag("div.top", tag("strong", names[result.aspect]), _badge(prediction, result)),
            tag("p.words", " · ".join(evidence(result)), dir="auto"),
            "" if result.aspect in checked else tag("p.muted", _sureness(result.probability)),
            dispute(result.aspect),
            _wrong(prediction, result, result.aspect in checked),
            style=f"--hue:{colour(result.polarity, prediction.info.side(result.polarity))}",
        )
        for result in results
        if result.detected
    ]
    missed = [
        tag(
            "li.card.absent",
            tag("div.top", tag("strong", names[result.aspect]), tag("span.muted", "not mentioned")),
            dispute(result.aspect),
            style=f"--hue:{PLAIN}",
        )
        for result in results
        if not result.detected and result.aspect in disputed
    ]
    offers = [_offer(name, config) for name, config in reading.offers.items()]
    blank = "No aspect was detected." if prediction.sentences else "Type a review to analyze."
    timing = f"{reading.device.upper()} · {reading.seconds * 1000:,.0f} ms"
    return join(
        [
            tag("div.byline", tag("h3", reading.model), tag("span.muted", timing)),
            _caveat(reading.config),
            notices(
                n for n in prediction.notes if not (reading.misfit and n == reading.misfit.note)
            ),
            offer(reading.misfit, can_name),
            tag("div.chips", *offers) if offers else "",
            "" if cards else tag("p.empty", blank),
            tag("ul.verdicts", *cards, *missed),
            _overlooked(prediction, results, checked),
        ]
    )


def by_sentence(prediction: Prediction) -> Html:
    if len(prediction.sentences) < 2:
        return Html()
    names = list(plain_names(prediction.info.aspects).values())
    items = []
    for sentence in prediction.sentences:
        found = [(sentence.polarity(i), names[i]) for i in prediction.detected_in(sentence)]
        badges = [badge(p, name, prediction.info.side(p)) for p, name in found]
        text = tag("span", prediction.text[sentence.start : sentence.end], dir="auto")
        items.append(
            tag("li", text, tag("span.facts", *badges or [tag("span.muted", "no aspect")]))
        )
    summary = tag("summary", f"Sentence by sentence ({len(items):,})")
    is_short = len(items) <= 8
    return tag("details", summary, tag("ol.sentences", *items), open="" if is_short else None)
