import pytest

from absa_demo import InputError
from absa_demo.aspects.named import (
    NamedAspect,
    format_aspects,
    parse_aspects,
    read_aspects,
    ready_lists,
)

PEDALS = (NamedAspect("pedals"), NamedAspect("Gear box", ("shifting", "clutch")))


@pytest.mark.parametrize(
    "written",
    [
        "pedals; Gear box: shifting, clutch",
        " pedals ;; Gear  box :shifting,,clutch; ",
        "pedals；Gear box：shifting，clutch",
        "\ufeff# Bikes\r\n- pedals;\r\n\r\n2) Gear box: shifting, clutch  # new\r\n",
        ["pedals", "", "Gear box: shifting, clutch"],
        PEDALS,
        format_aspects(PEDALS),
    ],
)
def test_ways_to_write_a_list(written):
    assert parse_aspects(written) == PEDALS


def test_names_stay_as_they_were_typed():
    names = ["FOOD#PRICES", "C# support", "<b>a&amp;b</b>", "3.5 mm jack", "-40 °C", "电池"]
    assert [aspect.name for aspect in parse_aspects(format_aspects(names))] == names
    assert parse_aspects("bed, bath;") == (NamedAspect("bed, bath"),)


@pytest.mark.parametrize(
    ("written", "message"),
    [
        (" ; ", "at least one"),
        ("# only a comment", "at least one"),
        ([], "at least one"),
        ("Seat; seat: legroom", "named twice"),
        ([f"part {n}" for n in range(101)], "limit is 100"),
        ("x" * 201, "limit is 200"),
        ("seat: " + "x" * 501, "limit is 500"),
        (": legroom", "needs a name"),
        ("seat, meal, crew", "semicolons"),
        ("se\0at", "not text"),
        (["seat", None], "is a string"),
        (7, "a string or a list"),
    ],
)
def test_bad_lists_are_refused(written, message):
    with pytest.raises(InputError, match=message):
        read_aspects(written)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_only_read_aspects_opens_files(tmp_path, encoding):
    path = tmp_path / "bike.txt"
    path.write_text(format_aspects(PEDALS), encoding=encoding, newline="\r\n")
    assert read_aspects(path) == read_aspects(str(path)) == PEDALS
    assert [aspect.name for aspect in parse_aspects(str(path))] == [str(path)]
    with pytest.raises(InputError, match="no file named"):
        read_aspects("bikes.txt")


def test_ready_lists():
    lists = ready_lists()
    assert len(lists) == 11
    assert all(6 <= len(ready.aspects) <= 12 for ready in lists.values())
    assert all(aspect.hints for ready in lists.values() for aspect in ready.aspects)
    assert parse_aspects("Hotel") == parse_aspects("hotels") == lists["hotels"].aspects
    assert parse_aspects("healthcare") == parse_aspects("health-care")
    assert parse_aspects("travel;") == parse_aspects(["travel"]) == (NamedAspect("travel"),)
