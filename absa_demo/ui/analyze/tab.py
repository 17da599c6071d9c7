"""Analyze: one review, and one or two models' answers to it."""

from absa_demo.analysis.auto import AUTO, reader_for
from absa_demo.checkpoint.locate import DEFAULT_MODEL
from absa_demo.server.answers import answer, answers, served_pick
from absa_demo.server.visitor import Visitor
from absa_demo.ui.analyze.answer import draw_answers
from absa_demo.ui.analyze.review import Review, automatic_examples, current_text, examples
from absa_demo.ui.shared.aspect_editor import add_aspect_editor
from absa_demo.ui.shared.page import Page
from absa_demo.ui.shared.templates import render


def add_analyze_tab(page: Page) -> None:
    # The page itself holds the first answer, so that it is there when the page appears.
    store = page.services.store
    offered = automatic_examples(store)
    text = offered[0][1]
    box = render("analyze/review.html", review=Review(), text=text, examples=offered)
    picked = served_pick(store, [], store.get) if store.default == DEFAULT_MODEL else None
    found = answer(store.default, store.served[store.default], text, picked)
    first = draw_answers([found], Review())

    page.view("review", _draw_box, _box_key, opening=box)
    add_aspect_editor(page, "analyze", lambda visitor: not visitor.models.is_auto)
    page.view("answer", _draw_answer, _answer_key, opening=first)
    page.choices(Review)
    page.actions(name_own_aspects, pick_for_me)


def _models_key(visitor: Visitor) -> object:
    return visitor.models.chosen, visitor.models.selection_key


def _box_key(visitor: Visitor) -> object:
    review = Review.of(visitor)
    return review.text, review.example, _models_key(visitor)


def _draw_box(visitor: Visitor) -> str:
    text, offered = current_text(visitor), examples(visitor)
    return render("analyze/review.html", review=Review.of(visitor), text=text, examples=offered)


def _answer_key(visitor: Visitor) -> object:
    steps = [step.id for step in visitor.edits.aspect_steps]
    return Review.of(visitor), _models_key(visitor), steps


def _draw_answer(visitor: Visitor) -> str:
    review = Review.of(visitor)
    found, failure = answers(visitor, current_text(visitor), review.ready_list)
    return draw_answers(found, review, visitor, failure)


def name_own_aspects(visitor: Visitor, ready_list: str) -> None:
    """Select the model that takes any aspects, with a ready list to edit."""
    models, text = visitor.models, current_text(visitor)
    models.select([models.store.served_name(reader_for([text])), *models.chosen[1:]])
    if not visitor.state.aspects:  # a list of the visitor's own is never replaced unasked
        visitor.aspects.set(ready_list)
    Review.change(visitor, text=text)


def pick_for_me(visitor: Visitor) -> None:
    Review.change(visitor, text=current_text(visitor), ready_list="")
    visitor.models.select([AUTO, *visitor.models.chosen[1:]])
