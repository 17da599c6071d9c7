"""The form in which a visitor says what the codes of a wide table mean."""

import gradio as gr

from absa_demo.data.labels.codes import ABSENT, MAX_CODES, UnconfirmedCodesError
from absa_demo.schema import CONFLICT, NEGATIVE, NEUTRAL, POSITIVE
from absa_demo.ui.shared.events import Updates
from absa_demo.ui.shared.markup import heading
from absa_demo.ui.shared.widgets import html_block

_MEANINGS = [("not mentioned", ABSENT), *((m, m) for m in (POSITIVE, NEUTRAL, NEGATIVE, CONFLICT))]


class CodesForm:
    def __init__(self) -> None:
        with gr.Column(visible=False, elem_classes="panel") as self._box:
            self._question = html_block()
            with gr.Row():
                self._meanings = [
                    gr.Dropdown(_MEANINGS, allow_custom_value=True, min_width=170, visible=False)
                    for _ in range(MAX_CODES)
                ]
            self.confirm = gr.Button(
                "Confirm these meanings", variant="primary", elem_classes="fit"
            )
        self._asked = gr.JSON([], elem_classes="unseen")
        self.inputs = [self._asked, *self._meanings]
        self.outputs = [self._box, self._question, *self.inputs]

    def ask(self, table: UnconfirmedCodesError) -> Updates:
        question = heading(
            "What does each code mean?",
            "Tables differ, so check these guesses, above all the one for “not mentioned”. "
            f"The aspects are: {', '.join(table.aspects)}.",
        )
        updates: Updates = {box: gr.update(visible=False) for box in self._meanings}
        for box, (code, meaning) in zip(self._meanings, table.suggested.items(), strict=False):
            share = table.counts[code] / table.counts.total()
            updates[box] = gr.update(
                visible=True, label=f"{code} ({share:.0%} of cells)", value=meaning
            )
        asked = {self._question: question, self._asked: list(table.suggested)}
        return updates | asked | {self._box: gr.update(visible=True)}

    def hide(self) -> Updates:
        return {self._box: gr.update(visible=False)}

    @staticmethod
    def read(asked: list[str], *meanings: str | None) -> dict[str, str]:
        return {
            code: str(meaning) for code, meaning in zip(asked, meanings, strict=False) if meaning
        }
