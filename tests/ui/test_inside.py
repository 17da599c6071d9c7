"""The heatmap, removing a word, the wired drawings, and saving figures."""

import struct
from xml.etree import ElementTree

from playwright.sync_api import expect

from tests.support.browser import choose, press, type_review
from tests.support.examples import MARKUP

TEXT = "The soup was not good."


def save(page, figure, kind):
    with page.expect_download() as started:
        page.locator(figure).get_by_role("button", name=kind, exact=True).click()
    assert started.value.suggested_filename.endswith(f".{kind.lower()}")
    return started.value.path().read_bytes()


def texts_in(svg):
    root = ElementTree.fromstring(svg)
    assert not {"img", "script", "foreignObject"} & {e.tag.split("}")[1] for e in root.iter()}
    return {"".join(text.itertext()): text.get("fill") for text in root.iterfind(".//{*}text")}


def test_the_heatmap_the_removal_and_the_drawing_show_the_models_own_numbers(page, analyzer):
    whole, cut = analyzer.predict([TEXT, "The soup was good."])
    before, after = (next(r for r in p.aspects if r.aspect == "food") for p in (whole, cut))
    weights = whole.attention()["weights"]["food"]
    type_review(page, TEXT)
    expect(page.locator(".heatmap thead button")).to_have_text("The soup was not good .".split())
    for block, name in zip(page.locator(".heatmap tbody").all(), weights, strict=True):
        cells = block.get_by_role("row", name="Food").locator("td")
        drawn = cells.evaluate_all("(all) => all.map((cell) => Number(cell.title))")
        assert max(abs(a - b) for a, b in zip(drawn, weights[name], strict=True)) < 0.002

    word = page.locator("#reading-1 .word", has_text="not")
    word.click()
    removal = page.locator("#reading-1 .removal")
    expect(removal).to_contain_text("Food goes from negative to positive.")
    row = removal.get_by_role("row", name="Food")
    moved = f"{before.sentiment['negative']:.0%} → {after.sentiment['negative']:.0%}"
    expect(row).to_contain_text(moved)
    expect(row.locator("td").nth(3)).to_have_text(f"{weights['sentiment'][3]:.2f}")
    word.click()
    expect(removal).to_have_count(0)

    word.click()
    type_review(page, f"{'Fine. ' * 12}{TEXT}")
    expect(page.get_by_text("1 of 2 parts")).to_be_visible()
    expect(page.locator(".removal")).to_have_count(0)
    press(page, "Next")
    expect(page.locator(".heatmap thead button").nth(1)).to_have_text("soup")

    # The effect of a click at the top of the heatmap is in sight, though it belongs under it.
    page.locator(".heatmap thead").evaluate("(words) => words.scrollIntoView({block: 'center'})")
    page.locator(".heatmap").get_by_role("button", name="soup").click()
    expect(page.locator("#inside .removal tbody tr").first).to_be_in_viewport()
    expect(page.locator(".removal h3")).to_have_text("This sentence without “soup”")

    page.get_by_text("Follow this text").click()
    capsules = page.locator("#diagram-as-capsules")
    choose(page, "AS-Capsules: follow", "Food")
    expect(capsules.locator(".box").first).to_contain_text(TEXT)
    attention = capsules.locator(".box", has_text="Shared attention").locator(".value").first
    expect(attention).to_contain_text(f"{max(weights['shared']):.2f}")
    choose(page, "Joint model: follow", "Price")
    expect(page.locator("#diagram-joint .chosen .title")).to_have_text("Price")
    expect(page.locator("#diagram-joint .shared")).to_contain_text("Shared sentiment layer")

    saved = texts_in(save(page, "#reliability", "SVG"))
    assert {"Can its probabilities be trusted?", "how often it was true"} <= set(saved)


def test_figures_save_on_white_from_the_dark_theme_and_markup_stays_text(visit):
    page = visit(color_scheme="dark")
    type_review(page, f"Great pizza\x01 {MARKUP}")
    expect(page.locator("#reading-1 .lit")).to_contain_text(MARKUP)
    lit, heatmap, chart = (
        texts_in(save(page, figure, "SVG")) for figure in (".text", ".heatmap", ".aspect-chart")
    )
    assert {"pizza", "FOOD"} <= set(lit)
    assert "<img src=x" in " ".join(lit)
    assert {"Topic words", "pizza", "Where the model looks"} <= set(heatmap)
    assert MARKUP in " ".join(chart)
    assert "SVG" not in chart
    assert int(lit["pizza"][1:3], 16) < 80  # dark letters
    assert page.evaluate("document.body.classList.contains('dark')")
    png = save(page, ".heatmap", "PNG")
    assert png[1:4] == b"PNG"
    assert struct.unpack(">I", png[16:20])[0] >= 2399
