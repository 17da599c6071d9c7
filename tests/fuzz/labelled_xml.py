"""SemEval XML, up to the Examples."""

from absa_demo.data.files.source import FileOptions, Source
from absa_demo.data.labels.choices import GUESS_ALL, TRAINING
from absa_demo.data.labels.guesses import describe
from absa_demo.data.labels.label_file import read_label_file
from absa_demo.data.labels.reading import Labels

SEEDS = [
    b'<sentences><sentence id="1"><text>Good pie.</text><aspectTerms><aspectTerm term="pie"/>'
    b'</aspectTerms><aspectCategories><aspectCategory category="food" polarity="positive"/>'
    b"</aspectCategories></sentence></sentences>",
    b'<?xml version="1.0"?><Reviews><Review rid="r"><sentences><sentence OutOfScope="TRUE">'
    b'<text>Bad.</text><Opinions><Opinion target="NULL" category="A#B" polarity="neg"/>'
    b'<Opinion category="a#b" polarity="1"/></Opinions></sentence></sentences></Review></Reviews>',
    b'<Reviews xmlns="a"><Review><text>Good. <b>Bad</b> &amp; <![CDATA[x]]></text><Opinions>'
    b'<Opinion category="A" polarity="conflict"/></Opinions></Review></Reviews>',
]
WORDS = [
    *"<sentence> </sentence> <review> </review> <text> </text> <opinions> </opinions>".split(),
    *('<opinion category="a" polarity="postive"/>', ' polarity=""', ' encoding="x"', "&#0;"),
    *("<!DOCTYPE a [", '<!ENTITY a "b">', "]>", "&#x1F35C;", "none", "-1", "5 stars", "²"),
]


def read(name, data, choices=GUESS_ALL):
    # A given encoding skips chardet, which is slow and is not ours.
    labels = Labels(
        [read_label_file(Source(name, data, FileOptions(encoding="utf-8")), TRAINING, choices)],
        choices,
    )
    describe(labels)
    labelled = labels.require().everything
    assert labelled.labels_read == labelled.labels_used + labelled.dropped_labels.total()
    for example in labelled.examples:
        assert example.text.strip()
        assert all(aspect and polarity for aspect, polarity in example.labels.items())


def check(data):
    read("a.xml", data)
