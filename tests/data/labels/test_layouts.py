"""Every layout of one small, model-written and model-labelled set gives the same labels."""

import json

import pytest
from pydantic import TypeAdapter

from absa_demo import InputError, LabelChoices, read_examples
from absa_demo.data.labels.codes import UnconfirmedCodesError, split_pair
from absa_demo.data.labels.guesses import describe
from absa_demo.data.labels.reading import open_labels
from tests.support.examples import zipped

A, B = "The mattress sagged but the porter smiled.", "A spotless duvet."
LABELS = [{"room": "negative", "staff": "positive"}, {"room": "positive"}]


def lines(*rows):
    return "".join(f"{row if isinstance(row, str) else json.dumps(row)}\n" for row in rows)


def tasks(first, second):
    """Label Studio's full export. A model's predictions are not labels."""
    guessed = [{"result": [span("pool-positive")]}]
    return json.dumps(
        [
            {
                "id": 1,
                "data": {"text": text},
                "annotations": [{"result": result}],
                "predictions": guessed,
            }
            for text, result in ((A, first), (B, second))
        ]
    )


def span(name, start=0, key="labels"):
    return {"from_name": key, "value": {"start": start, "end": start + 3, key: [name]}}


def choice(question, answer):
    return {"from_name": question, "value": {"choices": [answer]}}


