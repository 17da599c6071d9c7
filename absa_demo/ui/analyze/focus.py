"""What a click has picked out of the analyzed text: a part of it, or a word to remove."""

from dataclasses import dataclass
from typing import Self
from zlib import crc32

from absa_demo.ui.shared.events import Pick
from absa_demo.ui.shared.widgets import pick, whole_number


@dataclass(frozen=True)
class Focus:
    """It travels with each click, so the server keeps none of it."""

    text: int  # a checksum, since the box may hold another text by the time of a click
    part: int = 0  # of the heatmap
    removed: int | None = None  # the word's start
    in_heatmap: bool = False  # where the word was clicked, and so where its effect is shown

    @classmethod
    def of(cls, text: str, sent: Pick) -> Self:
        checksum = crc32(text.encode(errors="replace"))
        if sent.get("text") != checksum:
            return cls(checksum)
        removed = sent.get("removed")
        return cls(
            checksum,
            part=max(0, whole_number(sent.get("part"))),
            removed=removed if isinstance(removed, int) else None,
            in_heatmap=bool(sent.get("in_heatmap")),
        )

    def on_part(self, part: int) -> str:
        return pick(text=self.text, part=part)

    def on_word(self, start: int, in_heatmap: bool = False) -> str:
        """Return the click that removes this word or, if it is removed, puts it back."""
        if start == self.removed:
            return self.on_part(self.part)
        return pick(text=self.text, part=self.part, removed=start, in_heatmap=in_heatmap)
