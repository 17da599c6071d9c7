"""The model-written bank of complaints in `bank/`, and the model's labels of real sentences.

Both hold a domain's aspects, as lines of `@ key: name | other name`, and then its sentences.

A line of the bank is `- Issue (aspect key !harm): wording | wording`, or the same with `+` for a
thing loved. Wordings after `?` complain with no reason, after `!` praise with none, and after `=`
do neither.

`labels.txt.gz` holds no text, since the reviews are not ours to publish. Under the `[name]` of a
public set, a line is `checksum KIND!harm Issue ; key- key+`, where `checksum` finds the sentence.
`key-3` says that word 3, from 0, names the thing. Under `[name hard]` and `[name unsure]` stand
sentences that were chosen because a model disagreed with their stars, or was unsure of them.

`feedback.txt.gz` is model-written, in the manner of real reviews, for fields that have no public
set. Its lines are the same, with the sentence after a tab. In both, `[name foreign]` is not in
English.
"""

import gzip
import re
import zlib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from absa_demo.schema import HARMS
from absa_demo.text.tokens import fingerprint

# For each kind of sentence: whether it complains, praises, and gives a reason.
KINDS = {
    "C": (1.0, 0.0, 1.0),
    "M": (1.0, 1.0, 1.0),
    "V": (1.0, 0.0, 0.0),
    "P": (0.0, 1.0, 1.0),
    "G": (0.0, 1.0, 0.0),
    "N": (0.0, 0.0, None),
}
FOREIGN = " foreign"
_HERE = Path(__file__).parent
_KIND_OF_SIGN = {"-": "C", "+": "P", "?": "V", "!": "G", "=": "N"}
_POLARITIES = {"-": "negative", "+": "positive", "=": "neutral"}
_HARMS = {harm.split()[0]: harm for harm in HARMS}
_WRITTEN = re.compile(r"(.) (?:([^|]+?) \(([\w-]*) ?(?:!(\w+))?\): )?(.+)")
_LABEL = re.compile(r"(?:([0-9a-f]{8}) )?([A-Z])(?:!(\w+))? ?([^;]*?) ?(?:; (.*))?")
_VIEW = re.compile(r"(.+)([-+=])(\d*)")


@dataclass(frozen=True)
class Entry:
    text: str  # or, among the labels, its checksum
    kind: str
    name: str
    harm: str
    aspects: dict[str, str]  # from key to polarity
    things: dict[str, int] = field(default_factory=dict)  # from key to the word that names it


@dataclass(frozen=True)
class Domain:
    name: str
    aspects: dict[str, tuple[str, ...]] = field(default_factory=dict)  # from key to names
    entries: list[Entry] = field(default_factory=list)

    @property
    def is_written(self) -> bool:
        return self.name.startswith("bank/")

    def topic(self, key: str) -> str:
        return f"{self.name}: {key}"

    def add_aspect(self, line: str) -> None:
        key, _, names = line.removeprefix("@ ").partition(": ")
        self.aspects[key] = tuple(names.split(" | "))


def checksum(text: str) -> str:
    return f"{zlib.crc32(fingerprint(text).encode()):08x}"


@cache
def written_domains() -> list[Domain]:
    domains = []
    for path in sorted((_HERE / "bank").glob("*.txt")):
        domains.append(domain := Domain(f"bank/{path.stem}"))
        for line in path.read_text("utf-8").splitlines():
            if line.startswith("@"):
                domain.add_aspect(line)
                continue
            sign, name, key, harm, wordings = _parts(_WRITTEN, line)
            aspects = {key: _POLARITIES[sign]} if key else {}
            domain.entries.extend(
                Entry(text, _KIND_OF_SIGN[sign], name, harm and _HARMS[harm], aspects)
                for text in wordings.split(" | ")
            )
    return domains + _read_labels("feedback.txt.gz")


@cache
def labelled_domains() -> list[Domain]:
    return _read_labels("labels.txt.gz")


def _read_labels(file: str) -> list[Domain]:
    domains = []
    for line in gzip.decompress((_HERE / file).read_bytes()).decode().splitlines():
        if line.startswith("["):
            domains.append(domain := Domain(line.strip("[]")))
        elif line.startswith("@"):
            domain.add_aspect(line)
        else:
            label, _, text = line.partition("\t")
            found_by, kind, harm, name, listed = _parts(_LABEL, label)
            views = [_parts(_VIEW, view) for view in listed.split()]
            aspects = {key: _POLARITIES[sign] for key, sign, _ in views}
            things = {key: int(word) for key, _, word in views if word}
            entry = Entry(text or found_by, kind, name, harm and _HARMS[harm], aspects, things)
            domain.entries.append(entry)
    return domains


def _parts(pattern: re.Pattern[str], line: str) -> tuple[str, ...]:
    if not (match := pattern.fullmatch(line)):
        raise ValueError(f"Cannot read the line: {line}")
    return match.groups("")
