"""What a visitor has opened in a panel, so that a correction or a late result leaves it open."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from absa_demo.schema import InputError
from absa_demo.server.visitor import Visitor
from absa_demo.ui.shared.events import Pick


@dataclass(frozen=True)
class Opened:
    """A click holds until the file, a model, the filter or one of the panel's controls changes."""

    name: str
    draw: Callable[..., str]  # takes the Visitor, the click, then the values of the controls

    def open(self, visitor: Visitor, sent: Pick, *controls: Any) -> str:
        drawn = self.draw(visitor, sent, *controls)
        visitor.workspace.remember(self.name, [_subject(visitor, controls), sent])
        return drawn

    def close(self, visitor: Visitor) -> None:
        visitor.workspace.remember(self.name, [])

    def again(self, visitor: Visitor, *controls: Any) -> str:
        """Draw the last click on the present results, or return "" if it no longer applies."""
        match visitor.workspace.recall(self.name):
            case [subject, dict(sent)] if subject == _subject(visitor, controls):
                with suppress(InputError):  # its aspect or issue is gone
                    return self.draw(visitor, sent, *controls)
        return ""


def _subject(visitor: Visitor, controls: tuple[Any, ...]) -> str:
    return ascii((visitor.state.file, visitor.models.selected, visitor.state.filter, controls))