FILES = {
    "long with a category.csv": (
        "long",
        lines(
            "text,category,aspect,polarity",
            f"{A},Inn,room,neg",
            f"{A},Inn,staff,pos",
            f"{B},Motel,room,pos",
        ),
    ),
    "long with an overall.csv": (
        "long",
        lines(
            "text,sentiment,topic,topic_sentiment",
            f"{A},neutral,room,neg",
            f"{A},neutral,staff,pos",
            f"{B},positive,room,pos",
        ),
    ),
    "long in other words.csv": (
        "long",
        lines("text,about,verdict", f"{A},room,neg", f"{A},staff,pos", f"{B},room,pos"),
    ),
    "long with none.csv": (
        "long",
        lines(
            "text,aspect,label",
            f"{A},room,neg",
            f"{A},staff,pos",
            f"{B},room,pos",
            f"{B},staff,none",
        ),
    ),
    "two lists.jsonl": (
        "long",
        lines(
            *(
                {"text": t, "categories": [*x], "polarities": [*x.values()]}
                for t, x in zip((A, B), LABELS, strict=True)
            )
        ),
    ),
    "wide with extras.csv": (
        "wide",
        lines(
            "text,room,staff,category,sentiment,guests",
            f"{A},neg,pos,Inn,neutral,1",
            f"{B},pos,,Motel,positive,2",
        ),
    ),
    "wide nested.jsonl": (
        "wide",
        lines(*({"text": t, "labels": x} for t, x in zip((A, B), LABELS, strict=True))),
    ),
    "one-hot.csv": (
        "one-hot",
        lines("text,room_negative,room_positive,staff_positive", f"{A},1,0,1", f"{B},,1e+00,0.0"),
    ),
    "quads.txt": (
        "tuples",
        lines(
            f"{A}####[['mattress', 'room', 'negative', 'sagged'], "
            "['porter', 'staff', 'positive', 'smiled']]",
            f"{B}####[['NULL', 'room', 'positive', 'spotless']]",
        ),
    ),
    "other order.txt": (
        "tuples",
        lines(
            f"{A}####[('room', 'mattress', 'NEG'), ('staff', 'porter', 'POS')]",
            f"{B}####[('room', 'duvet', 'POS')]",
        ),
    ),
    "acos.tsv": ("acos", lines(f"{A}\t1,2 room 0 2,3\t5,6 staff 2 -1,-1", f"{B}\t2,3 room 2 1,2")),
    "classes.jsonl": (
        "doccano",
        lines(
            {"text": A, "label": ["room#negative", "staff#positive"]},
            {"text": B, "label": ["room#positive"]},
        ),
    ),
    "spans.jsonl": (
        "doccano",
        lines(
            {"text": A, "label": [[4, 12, "room-NEG"], [28, 34, "staff-POS"]]},
            {"text": B, "label": [[11, 16, "room-POS"]]},
        ),
    ),
    "classes.csv": (
        "doccano",
        lines("id,text,label", f"1,{A},room-negative#staff-positive", f"2,{B},room-positive"),
    ),
    "objects.jsonl": (
        "doccano",
        lines(
            *(
                {"text": t, "opinions": [{"category": a, "polarity": p} for a, p in x.items()]}
                for t, x in zip((A, B), LABELS, strict=True)
            )
        ),
    ),
    "spans.json": (
        "label-studio",
        tasks([span("room-negative"), span("staff-positive", 9)], [span("room-positive")]),
    ),
    "per region.json": (
        "label-studio",
        tasks(
            [
                span("room"),
                span("staff", 9),
                span("Negative", 0, "choices"),
                span("Positive", 9, "choices"),
            ],
            [span("room"), span("Positive", 0, "choices")],
        ),
    ),
    "questions.json": (
        "label-studio",
        tasks(
            [
                choice("room", "Negative"),
                choice("staff", "Positive"),
                choice("sentiment", "Neutral"),
            ],
            [choice("room", "Positive")],
        ),
    ),
    "short.json": (
        "label-studio",
        json.dumps(
            [
                {
                    "text": A,
                    "label": [span("room-negative")["value"], span("staff-positive")["value"]],
                },
                {"text": B, "label": [span("room-positive")["value"]]},
            ]
        ),
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_each_layout_is_recognised_and_read(write, name):
    layout, content = FILES[name]
    labels = open_labels(write(name, content)).require()
    assert labels.files[0].layout == layout
    assert [(e.text, e.labels) for e in labels.training.examples] == [
        (A, LABELS[0]),
        (B, LABELS[1]),
    ]
    assert (
        read_examples(write(name, content), choices=LabelChoices(layout=layout))
        == labels.training.examples
    )


@pytest.mark.parametrize(
    ("label", "parts"),
    [
        ("FOOD#QUALITY#positive", ("FOOD#QUALITY", "positive")),
        ("check-in_very_negative", ("check-in", "very_negative")),
        ("Negative: wait time", ("wait time", "Negative")),
        ("bed (neutral)", ("bed", "neutral")),
        ("bed:-1", ("bed", "-1")),
        ("very positive", ("", "very positive")),
        ("bed", ("bed", "")),
    ],
)
def test_a_label_is_split_into_its_aspect_and_polarity(label, parts):
    assert split_pair(label) == parts


def test_a_wide_table_keeps_rare_and_oddly_named_aspects(write):
    rows = lines(
        "text,long_term_rates,language,pool",
        "Cheap by the month.,pos,,",
        "No English.,,neg,",
        "It has a pool.,,,neutral",
    )
    found = [example.labels for example in read_examples(write("wide.csv", rows))]
    assert found == [{"long_term_rates": "positive"}, {"language": "negative"}, {"pool": "neutral"}]


def test_neutral_in_most_cells_must_be_confirmed(write):
    rows = lines("text,room,staff", f"{A},neutral,neutral", f"{B},positive,neutral")
    with pytest.raises(UnconfirmedCodesError, match="neutral=absent"):
        read_examples(write("wide.csv", rows))


def test_a_task_that_nobody_annotated_is_left_out_and_counted(write):
    export = json.loads(FILES["spans.json"][1])
    export[1]["annotations"][0]["was_cancelled"] = True
    labelled = open_labels(write("a.json", json.dumps(export))).training
    assert len(labelled.examples) == 1
    assert "Texts dropped, not annotated: 1." in labelled.account()


def test_a_column_of_terms_gives_way_to_the_categories(write):
    rows = [f"The dish{n} was fine.,dish{n},food,positive" for n in range(30)]
    examples = read_examples(write("a.csv", lines("text,aspect,category,polarity", *rows)))
    assert {aspect for example in examples for aspect in example.labels} == {"food"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", lines("text,span,label", f"{B},duvet,positive")),
        (
            "a.csv",
            lines("text,aspect,polarity", *(f"Good dish{n}.,dish{n},pos" for n in range(30))),
        ),
        ("a.xml.seg", lines("A spotless $T$ .", "duvet", "1")),
        ("a.txt", lines(f"{B}####[([2], [1], 'POS')]")),
        ("a.txt", lines(f"{B}####[['duvet', 'spotless', 'positive']]")),
        ("a.txt", lines(f"{B}####A=O spotless=O duvet=T-POS .=O")),
        ("a.jsonl", lines({"text": B, "label": [[11, 16, "POSITIVE"]]})),
        ("a.json", tasks([span("Negative")], [span("Positive")])),
    ],
)
def test_terms_without_categories_are_named_as_such(write, name, content):
    with pytest.raises(InputError, match="labels terms, not categories"):
        read_examples(write(name, content))


@pytest.mark.parametrize(
    "content",
    [
        lines("text,stars,useful,funny,cool", f"{A},2,0,1,1", f"{B},5,1,0,2"),
        lines("text,date,photos,replies", f"{A},2024-03-25,0,1", f"{B},2024-03-26,1,0"),
        lines("text,title,mood", f"{A},Bed bad,negative", f"{B},Very good,positive"),
    ],
)
def test_an_export_is_refused_with_its_columns_and_the_way_on(write, content):
    with pytest.raises(InputError) as refusal:
        read_examples(write("export.csv", content))
    found = content.partition("\n")[0].replace(",", ", ")
    for part in ("This file has no labels", "suggest --file", found, "names the aspect"):
        assert part in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", FILES["quads.txt"][1] + f"{B}####[['room', \n", "Line 3 of"),
        ("a.tsv", "My report\n" + FILES["acos.tsv"][1], "Line 1 of"),
        ("a.csv", FILES["one-hot.csv"][1] + "Fine.,#REF!,0,0\n", "Row 3 of a.csv has '#REF!'"),
        (
            "a.csv",
            FILES["wide with extras.csv"][1] + "Fine.,ask Kim about this one later,,,,\n",
            "ask kim",
        ),
        ("a.tsv", FILES["acos.tsv"][1] + f"{B}\troom\n", "Line 3 of"),
        ("a.csv", lines("text,label", *[f"{B},\"['room#pos']\""] * 3, f"{A},['room"), "Row 4 of"),
    ],
)
def test_a_broken_line_is_named(write, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_examples(write(name, content))


def test_the_guess_is_shown_and_can_be_overruled(write):
    path = write("a.csv", FILES["long with a category.csv"][1])
    shown = "\n".join(describe(open_labels(path)))
    assert "aspect = aspect; polarity = polarity; ignore = category" in shown
    assert f'"{A}" -> room: negative, staff: positive' in shown
    choices = LabelChoices(columns={"Category": "aspect"}, level="review")
    [first, _] = read_examples(path, choices=choices)
    assert (first.labels, first.level) == ({"Inn": "conflict"}, "review")
    stored = TypeAdapter(LabelChoices)  # as a workspace stores them
    assert stored.validate_json(stored.dump_json(choices)) == choices


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"columns": {"topic": "ignore"}}, "no column 'topic'. Found: text, category"),
        ({"files": {"b.csv": "test"}}, "no file 'b.csv'"),
        ({"layout": "one-hot"}, "needs columns with names such as.*columns are: text, category"),
        (
            {"columns": dict.fromkeys(["text", "category", "aspect", "polarity"], "ignore")},
            "looks like text",
        ),
        ({"layout": "tall"}, "is no layout"),
    ],
)
def test_a_choice_that_does_not_fit_is_refused(write, choices, cause):
    path = write("a.csv", FILES["long with a category.csv"][1])
    with pytest.raises(InputError, match=cause):
        read_examples(path, choices=LabelChoices(**choices))


