"""What a user may say about a file of reviews. All the rest is guessed."""

from dataclasses import dataclass
from typing import get_args

from absa_demo.data.files.source import FileOptions
from absa_demo.data.reviews.dates import DateOrder
from absa_demo.schema import InputError

MAX_SCALE = 1000


@dataclass(frozen=True, kw_only=True)
class ReviewOptions(FileOptions):
    """The user's choices. None or () leaves one to be guessed, and "" means "no such column"."""

    text: tuple[str, ...] = ()
    date: str | None = None
    rating: str | None = None
    group: str | None = None
    date_order: DateOrder | None = None
    scale: int | None = None  # the best rating
    sides: tuple[tuple[str, int], ...] = ()  # a text column, and its side as in `Columns.sides`
    keep_duplicates: bool = False
    keep_stray_dates: bool = False  # count the dates that lie far from all the others

    def __post_init__(self) -> None:
        if self.date_order not in (None, *get_args(DateOrder)):
            raise InputError(
                f"The order of dates is day-first or month-first, not '{self.date_order}'."
            )
        if self.scale is not None and not 1 <= self.scale <= MAX_SCALE:
            raise InputError(f"The best rating is from 1 to {MAX_SCALE:,}, not {self.scale}.")
        if any(side not in (1, 0, -1) for _, side in self.sides):
            raise InputError("A column's side is 1 for praise, -1 for complaints or 0 for both.")


GUESS_ALL = ReviewOptions()
