"""Draws each paper's architecture, with its equations and the values for one text and aspect."""

from absa_demo.checkpoint.config import Config
from absa_demo.explain.attention import Trace, trace
from absa_demo.models.heads import SYSTEMS
from absa_demo.server.answers import specimen
from absa_demo.server.visitor import Visitor
from absa_demo.text.names import plain_names
from absa_demo.ui.analyze.review import current_text
from absa_demo.ui.models import wiring
from absa_demo.ui.models.wiring import Box, Drawing, Kind, Value, bypass, fitted, signal, wire
from absa_demo.ui.shared.choices import Choices
from absa_demo.ui.shared.page import Page
from absa_demo.ui.shared.palette import ACCENT, colour, labelled
from absa_demo.ui.shared.templates import render

_GAP = 34  # between rows of boxes
_WORDS, _POLARITIES = 3, 5


class Followed(Choices):
    """The aspect that each drawing follows. Empty means the likeliest."""

    capsules: str = ""
    joint: str = ""


def add_diagrams(page: Page) -> None:
    page.view("diagrams", _draw, _key)
    page.choices(Followed)


def _key(visitor: Visitor) -> object:
    models = visitor.models
    return models.selection_key, models.own, current_text(visitor), Followed.of(visitor)


def _draw(visitor: Visitor) -> str:
    followed, figures = Followed.of(visitor), []
    for head, field, draw in (
        ("as-capsules", "capsules", _as_capsules),
        ("joint", "joint", _joint),
    ):
        found = specimen(visitor, head, current_text(visitor))
        drawing = found and draw(trace(found.prediction, getattr(followed, field)), found.config)
        figures.append((head, field, SYSTEMS[head], found, drawing))
    return render("models/diagrams.html", followed=followed, figures=figures, runs=wiring.runs)


def _name(trace: Trace, aspect: int) -> str:
    aspects = trace.prediction.info.aspects
    return plain_names(aspects)[aspects[aspect]]


def _text(trace: Trace) -> Box:
    return Box(20, 0, 540, "plain", "The text", remark=f"“{fitted(trace.text, 74)}”")


def _words(trace: Trace, attention: str) -> list[Value]:
    return [Value(word, weight, ACCENT) for word, weight in trace.strongest(attention, _WORDS)]


def _probability(trace: Trace) -> list[Value]:
    return [Value(_name(trace, trace.aspect), trace.sentence.probabilities[trace.aspect], ACCENT)]


def _polarities(trace: Trace, aspect: int) -> list[Value]:
    info = trace.prediction.info
    shares = zip(info.polarities, trace.sentence.sentiment(aspect), strict=True)
    values = [
        Value(labelled(p, info.side(p)), share, colour(p, info.side(p))) for p, share in shares
    ]
    return sorted(values, key=lambda value: -value.share)[:_POLARITIES]


def _rnn(config: Config) -> str:
    return f"Bi{config.architecture.cell.upper()}"


def _as_capsules(trace: Trace, config: Config) -> Drawing:
    rnn, (detecting, judging) = _rnn(config), config.temperatures
    text = _text(trace)
    y = text.end + _GAP
    size = f"X: a vector of {config.vector_width} for each word"
    encoder = Box(20, y, 330, "common", "Encoder", [f"H_{{1}} = {rnn}(X)"], remark=size)
    aspect = fitted(_name(trace, trace.aspect), 24)
    capsule = Box(376, y, 184, "own", "Capsule embedding", ["e"], remark=aspect)
    reread = [f"H_{{2}} = {rnn}([H_{{1}}; e])"]
    shared_rnn = Box(
        130, encoder.end + _GAP, 320, "common", "Shared RNN, run for each aspect", reread
    )

    def attention(x: float, title: str, mark: str, name: str) -> Box:
        equations = ["Z = tanh(W H_{2} + U e)", f"α_{{{mark}}} = softmax(w · Z)"]
        return Box(x, shared_rnn.end + _GAP + 8, 172, "own", title, equations, _words(trace, name))

    topic = attention(20, "Aspect attention", "a", "aspect")
    both = attention(204, "Shared attention", "s", "shared")
    opinion = attention(388, "Sentiment attention", "o", "sentiment")

    def pooled(x: float, title: str, m: str) -> Box:
        equation = f"r_{{{m}}} = [α_{{{m}}}H_{{2}}; α_{{{m}}}H_{{1}}; α_{{s}}H_{{2}}]"
        return Box(x, topic.end + _GAP + 8, 258, "plain", title, [equation])

    of_topic, of_opinion = pooled(20, "What is talked about", "a"), pooled(302, "What is said", "o")
    y = of_topic.end + _GAP
    sigmoid = [f"p = σ((w · r_{{a}} + b) / {detecting:.2f})"]
    softmax = [f"P = softmax((W r_{{o}} + b) / {judging:.2f})"]
    detect = Box(20, y, 258, "own", "Does it come up?", sigmoid, _probability(trace))
    judge = Box(302, y, 258, "own", "How does it feel?", softmax, _polarities(trace, trace.aspect))
    wires = [
        wire(text.bottom(165 / 540), encoder.top()),
        wire(encoder.bottom(), shared_rnn.top(0.3)),
        wire(capsule.bottom(0.3), shared_rnn.top(0.8)),
        *(signal("e", box.top(0.15 if box is topic else 0.85)) for box in (topic, both, opinion)),
        *(
            wire(shared_rnn.bottom(at), to.top())
            for at, to in ((0.2, topic), (0.5, both), (0.8, opinion))
        ),
        wire(topic.bottom(), of_topic.top(0.4)),
        wire(both.bottom(0.35), of_topic.top(0.8)),
        wire(both.bottom(0.65), of_opinion.top(0.2)),
        wire(opinion.bottom(), of_opinion.top(0.6)),
        signal("H_{1}, H_{2}", of_topic.top(0.12)),
        signal("H_{1}, H_{2}", of_opinion.top(0.88)),
        wire(of_topic.bottom(), detect.top()),
        wire(of_opinion.bottom(), judge.top()),
    ]
    boxes = [text, encoder, capsule, shared_rnn, topic, both, opinion, of_topic, of_opinion]
    return Drawing([*boxes, detect, judge], wires)


