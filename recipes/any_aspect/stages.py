"""The stages of training, and what each reads."""

from dataclasses import replace
from typing import NamedTuple

from recipes.any_aspect import sets
from recipes.any_aspect.bank import FOREIGN
from recipes.any_aspect.lessons import Lessons
from recipes.any_aspect.training import Stage

# These validate or test, and so are never trained on. Other languages have lessons of their own.
_NEVER = ("book", "groceries", "course", "teacher", "university", "/phone", FOREIGN)

# Three stages with no hotels, so that what a new domain gets can be measured.
FIRST = Stage(adapter_learning_rate=8e-4, head_learning_rate=2e-3)
FIRST_LESSONS = Lessons(
    sets=(*sets.TRAINING, sets.WRITTEN_DOMAINS),
    from_sets=22_000,
    labelled_passes=0.5,
    bank_passes=0.5,
    weak=5_000,
    left_out=(*_NEVER, "hotel", " hard", "-turns", " unsure", " feedback"),
)
SECOND = Stage(adapter_learning_rate=7e-4, head_learning_rate=1.5e-3)
SECOND_LESSONS = replace(
    FIRST_LESSONS, from_sets=30_000, labelled_passes=1.4, bank_passes=1.7, weak=2_000
)
THIRD = Stage(adapter_learning_rate=6e-4, head_learning_rate=1e-3)
THIRD_LESSONS = replace(
    FIRST_LESSONS,
    from_sets=36_000,
    labelled_passes=0.8,
    bank_passes=0.8,
    weak=1_500,
    left_out=(*_NEVER, "hotel"),
    stressed=(" hard", " unsure", " feedback", "/any-"),
)
FOURTH = Stage(adapter_learning_rate=2e-4, head_learning_rate=4e-4)
FOURTH_LESSONS = Lessons(
    sets=(*FIRST_LESSONS.sets, *sets.HOTEL_SETS),
    from_sets=7_000,
    labelled_passes=0.1,
    bank_passes=0.15,
    weak=200,
    left_out=_NEVER,
    stressed=("hotel",),
)
FIFTH = Stage(adapter_learning_rate=7e-4, head_learning_rate=6e-4, learns_names=True)
FIFTH_LESSONS = replace(
    FOURTH_LESSONS, from_sets=20_000, labelled_passes=1.1, bank_passes=0.6, weak=500, stressed=()
)
WITHOUT_HOTELS = 3
ENGLISH = (
    (FIRST, FIRST_LESSONS),
    (SECOND, SECOND_LESSONS),
    (THIRD, THIRD_LESSONS),
    (FOURTH, FOURTH_LESSONS),
    (FIFTH, FIFTH_LESSONS),
)


class Foreign(NamedTuple):
    """What a stage reads in other languages, beside the sets of its lessons."""

    from_mabsa: int
    bank_passes: int  # over the bank's translations
    own_passes: int  # over the sentences that have no English original


_MULTILINGUAL_LESSONS = Lessons(
    sets=(
        *(replace(each, share=each.share / 3) for each in (*sets.TRAINING, *sets.HOTEL_SETS)),
        *sets.OTHER_LANGUAGES,
    ),
    from_sets=7_000,
    labelled_passes=0.35,
    bank_passes=0.6,
    weak=0,
    left_out=(*_NEVER, " hard", " unsure", " feedback"),
)
MULTILINGUAL = (
    (
        Stage(adapter_learning_rate=1e-3, head_learning_rate=2e-3, frozen_layers=6),
        _MULTILINGUAL_LESSONS,
        Foreign(5_000, 2, 0),
    ),
    (
        Stage(adapter_learning_rate=8e-4, head_learning_rate=1e-3, frozen_layers=6),
        replace(
            _MULTILINGUAL_LESSONS,
            from_sets=3_000,
            labelled_passes=0.07,
            bank_passes=0.07,
            left_out=_NEVER,
        ),
        Foreign(800, 1, 2),
    ),
    (
        Stage(
            adapter_learning_rate=1e-3, head_learning_rate=7e-4, frozen_layers=4, learns_names=True
        ),
        replace(
            _MULTILINGUAL_LESSONS,
            from_sets=7_000,
            labelled_passes=0.3,
            bank_passes=0.15,
            left_out=_NEVER,
        ),
        Foreign(2_000, 1, 2),
    ),
)
