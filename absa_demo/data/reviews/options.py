"""What a user may say about a file of reviews. All the rest is guessed."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Self, get_args

from absa_demo.data.files.tables import Table
from absa_demo.data.reviews.columns import Columns, find_column, guess_columns
from absa_demo.data.reviews.dates import DateOrder
from absa_demo.schema import InputError


@dataclass(frozen=True)
class ReviewOptions:
    """The user's choices. None or () leaves one to be guessed, and "" means "no such column"."""

    text: tuple[str, ...] = ()
    date: str | None = None
    rating: str | None = None
    group: str | None = None
    date_order: DateOrder | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.date_order not in (None, *get_args(DateOrder)):
            raise InputError(
                f"The order of dates is day-first or month-first, not '{self.date_order}'."
            )

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        return replace(cls(**saved), text=tuple(saved.get("text", ())))


def settle_columns(table: Table, options: ReviewOptions) -> Columns:
    """Return the guessed columns, overruled by those that the user chose."""
    text = {find_column(table.frame, name): None for name in options.text if name}
    chosen: dict[str, Any] = {
        role: find_column(table.frame, name) if name else None
        for role in ("date", "rating", "group")
        if (name := getattr(options, role)) is not None
    }
    rating = (chosen["rating"] or "") if "rating" in chosen else None
    return replace(guess_columns(table, list(text), rating), **chosen)
