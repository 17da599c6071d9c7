"""Prepares the models' answers to one text for answer.html and evidence.html."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from absa_demo.aspects.named import ready_lists
from absa_demo.checkpoint.locate import model_title
from absa_demo.corpus.corrections import Correction, overrule
from absa_demo.explain.attention import Heatmap, heatmap, highlights, parts
from absa_demo.explain.verdicts import Removal, disagreements, evidence, ranked, remove_word
from absa_demo.inference.prediction import AspectResult, Prediction
from absa_demo.schema import MAIN_ATTENTIONS, Span
from absa_demo.server.answers import Answer, at_threshold
from absa_demo.server.visitor import Visitor
from absa_demo.text.language import language_name
from absa_demo.text.names import aspects_under, by_entity, entity_name, plain_names
from absa_demo.ui.analyze.review import Review
from absa_demo.ui.shared.palette import ATTENTION_NAMES, Piece, word_style
from absa_demo.ui.shared.templates import render

_ROUGH = 0.5  # a model whose joint accuracy is lower is called rough


@dataclass(frozen=True)
class Shown:
    """One model's answer, as the visitor has chosen to see it."""

    answer: Answer
    prediction: Prediction  # at the chosen threshold. Charts show this, as the model gave it.
    order: Prediction  # the first model's, whose order of aspects both follow
    review: Review
    corrections: Sequence[Correction]
    can_correct: bool

    @property
    def title(self) -> str:
        return model_title(self.answer.model)

    @cached_property
    def names(self) -> dict[str, str]:
        return plain_names(self.prediction.info.aspects)

    @cached_property
    def polarities(self) -> list[str]:
        """The model's polarities, with praise first. Empty if it does not judge polarity."""
        info = self.prediction.info
        return sorted(info.polarities, key=info.side, reverse=True) if info.judges else []

    @cached_property
    def _overruled(self) -> tuple[Prediction, set[str]]:
        return overrule(self.prediction, self.corrections)

    @property
    def corrected(self) -> Prediction:
        """The prediction with the visitor's corrections, which the verdicts show."""
        return self._overruled[0]

    @property
    def checked(self) -> set[str]:
        """The aspects that the visitor has corrected."""
        return self._overruled[1]

    @property
    def rough_accuracy(self) -> float | None:
        """The model's joint accuracy, if it is so low that the page should warn of it."""
        scores = next(iter(self.answer.analyzer.config.provenance.scores.values()), {})
        accuracy = scores.get("joint_accuracy")
        return accuracy if accuracy is not None and accuracy < _ROUGH else None

    def advice(self) -> tuple[str, list[str]]:
        """Return why the text does not suit the model, if it does not, and the other notes."""
        notes = list(self.prediction.notes)
        # The first note says the same for the command, with its options.
        if language := self.prediction.other_language:
            name = language_name(language)
            return f"This looks like {name}, which this model was not trained on.", notes[1:]
        misfit = self.answer.analyzer.check_domain([self.prediction.text])
        return (misfit.finding, [n for n in notes if n != misfit.note]) if misfit else ("", notes)

    def sentences_behind(self, result: AspectResult) -> list[str]:
        """Return the sentences behind a verdict or, if there is none, the likeliest one."""
        prediction = self.corrected
        at = prediction.info.aspects.index(result.aspect)
        likeliest = sorted(prediction.sentences, key=lambda each: -each.probabilities[at])
        behind = [each for each in likeliest if at in prediction.detected_in(each)] or likeliest[:1]
        return [prediction.text[each.start : each.end] for each in behind]

    def lit_words(self) -> Iterator[tuple[Piece, int, str]]:
        """Yield the text's pieces, each with its word's start and any aspect that it leads."""
        prediction, review, position = self.corrected, self.review, 0
        attentions = [review.attention] if review.attention else MAIN_ATTENTIONS
        for word in highlights(prediction, review.aspect or None, attentions):
            title = "\n".join(
                f"{self.names[aspect]}, {ATTENTION_NAMES[attention].lower()}: {weight:.2f}"
                for aspect, attention, weight in word.weights
                if weight >= 0.005
            )
            before = prediction.text[position : word.start]
            text = prediction.text[word.start : word.end]
            lit = word_style(word.strength, word.polarity, prediction.info.side(word.polarity))
            leads = self.names[word.leads] if word.leads and not review.aspect else ""
            yield Piece(before, text, *lit, title or "0.00"), word.start, leads
            position = word.end
        yield Piece(prediction.text[position:]), position, ""

    @cached_property
    def removal(self) -> Removal | None:
        if self.review.removed is None:
            return None
        return remove_word(self.answer.analyzer, self.prediction, self.review.removed)

    def aspect_groups(self) -> dict[str, list[AspectResult]]:
        """Return every aspect, the likeliest first: under its entity's name, or all under ""."""
        results = {result.aspect: result for result in ranked(self.prediction, self.order)}
        groups = {entity_name(e): members for e, members in by_entity(list(results)).items()}
        groups = groups or {"": list(results)}
        return {name: [results[aspect] for aspect in members] for name, members in groups.items()}

    def heatmap(self, part: Span) -> Heatmap:
        chosen = aspects_under(self.review.aspect, self.prediction.info.aspects)
        return heatmap(self.prediction, part, first=chosen)


def draw_answers(
    found: list[Answer], review: Review, visitor: Visitor | None = None, failure: str = ""
) -> str:
    """Draw one or two models' answers. `failure` says why a second model has none."""
    predictions = [each.prediction for each in found]
    is_moved = review.threshold is not None and review.threshold_model == found[0].model
    if review.threshold and is_moved:
        predictions = at_threshold(predictions, review.threshold)
    infos, spans = [each.info for each in predictions], parts(predictions[0])
    attentions = {ATTENTION_NAMES[name]: name for info in infos for name in info.attentions}
    has_aspect = any(aspects_under(review.aspect, info.aspects) for info in infos)
    applying = {  # a choice that was made for another model or text is dropped
        "aspect": review.aspect if has_aspect else "",
        "attention": review.attention if review.attention in attentions.values() else "",
        "offset": review.offset if review.offset < len(spans) else 0,
    }
    review = review.model_copy(update=applying)
    corrections = visitor.checking.checks if visitor else ()
    models = [
        Shown(each, own, predictions[0], review, corrections, _can_correct(visitor, each))
        for each, own in zip(found, predictions, strict=True)
    ]
    return render(
        "analyze/answer.html",
        models=models,
        review=review,
        failure=failure,
        is_moved=is_moved,
        is_auto=not visitor or visitor.models.is_auto,
        can_name=not visitor or visitor.models.store.any_aspect,
        attentions=attentions,
        attention_names=ATTENTION_NAMES,
        spans=spans,
        ready_lists=ready_lists(),
        ranked=ranked,
        evidence=evidence,
        disagreements=disagreements,
    )


def _can_correct(visitor: Visitor | None, answer: Answer) -> bool:
    """Offer "wrong?" only for a selected model, since corrections teach no other."""
    if visitor is None or answer.picked is None:
        return True
    models = visitor.models
    is_selected = answer.model in models.selected
    return is_selected and models.prepared(answer.model).aspects == answer.analyzer.aspects