def test_files_and_rows_have_roles(write):
    content = FILES["acos.tsv"][1]
    names = ("rest16_train.tsv", "rest16_dev.tsv", "test/part.tsv", "latest.tsv")
    archive = write("set.zip", zipped(dict.fromkeys(names, content)))
    assert [f.role for f in open_labels(archive).files] == [
        "training",
        "training",
        "test",
        "training",
    ]
    assert open_labels(write("test.tsv", content)).test is None
    rows = lines("text,aspect,polarity,set", f"{A},room,neg,train", f"{B},room,pos,test")
    labels = open_labels(write("all.csv", rows))
    assert [[e.text for e in part.examples] for part in (labels.training, labels.test)] == [
        [A],
        [B],
    ]


def test_misspelt_polarities_warn_and_can_be_merged(write):
    names = ["positive"] * 3 + ["negative"] * 3 + ["very positive", "postive", "postive", "Negativ"]
    path = write(
        "a.csv", lines("text,aspect,polarity", *(f"Bed {n}.,bed,{p}" for n, p in enumerate(names)))
    )
    with pytest.warns(UserWarning, match="may be a slip") as caught:
        read_examples(path)
    assert [str(each.message).rpartition("=")[2] for each in caught] == ["positive'", "negative'"]
    merged = read_examples(path, codes={"postive": "positive", "negativ": "negative"})
    assert {e.labels["bed"] for e in merged} == {"positive", "negative", "very positive"}


def test_two_levels_of_praise_are_no_conflict(write):
    rows = lines("text,aspect,polarity", f"{B},room,positive", f"{B},room,very_positive")
    assert read_examples(write("a.csv", rows))[0].labels == {"room": "positive"}
