from absa_demo import LabelChoices
from absa_demo.data.labels import guesses
from absa_demo.data.labels.reading import open_labels

WIDE = "text,room,staff,guests,nights\nA lumpy bed.,neg,,1,2\nKind porter.,,pos,2,1\n"


def test_taking_a_column_away_brings_no_other_in(write):
    path = write("a.csv", WIDE)
    choices = guesses.with_columns(open_labels(path), "labels", ["staff"])
    found = [example.labels for example in open_labels(path, choices).require().training.examples]
    assert found == [{}, {"staff": "positive"}]


def test_a_file_that_is_no_longer_for_testing_is_trained_on(write):
    paths = [write("train.csv", WIDE), write("test.csv", WIDE)]
    choices = LabelChoices(files={"train.csv": "training", "test.csv": "training"})
    assert open_labels(paths, choices).test is None
    assert open_labels(paths[0], choices).without_stale_choices().require().training.examples
