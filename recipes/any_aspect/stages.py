"""The stages of training, and what each reads."""

from dataclasses import replace

from recipes.any_aspect import sets
from recipes.any_aspect.lessons import Lessons
from recipes.any_aspect.training import Stage

_VALIDATING = ("book", "groceries", "course", "teacher", "university")  # never trained on

# Two stages with neither hotels nor phones, so that what a new domain gets can be measured.
FIRST = Stage(adapter_learning_rate=8e-4, head_learning_rate=2e-3)
FIRST_LESSONS = Lessons(
    sets=(*sets.TRAINING, sets.WRITTEN_DOMAINS),
    from_sets=22_000,
    labelled_passes=0.5,
    bank_passes=0.5,
    weak=5_000,
    left_out=(*_VALIDATING, "hotel", "/phone", " hard", "-turns"),
)
SECOND = Stage(adapter_learning_rate=7e-4, head_learning_rate=1.5e-3)
SECOND_LESSONS = replace(
    FIRST_LESSONS, from_sets=30_000, labelled_passes=1.4, bank_passes=1.7, weak=2_000
)
LAST = Stage(adapter_learning_rate=3.5e-4, head_learning_rate=6e-4)
LAST_LESSONS = Lessons(
    sets=(*FIRST_LESSONS.sets, *sets.HOTELS_AND_PHONES),
    from_sets=12_000,
    labelled_passes=0.25,
    bank_passes=0.3,
    weak=200,
    left_out=_VALIDATING,
    stressed=("hotel", "/phone", " hard", "/any-"),
)
ENGLISH = ((FIRST, FIRST_LESSONS), (SECOND, SECOND_LESSONS), (LAST, LAST_LESSONS))

MULTILINGUAL = Stage(adapter_learning_rate=1e-3, head_learning_rate=2e-3, frozen_layers=6)
MULTILINGUAL_LESSONS = Lessons(
    sets=(
        *(
            replace(each, share=each.share / 3)
            for each in (*sets.TRAINING, *sets.HOTELS_AND_PHONES)
        ),
        *sets.OTHER_LANGUAGES,
    ),
    from_sets=7_000,
    labelled_passes=0.35,
    bank_passes=0.6,
    weak=0,
    left_out=(*_VALIDATING, " hard"),
)
FROM_MABSA, TRANSLATED_BANK_PASSES = 5_000, 2
