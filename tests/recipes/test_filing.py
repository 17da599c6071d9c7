"""The lesson that files a sentence under the product's names."""

from typing import get_args

import numpy as np
import pytest
import torch

from absa_demo.issues.naming import Names, Side, read_bank, unit
from recipes.any_aspect import bank, filing
from recipes.any_aspect.sentences import Says

BANK = {
    "Long waits": [["Long queues", "Long lines"], ["Slow service"]],
    "No reason": [["Awful"]],
}
VECTORS = np.eye(4, 8, dtype=np.float32)
NAMES = Names.from_bank(BANK, lambda _: VECTORS)
SOME_VECTOR = torch.ones(8)


@pytest.fixture
def tree(monkeypatch):
    places = {"Queue at the till": ["Long queues"], "Waiting": ["[Long waits]"], "Odd": []}
    monkeypatch.setattr(Names, "of", lambda *_: NAMES)
    monkeypatch.setattr(filing, "read_places", lambda _: places)
    return filing.Tree(None, "complaint")


def labelled(kind, name=""):
    return Says(*bank.KINDS[kind], harm="", name=name, vector=SOME_VECTOR)


@pytest.mark.parametrize(
    ("says", "names", "siblings"),
    [
        (labelled("C", "Queue at the till"), [0], [0, 1]),
        (labelled("M", "Slow service"), [1], [0, 1]),
        (labelled("C", "Waiting"), [0, 1], [0, 1]),
        (labelled("V"), [2], [2]),
        (labelled("C", "Odd"), [3], [3]),
        (labelled("N"), [3], [3]),
    ],
)
def test_a_label_gives_its_names_or_that_none_fits(tree, says, names, siblings):
    assert [row.nonzero()[:, 0].tolist() for row in tree.answers(says)] == [names, siblings]


def test_praise_weak_labels_and_hidden_terms_teach_no_complaint_name(tree):
    hidden = Says(1, 0, 1, "", "Waiting", vector=None)
    says = [labelled("P", "Quick service"), labelled("G"), Says(0.95), Says(), hidden]
    assert tree.loss(torch.ones(len(says), 8), says) == 0


def test_the_loss_is_that_of_the_products_own_votes(tree, monkeypatch):
    monkeypatch.setattr(filing, "_WEIGHT", 1)
    monkeypatch.setattr(filing, "_TEMPERATURE", 0.04)
    vectors = unit(np.random.default_rng(0).uniform(size=(2, 8)).astype(np.float32))
    named, neither = NAMES.votes(vectors)
    chances = [named[0], named[:2].sum(), 1 - neither.sum(), 1 - neither.sum()]
    loss = tree.loss(torch.from_numpy(vectors), [labelled("C", "Long queues"), labelled("N")])
    assert loss.item() == pytest.approx(-np.log(chances).mean(), rel=1e-3)


@pytest.mark.parametrize("side", get_args(Side))
def test_every_labelled_name_is_filed_in_a_place_that_exists(side):
    tree, places = read_bank(side), filing.read_places(side)
    known = {f"[{heading}]" for heading in tree} | {
        line[0] for own in tree.values() for line in own
    }
    assert {place for own in places.values() for place in own} <= known
    kinds = "CM" if side == "complaint" else "P"
    domains = (*bank.labelled_domains(), *bank.written_domains())
    used = {e.name for domain in domains for e in domain.entries if e.name and e.kind in kinds}
    assert {name.lower() for name in used - places.keys()} <= set(map(str.lower, known))
