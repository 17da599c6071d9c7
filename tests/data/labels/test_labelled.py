from collections import Counter

import pytest

from absa_demo import Example, InputError, read_examples
from absa_demo.data.files.source import read_source
from absa_demo.data.files.tables import read_table
from absa_demo.data.labels.codes import UnconfirmedCodesError
from absa_demo.data.labels.layouts.datasets import read_semeval
from absa_demo.data.labels.reading import open_labels
from absa_demo.data.sample import sample_labels
from tests.support.examples import as_xml, parking, zipped

WIDE = "text,food,service\nGood pie.,1,0\nSlow staff.,0,-1\nWe came.,0,0\nBad pie.,-1,1\n"


def opinions(body, review_level=""):
    inside = f"<sentences>{body}</sentences>{review_level}"
    return f'<Reviews><Review rid="r">{inside}</Review></Reviews>'


@pytest.mark.parametrize(
    ("part", "counts"), [("train", (2179, 839, 500)), ("test", (657, 222, 94))]
)
def test_table_1_of_the_first_paper(data, part, counts):
    path = data / f"restaurants-2014/{part}.xml"
    records = read_semeval(read_source(path))
    listed = Counter(polarity for record in records for _, polarity in record.labels)
    assert (listed["positive"], listed["negative"], listed["neutral"]) == counts
    # The paper counts twice the two training labels that their sentences repeat.
    used = sum(len(example.labels) for example in read_examples(path))
    assert used == sum(counts) - (2 if part == "train" else 0)


@pytest.mark.parametrize(
    ("folder", "level", "texts"),
    [
        ("restaurants-2014", "sentence", 767),
        ("restaurants-2016-reviews", "review", 90),
        ("laptops-2016-reviews", "review", 80),
        ("cameras-2016-zh", "sentence", 2256),
    ],
)
def test_the_official_test_sets(data, folder, level, texts):
    examples = read_examples(data / folder / "test.xml")
    assert (len(examples), {example.level for example in examples}) == (texts, {level})


def test_the_2015_format(data):
    examples = read_examples(data / "restaurants-2015/test.xml")
    assert Counter(a for e in examples for a in e.labels).most_common(1)[0][0] == "FOOD#QUALITY"


def test_conflict_is_dropped_and_accounted_for(write):
    labels = {"food": "positive", "price": "conflict", "service": "negative"}
    labelled = open_labels(write("a.xml", as_xml([Example("1", "Text.", labels)]))).training
    assert "3 read, 2 used, 1 dropped" in labelled.account()[0]
    assert "conflict" in labelled.account()[1]
    assert labelled.examples[0].unjudged == {"price"}


def test_null_targets_and_odd_offsets_keep_their_categories(write):
    xml = opinions(
        '<sentence id="1"><text>Great pie.</text><Opinions>'
        '<Opinion target="NULL" category="A#B" polarity="positive" from="0" to="0"/>'
        '<Opinion target="ie" category="C#D" polarity="negative" from="7" to="99"/>'
        '</Opinions></sentence><sentence id="2"><text>We came.</text></sentence>'
    )
    found = [example.labels for example in read_examples(write("test.xml.gold", xml))]
    assert found == [{"A#B": "positive", "C#D": "negative"}, {}]


def test_a_review_keeps_conflict_as_a_class(write):
    sentences = (
        "<sentence><text>Good.</text><Opinions/></sentence><sentence><text>Bad.</text></sentence>"
    )
    label = '<Opinions><Opinion category="A#B" polarity="conflict"/></Opinions>'
    found = read_examples(write("a.xml", opinions(sentences, label)))
    assert found == [Example("r", "Good. Bad.", {"A#B": "conflict"}, "review")]


@pytest.mark.parametrize(
    ("declared", "encoding"), [("UTF-8", "utf-8"), ("UTF-8", "utf-8-sig"), ("GBK", "gbk")]
)
def test_chinese_in_any_encoding(write, declared, encoding):
    xml = as_xml([Example("1", "屏幕很亮", {"display": "positive"})])
    path = write("a.xml", f'<?xml version="1.0" encoding="{declared}"?>{xml}'.encode(encoding))
    assert read_examples(path)[0].text == "屏幕很亮"


@pytest.mark.parametrize("entity", ['<!ENTITY a "aaaa">', '<!ENTITY a SYSTEM "secret.txt">'])
def test_entities_are_refused(write, entity):
    xml = f"<!DOCTYPE s [{entity}]><sentences><sentence><text>&a;</text></sentence></sentences>"
    with pytest.raises(InputError, match="entities"):
        read_examples(write("a.xml", xml))


def test_a_zip_as_the_organisers_publish_it(write):
    files = {"a/one.xml": as_xml(parking()[:3]), "a/two.XML": as_xml(parking()[3:5])}
    extras = {"__MACOSX/._one.xml": "junk", "README.txt": "About this set"}
    assert len(read_examples(write("set.zip", zipped(files | extras)))) == 5


@pytest.mark.parametrize(
    ("name", "cause", "has_text"),
    [
        ("laptops-2014-terms-only.xml", "labels terms, not categories", True),
        ("terms-only.csv", "labels terms, not categories", True),
        ("labels-without-text.xml", "every text is empty", False),
        ("unlabelled-phase-a.zip", "no labels", True),
        ("no-polarities.xml.B", "polarities are empty", True),
    ],
)
def test_an_odd_file_gets_its_cause_and_can_still_be_analyzed(data, name, cause, has_text):
    with pytest.raises(InputError, match=cause):
        read_examples(data / "odd-files" / name)
    assert not has_text or len(read_table(data / "odd-files" / name).frame) > 0


def test_a_long_table(write):
    rows = "Sentence;Category;Sentiment\nGood pie, slow staff.;food;POS\n;;\n"
    rows += "Good pie, slow staff.;service;Negative\nWe came.;;\n"
    found = [example.labels for example in read_examples(write("long.csv", rows))]
    assert found == [{"food": "positive", "service": "negative"}, {}]


def test_a_wide_table_waits_for_its_codes(write):
    with pytest.raises(UnconfirmedCodesError, match="0=absent"):
        read_examples(write("wide.csv", WIDE))
    codes = {"1": "positive", "-1": "negative", "0": "absent"}
    found = [example.labels for example in read_examples(write("wide.csv", WIDE), codes=codes)]
    assert found[:3] == [{"food": "positive"}, {"service": "negative"}, {}]


@pytest.mark.parametrize(("name", "absent", "aspects"), [("asap", "-2", 18), ("hoasa", "neut", 10)])
def test_real_wide_tables(data, name, absent, aspects):
    path = data / f"labelled-tables/wide-{name}.csv"
    with pytest.raises(UnconfirmedCodesError) as asked:
        read_examples(path)
    assert asked.value.suggested[absent] == "absent"
    examples = read_examples(path, codes=asked.value.suggested)
    assert len({aspect for example in examples for aspect in example.labels}) == aspects


def test_a_real_long_table(data):
    examples = read_examples(data / "labelled-tables/long-with-tabs.csv")
    assert {"positive", "negative"} <= {p for example in examples for p in example.labels.values()}
    assert any(len(example.labels) > 1 for example in examples)


def test_the_sample_serves_for_training():
    examples = open_labels(sample_labels()).training.examples
    assert len(examples) > 500
    assert len({aspect for example in examples for aspect in example.labels}) == 5
