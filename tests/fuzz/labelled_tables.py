"""Labelled tables and lines, up to the Examples. The first two bytes pick a format and choices."""

from absa_demo.data.labels.choices import GUESS_ALL, LAYOUTS, LabelChoices
from tests.fuzz.labelled_xml import read

NAMES = ["a.csv", "a.txt", "a.tsv", "a.jsonl"]
CHOICES = [
    *[GUESS_ALL] * 4,
    *(LabelChoices(layout=layout) for layout in LAYOUTS),
    LabelChoices(codes={"1": "positive", "0": "absent", "blank": "neutral"}),
    *(LabelChoices(columns={"label": role}) for role in ("text", "aspect", "labels", "split")),
    LabelChoices(columns={"text": "labels", "label": "polarity"}),
]
SEEDS = [
    b"\0\0text,aspect,label,set\nGood pie.,food,pos,train\nGood pie.,staff,-1,test\nWe came.,,,\n",
    b"\0\0text,food,label,date\nGood pie.,1,0,2024-03-25\nSlow staff.,,-1,2024-03-26\n",
    b"\0\0text,food,staff\nGood pie.,positive,\nSlow staff.,,negative\n",
    b"\0\0text,food:positive,staff (neg)\nGood pie.,1,0\nSlow staff.,0,1\n",
    b"\0\0text,label\nGood pie.,food#positive; staff-neg\nBad pie.,\"[('food', 'neg')]\"\n",
    b"\1\0Good pie.####[['pie', 'food', 'positive', 'Good']]\nBad.####[([0], 'a', 'NEG')]\n",
    b"\2\0Good pie .\t1,2 FOOD#QUALITY 2 0,1\t-1,-1 A 0 -1,-1\n",
    b'\3\0{"text": "Good pie.", "label": [[5, 8, "food-pos"], '
    b'{"category": "a", "polarity": "neg"}]}',
    b'\3\0{"data": {"text": "Good pie."}, "annotations": [{"result": [{"from_name": "a", "value": '
    b'{"start": 5, "end": 8, "labels": ["food"], "choices": ["pos"], '
    b'"taxonomy": [["a", "neg"]]}}]}]}',
]
WORDS = [
    *"text aspect polarity label category term positive neg none test #### $T$ null None".split(),
    *('"result":', '"value":', '"labels":', '"was_cancelled":', '"start_offset":', "[]", "{}"),
    *("\\ud800", "\\x", "1e999", "9" * 400, "[" * 30, "-" * 30, " " * 30, "\t", "²", "\0", "..."),
]


def check(data):
    kind, choice = data[:2].ljust(2, b"\0")
    read(NAMES[kind % len(NAMES)], data[2:], CHOICES[choice % len(CHOICES)])