def _joint(trace: Trace, config: Config) -> Drawing:
    (detecting, judging), others = config.temperatures, trace.other_aspects()
    text = _text(trace)
    y = text.end + _GAP
    size = f"a vector of {config.vector_width} for each word"
    vectors = Box(20, y, 250, "common", "Word vectors", ["X"], remark=size)
    read = [f"H = {_rnn(config)}(X)"]
    states = Box(310, y, 250, "common", "States", read, remark="each word in its context")

    def attention(x: float, of: str, name: str) -> Box:
        equations = [f"α = softmax(u · tanh(W {of} + b))", f"v_{{{of}}} = α {of}"]
        top = vectors.end + _GAP
        return Box(
            x, top, 250, "own", f"Aspect attention over {of}", equations, _words(trace, name)
        )

    on_vectors, on_states = attention(20, "X", "aspect"), attention(310, "H", "aspect_states")
    y = on_vectors.end + _GAP

    def feeling(x: float, of: str, name: str) -> Box:
        equations = [f"β = softmax({of} · v_{{{of}}})", f"s_{{{of}}} = β {of}"]
        return Box(x, y, 160, "plain", "Sentiment attention", equations, _words(trace, name))

    in_vectors, in_states = feeling(20, "X", "sentiment_vectors"), feeling(400, "H", "sentiment")
    layers = ["z = relu(W [v_{X}; v_{H}] + b)", f"p = σ((w · z + c) / {detecting:.2f})"]
    detect = Box(190, y, 196, "own", "Does it come up?", layers, _probability(trace))
    title = f"The other aspects ({len(others)})"
    rest = Box(200, detect.end + 20, 180, "plain", title, ["their s_{X}, s_{H}"])
    layers = ["z = relu(W [s_{X}; s_{H}] + b)", f"P = softmax((U z + c) / {judging:.2f})"]
    remark = "The same weights for every aspect, so rare ones learn from common ones."
    shared = Box(
        20, rest.end + _GAP, 540, "shared", "Shared sentiment layer", layers, remark=remark
    )

    def verdict(x: float, aspect: int) -> Box:
        title = fitted(_name(trace, aspect), 21)
        kind: Kind = "chosen" if aspect == trace.aspect else "plain"
        return Box(x, shared.end + _GAP, 172, kind, title, values=_polarities(trace, aspect))

    verdicts = list(map(verdict, (204, 20, 388), [trace.aspect, *others]))
    wires = [
        wire(text.bottom(125 / 540), vectors.top()),
        wiring.across(vectors, states),
        wire(vectors.bottom(), on_vectors.top()),
        wire(states.bottom(), on_states.top()),
        bypass(vectors.bottom(0.1), 6, in_vectors.top(0.15), "X"),
        bypass(states.bottom(0.9), 574, in_states.top(0.85), "H"),
        wire(on_vectors.bottom(0.4), in_vectors.top(100 / 160)),
        wire(on_states.bottom(0.6), in_states.top(60 / 160)),
        wire(on_vectors.bottom(0.85), detect.top(0.25)),
        wire(on_states.bottom(0.15), detect.top(0.75)),
        wire(in_vectors.bottom(), shared.top(80 / 540)),
        wire(in_states.bottom(), shared.top(460 / 540)),
        *(
            wire(rest.bottom(at), (rest.bottom(at)[0], shared.y), faint=True)
            for at in (0.25, 0.5, 0.75)
            if others
        ),
        *(
            wire((box.top()[0], shared.end), box.top(), faint=box.kind == "plain")
            for box in verdicts
        ),
    ]
    boxes = [text, vectors, states, on_vectors, on_states, in_vectors, in_states, detect, shared]
    return Drawing([*boxes, *[rest] * bool(others), *verdicts], wires)
