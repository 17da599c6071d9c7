import pytest

from absa_demo import InputError, LabelChoices, read_examples
from absa_demo.data.labels.reading import open_labels
from absa_demo.data.sample import sample_labels
from tests.support.examples import zipped

TUPLE = "The zip broke .####[['zip', 'make', 'negative', 'broke']]\n"


@pytest.mark.parametrize(
    "line",
    [
        '"A ""warm"" coat ."\t"2,3 COAT#WARMTH 2 1,2"\n',
        "\"A \"\"warm\"\" coat .####[['coat', 'COAT#WARMTH', 'positive', 'warm']]\"\n",
    ],
)
def test_the_quotes_that_a_spreadsheet_added_are_removed(write, line):
    [example] = read_examples(write("a.txt", line))
    assert (example.text, example.labels) == ('A "warm" coat .', {"COAT#WARMTH": "positive"})


def test_one_broken_line_is_named_and_the_rest_is_read(write):
    broken = "Tom's zip broke .####[['Tom's zip', 'make', 'negative', 'broke']]\n"
    labelled = open_labels(write("a.txt", TUPLE * 6 + broken + TUPLE * 6)).require().everything
    assert (len(labelled.examples), "Line 7 of a.txt" in labelled.notes[0]) == (12, True)
    with pytest.raises(InputError, match=r"Line 2 of a\.txt"):
        read_examples(write("a.txt", TUPLE + broken))


def test_an_overall_column_is_no_aspect(write):
    rows = "text,fit,warmth,Overall\nSnug.,positive,,positive\nThin.,,negative,negative\n"
    labelled = open_labels(write("a.csv", rows)).require().everything
    assert [list(example.labels) for example in labelled.examples] == [["fit"], ["warmth"]]
    assert "overall sentiment and no aspect: 'Overall'" in labelled.notes[0]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "text,aspect\nIt is snug.,fit\nIt is thin.,warmth\n"),
        ("a.csv", "text,aspect,polarity\nIt is snug.,fit,\nIt is thin.,warmth,\n"),
        ("a.jsonl", '{"text": "It is snug.", "label": ["fit"]}\n' * 2),
        (
            "a.txt",
            "It is snug .####[['NULL', 'fit']]\nThin hood .####[['hood', 'warmth']]\n",
        ),
    ],
)
def test_aspects_with_no_polarities_are_refused_for_that(write, name, content):
    with pytest.raises(InputError, match="names aspects, but their polarities are empty or miss"):
        read_examples(write(name, content))


def test_a_read_me_in_a_zip_is_shown_as_ignored(write):
    labels = open_labels(write("a.zip", zipped({"README.md": "Hi", "licensed.txt": TUPLE})))
    assert [file.role for file in labels.require().files] == ["ignore", "training"]


def test_examples_keep_the_aspects_that_their_file_calls_absent(write):
    rows = "text,aspect,polarity\nIt is snug.,fit,positive\nIt is snug.,price,absent\n"
    examples = read_examples(write("a.csv", rows))
    assert examples[0].absent == {"price"}
    assert open_labels(examples).require().training.examples == examples


def test_a_layout_of_lines_is_refused_for_a_table():
    labels = open_labels(sample_labels(), LabelChoices(layout="acos"))
    assert "does not fit the layout 'acos'" in labels.problem
