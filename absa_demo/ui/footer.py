"""What is kept of a visitor's data, and the way to delete it. page.js acts on the button."""

from absa_demo.server.visitor import Visitor
from absa_demo.ui.hosting import SHARED_HOURS
from absa_demo.ui.shared.page import Page
from absa_demo.ui.shared.templates import render


def add_footer(page: Page) -> None:
    megabytes = page.services.hosting.megabytes_each

    def draw(visitor: Visitor) -> str:
        hours = None if visitor.is_host else SHARED_HOURS
        return render("footer.html", hours=hours, megabytes=megabytes)

    page.view("kept", lambda visitor: (), draw)
