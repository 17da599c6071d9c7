"""What a visitor does in the page."""

import re
from pathlib import Path

from absa_demo.checkpoint.locate import model_title


def open_tab(page, title):
    page.get_by_role("tab", name=title).click()
    return page.locator(f"#{title.lower()}")


def choose(page, label, option):
    """Choose in a list of Gradio's, or of our own. A model is given by its id."""
    field = page.get_by_label(label, exact=True).filter(visible=True)
    title = re.compile(f"^{re.escape(model_title(option))}( ·|$)")
    if field.evaluate("(field) => field.matches('select')"):
        field.select_option(field.locator("option", has_text=title).get_attribute("value"))
    else:
        field.click()
        page.get_by_role("listbox").get_by_role("option", name=title).click()


def press(scope, label):
    scope.get_by_role("button", name=label).click()


def type_review(page, text):
    page.locator("#review textarea").fill(text)
    page.get_by_role("button", name="Analyze", exact=True).click()


def drop(page, area, *paths):
    page.locator(f"#{area} input[type=file]").set_input_files(paths)


def upload(page, button, path):
    with page.expect_file_chooser() as chooser:
        press(page, button)
    chooser.value.set_files(path)


def download(scope, button, folder):
    with getattr(scope, "page", scope).expect_download() as started:
        scope.get_by_role("button", name=button, exact=True).click()
    path = Path(folder, started.value.suggested_filename)
    started.value.save_as(path)
    return path


def delete_my_data(page):
    page.get_by_text("Delete my data").click()
    press(page, "Yes, delete it all")
    page.get_by_text("Your data is deleted.").wait_for()


def card(scope, aspect):
    return scope.locator(".card").filter(has_text=re.compile(f"^{re.escape(aspect)}"))
