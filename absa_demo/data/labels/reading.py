"""Labelled files in, Examples out."""

from absa_demo.data.files.archives import read_sources
from absa_demo.data.files.formats import is_xml
from absa_demo.data.files.source import StrPath, require_table_size
from absa_demo.data.files.tables import read_source_table
from absa_demo.data.labels.examples import LabelledSet, collect_examples, require_labels
from absa_demo.data.labels.semeval import Record, read_semeval
from absa_demo.data.labels.tables import Codes, read_label_table
from absa_demo.data.sample import SAMPLE_NAME, sample_labels
from absa_demo.schema import Example


def read_labelled(*paths: StrPath, codes: Codes | None = None) -> LabelledSet:
    records: list[Record] = []
    names, notes = [], []
    for path in paths:
        for source in read_sources(path):
            if is_xml(source):
                found = read_semeval(source)
            else:
                table = read_source_table(source)
                found = read_label_table(table, codes)
                notes += table.notes
            require_labels(source.name, found)
            records += found
            require_table_size("The labelled data", len(records), 1)
            names.append(source.name)
    labelled = collect_examples(records)
    labelled.files, labelled.notes = names, notes
    return labelled


def labelled_sample() -> LabelledSet:
    labelled = collect_examples(read_label_table(sample_labels(), None))
    labelled.files = [SAMPLE_NAME]
    return labelled


def read_examples(*paths: StrPath, codes: Codes | None = None) -> list[Example]:
    """Read SemEval XML, labelled tables, or zips of them.

    A wide table needs `codes`, such as {"1": "positive", "-1": "negative", "0": "absent"}.
    """
    return read_labelled(*paths, codes=codes).examples
