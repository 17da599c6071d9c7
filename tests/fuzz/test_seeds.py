import importlib
from contextlib import suppress
from pathlib import Path

import pytest

from absa_demo import InputError

TARGETS = {path.stem for path in Path(__file__).parent.glob("*.py")} - {"harness", "test_seeds"}


@pytest.mark.parametrize("name", sorted(TARGETS))
def test_a_fuzz_target_still_fits_the_code(name):
    target = importlib.import_module(f"tests.fuzz.{name}")
    for seed in target.SEEDS:
        with suppress(InputError):
            target.check(seed)
