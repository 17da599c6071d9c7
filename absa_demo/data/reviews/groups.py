"""Find the column that says which branch or product a review is about."""

import re

from absa_demo.data.files.headers import REPLY_WORDS, TEXT_WORDS
from absa_demo.data.reviews.samples import ColumnSample
from absa_demo.text.polarities import guess_sides

# Each word's rank: the earlier, the likelier it is what a user wants to compare.
GROUP_WORDS = {
    word: rank
    for rank, word in enumerate(
        """branch store outlet restaurant hotel venue shop product app bank airline company firm
        employer property listing clinic hospital course book movie film game location place
        business site group model brand asin item sku filiale sucursal tienda restaurante producto
        magasin produit produkt negozio prodotto loja produto vestiging şube mağaza ürün cabang toko
        produk филиал магазин товар 门店 商品 店舗 매장 title variation variant department room city
        region country""".split()
    )
}
_NOT_GROUP_WORDS = REPLY_WORDS | frozenset(
    """reviewer user author lat lng latitude longitude url link image version rating score stars
    count total average how""".split()
)
# Columns whose values repeat, and say something of the reviewer or of the export.
_OTHER_CATEGORY_WORDS = frozenset(
    """sentiment polarity label class emotion aspect topic split language lang locale status state
    gender sex age verified recommend recommended distribution currency date time day weekday month
    type customer guest traveler traveller nationality sentimiento duygu sentimen 情感""".split()
)
_ANSWER = re.compile(r"(?i)yes|no|true|false|y|n|very .*")
_SHORT_NAME = re.compile(r"[^\W\d_][^:;!?\n]{0,59}")


def guess_group(columns: list[ColumnSample], origin: str | None) -> str | None:
    """Return a column whose values repeat: by name, else the sheet or file, else by content."""
    columns = [
        column
        for column in columns
        if not column.words & (_NOT_GROUP_WORDS | TEXT_WORDS)
        and 2 <= len(column.counts) <= max(3, len(column.filled) // 4)
        and column.share(_ANSWER.fullmatch) < 0.5
    ]
    if named := [column for column in columns if column.words & GROUP_WORDS.keys()]:
        return min(named, key=_name_rank).name
    return origin or next((column.name for column in columns if _holds_groups(column)), None)


def _name_rank(column: ColumnSample) -> tuple[bool, int, bool]:
    rank = min(GROUP_WORDS[word] for word in column.words if word in GROUP_WORDS)
    is_a_detail = bool(column.words - GROUP_WORDS.keys() - {"name"})  # as "Hotel_Address" is
    return "id" in column.words, rank, is_a_detail


def _holds_groups(column: ColumnSample) -> bool:
    """Say if nearly every row has one of a few short names, which are not verdicts."""
    asks_for_a_view = column.is_question and not column.words & {"which", "where"}
    return (
        not asks_for_a_view
        and not column.words & _OTHER_CATEGORY_WORDS
        and len(column.filled) >= max(0.9 * len(column.cells), 2 * len(column.counts))
        and column.share(_SHORT_NAME.fullmatch) >= 0.9
        and not any(guess_sides(list(column.counts)[:20]).values())
    )
