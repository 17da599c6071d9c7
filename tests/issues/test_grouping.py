"""Grouping and naming, on seeded vectors around known topics."""

import numpy as np
import pytest

from absa_demo.issues import grouping
from absa_demo.issues.grouping import assign, find_groups, group_for
from absa_demo.issues.naming import NO_REASON, Names, read_bank, unit

TOPICS = np.eye(8, 64, dtype=np.float32)


def names_at(vectors, **bank):
    """A bank whose names, one wording each, have these vectors."""
    lines = {head.replace("_", " "): [[name] for name in own] for head, own in bank.items()}
    return Names.from_bank(lines, lambda _: vectors)


NAMES = names_at(TOPICS[:6], **{f"Topic_{number}": [f"Topic {number}"] for number in range(6)})


def sentences(sizes, topics=TOPICS, seed=0):
    """Texts, their vectors, and the topic of each."""
    truth = np.repeat(np.arange(len(sizes)), sizes)
    noise = np.random.default_rng(seed).normal(0, 0.08, (len(truth), 64)).astype(np.float32)
    return [f"text {seed} {row}" for row in range(len(truth))], unit(topics[truth] + noise), truth


def test_each_topic_is_one_named_group_and_a_stray_sentence_is_in_none():
    texts, vectors, truth = sentences([200, 90, 40, 12, 1])
    groups = find_groups(texts, vectors, NAMES)
    assert [group.name for group in groups] == ["Topic 0", "Topic 1", "Topic 2", "Topic 3"]
    assert assign(groups, vectors).tolist() == np.where(truth < 4, truth, -1).tolist()


@pytest.mark.parametrize("count", [4, 12, 40, 120])
def test_sentences_that_all_say_the_same_are_one_group(count):
    texts, vectors, _ = sentences([count])
    [group] = find_groups(texts, vectors, NAMES)
    assert (group.name, group.parts) == ("Topic 0", ())


@pytest.mark.parametrize("count", [0, 1, 2])
def test_too_few_sentences_make_no_group(count):
    texts, vectors, _ = sentences([count])
    assert find_groups(texts, vectors, NAMES) == []
    assert assign([], vectors).tolist() == [-1] * count


def test_the_order_of_rows_changes_nothing_even_in_a_sample(monkeypatch):
    monkeypatch.setattr(grouping, "_MOST_GROUPED", 100)
    texts, vectors, _ = sentences([150, 80, 60])
    order = np.random.default_rng(1).permutation(len(texts))
    first = find_groups(texts, vectors, NAMES)
    second = find_groups([texts[row] for row in order], vectors[order], NAMES)
    assert len(first) == 3
    assert [(g.name, g.centre.tolist()) for g in first] == [
        (g.name, g.centre.tolist()) for g in second
    ]


def test_known_groups_stay_and_a_small_new_topic_joins_them():
    known = find_groups(*sentences([100, 60])[:2], NAMES)
    later = find_groups(*sentences([500, 470, 30], seed=1)[:2], NAMES, known)
    assert [group.name for group in later] == ["Topic 0", "Topic 1", "Topic 2"]
    assert all(old is new for old, new in zip(known, later, strict=False))


def test_a_large_issue_opens_into_its_parts():
    near = unit(TOPICS[0] * 1.6 + TOPICS[6:])
    texts, vectors, truth = sentences([40, 30, 150, 150, 150], np.vstack([near, TOPICS[1:4]]))
    whole = next(g for g in find_groups(texts, vectors, NAMES) if g.name == "Topic 0")
    assert assign(whole.parts, vectors[truth < 2]).tolist() == truth[truth < 2].tolist()


def test_a_group_takes_the_name_that_it_agrees_on_or_else_the_heading_or_else_a_quote():
    names = names_at(TOPICS[:2], High_prices=["Expensive tickets", "Expensive drinks"])
    texts = ["The fish smells.", "What a very long way to say the very same thing."]

    def title(topics, taken=()):
        return names.title(names.choose(names.votes(TOPICS[topics])), texts, TOPICS[topics], taken)

    assert title([0, 0]) == "Expensive tickets"
    assert title([0, 1]) == title([0, 0], ["Expensive tickets"]) == "High prices"
    assert title([5, 5]) == "“The fish smells”"


def test_bare_feelings_make_no_issue():
    names = names_at(TOPICS[:2], Leaks=["Leaks"], No_reason=["Awful"])
    assert [group.name for group in find_groups(*sentences([30, 60])[:2], names)] == ["Leaks"]


def test_a_query_reaches_its_own_topic_alone():
    _, vectors, truth = sentences([50, 34])
    group = group_for("query", unit(TOPICS[1] + 0.6 * TOPICS[7]), vectors)
    assert (assign([group], vectors) == 0).tolist() == (truth == 1).tolist()


@pytest.mark.parametrize("side", ["complaint", "praise"])
def test_the_bank_has_short_names_that_each_stand_once(side):
    bank = read_bank(side)
    wordings = [wording for lines in bank.values() for line in lines for wording in line]
    assert NO_REASON in bank
    assert all(bank.values())
    assert len(set(wordings)) == len(wordings)
    assert all(1 <= len(name.split()) <= 7 and "[" not in name for name in [*bank, *wordings])


@pytest.mark.parametrize(("size", "name"), [(10, "Long waits"), (60, "At the counter")])
def test_a_small_group_is_a_part_of_its_heading_and_a_large_one_stands_alone(
    size, name, monkeypatch
):
    monkeypatch.setattr(grouping, "_SAME_ISSUE", 0.85)  # so that the two waits start apart
    topics = np.vstack([unit(TOPICS[0] * 1.4 + TOPICS[6:]), TOPICS[1:3]])
    waits = ["At the counter", "On the phone"]
    names = names_at(topics, Long_waits=waits, Leaks=["Leaks"], Noise=["Noise"])
    groups = find_groups(*sentences([size + 2, size, 200, 200], topics)[:2], names)
    assert len(groups) == (3 if name == "Long waits" else 4)
    assert groups[2].name == name
    assert [part.name for part in groups[2].parts] == (waits if name == "Long waits" else [])


def test_a_small_issue_with_a_heading_of_its_own_is_not_lost_in_a_large_neighbour(monkeypatch):
    monkeypatch.setattr(grouping, "_SAME_ISSUE", 0.1)  # so that linkage joins the first two
    topics = np.vstack([unit(TOPICS[0] * 1.4 + TOPICS[6:]), TOPICS[1:3]])
    names = names_at(topics, Late=["Late"], Wrong=["Wrong"], Leaks=["Leaks"], Noise=["Noise"])
    texts, vectors, truth = sentences([100, 15, 200, 190], topics)
    groups = find_groups(texts, vectors, names)
    assert [group.name for group in groups] == ["Leaks", "Noise", "Late", "Wrong"]
    assert (assign(groups, vectors) == 3).tolist() == (truth == 1).tolist()
