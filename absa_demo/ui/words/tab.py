"""Words: section 5 of the AS-Capsules paper, by clicking."""

from typing import Any

import gradio as gr
import pandas as pd
from gradio.components.plot import PlotData

from absa_demo.data.files.export import write_table
from absa_demo.insights.analysis import Analysis
from absa_demo.insights.words import WordFilter, rank_words, strongest_words
from absa_demo.schema import InputError
from absa_demo.text.names import plain_names
from absa_demo.ui.reviews.view import SHOWN_SENTENCES, account_of
from absa_demo.ui.shared.charts import not_available
from absa_demo.ui.shared.context import Pickers, Services, Updates, after, chosen_models, on
from absa_demo.ui.shared.highlight import passage_list
from absa_demo.ui.shared.markup import Html, heading, join, table, tag
from absa_demo.ui.shared.palette import colour, labelled
from absa_demo.ui.shared.widgets import RunStatus, download_button, html_block, pick, picked, plot
from absa_demo.ui.words.charts import MAX_POINTS, words_chart

_ALL = ""
_TOP = 20
_RANKINGS = (
    ("mean", "Rare finds", "By mean weight."),
    ("significant", "Significant", "By mean weight × log frequency."),
)


def _filter(
    aspect: str,
    attention: str,
    polarity: str,
    search: str,
    fewest: float | None,
    most: float | None,
    unseen_only: bool,
    stop_words: bool,
) -> WordFilter:
    return WordFilter(
        aspect=aspect or None,
        attention=attention,
        polarity=polarity or None,
        min_count=int(fewest or 1),
        max_count=int(most) if most else None,
        search=search or "",
        stop_words=stop_words,
        unseen_only=unseen_only,
    )


class WordsTab:
    def __init__(self, services: Services, pickers: Pickers, clicks: gr.HTML) -> None:
        self._services = services
        with gr.Column(elem_classes="invitation") as self.invitation:
            html_block(
                heading(
                    "Find the words that the model attends to",
                    "Even those that occur once, and that it never met in training. Start with "
                    "the sample, or upload your own reviews in the Reviews tab.",
                )
            )
            self.sample = gr.Button("Explore 150 invented reviews", variant="primary")
        self.status = RunStatus()
        with gr.Column(visible=False) as self.box:
            self.account = html_block()
            self._add_filters()
            with gr.Row():
                with gr.Column(scale=1, min_width=340):
                    help_text = (
                        "For the first model. Weight is aspect probability × attention. "
                        "Click a point or a word."
                    )
                    html_block(heading("How often, and how strongly", help_text))
                    self.chart = plot("word-chart")
                with gr.Column(scale=1, min_width=340):
                    self.lists = html_block(elem_id="word-lists")
            self.evidence = html_block("", "evidence")
            inputs = [pickers.model, pickers.second, *self.filters]
            download_button(
                "Download these words as a lexicon (CSV)", self.lexicon, inputs, fit=True
            )

        drawn = [self.chart, self.lists, self.evidence]
        self.outputs = [self.invitation, self.box, self.account, *self.filters, *drawn]
        # A text box sends no `input` for a deletion or a paste.
        changes = [c.change if isinstance(c, gr.Textbox) else c.input for c in self.filters]
        # The chart takes the browser longest, so the lists do not wait for it.
        listed = on(changes, self.refilter, inputs, [self.lists, self.evidence])
        after(listed, self.replot, inputs, [self.chart])
        on([clicks.click], self.show_word, inputs, [self.evidence])

    def _add_filters(self) -> None:
        with gr.Row():
            self.aspect = gr.Dropdown(
                label="Aspect", min_width=150, filterable=False, interactive=True
            )
            self.attention = gr.Dropdown(
                [
                    ("Topic (aspect attention)", "aspect"),
                    ("Opinion (sentiment attention)", "sentiment"),
                ],
                label="Kind of word",
                min_width=150,
                filterable=False,
            )
            self.polarity = gr.Dropdown(
                label="Polarity", min_width=150, filterable=False, interactive=True
            )
            search = gr.Textbox("", label="Search", placeholder="Part of a word", min_width=150)
        with gr.Row(elem_classes="switches"):
            fewest = gr.Number(1, label="At least (times)", precision=0, min_width=130)
            most = gr.Number(0, label="At most (0: any)", precision=0, min_width=130)
            unseen = gr.Checkbox(label="Only words never seen in training", min_width=150)
            stop_words = gr.Checkbox(label="Keep stop words and punctuation", min_width=150)
        self.filters: list[Any] = [
            *(self.aspect, self.attention, self.polarity, search, fewest, most, unseen, stop_words)
        ]

    def draw(self, results: dict[str, Analysis]) -> Updates:
        """Start afresh, on the commonest aspect."""
        result = next(iter(results.values()))
        info = result.corpus.info
        aspect = next(iter(result.summaries.aspects()["aspect"]), _ALL)
        aspects = [(name, key) for key, name in plain_names(info.aspects).items()]
        polarities = [(labelled(polarity), polarity) for polarity in info.polarities]
        values = (aspect, "aspect", _ALL, "", 1, 0, False, False)
        return {
            **dict(zip(self.filters, values, strict=True)),
            self.invitation: gr.update(visible=False),
            self.box: gr.update(visible=True),
            self.account: account_of(result),
            self.aspect: gr.update(choices=[("All together", _ALL), *aspects], value=aspect),
            self.polarity: gr.update(choices=[("Any", _ALL), *polarities], value=_ALL),
            self.chart: _chart(result, _filter(*values)),
            **self._draw(results, _filter(*values)),
        }

    def _draw(self, results: dict[str, Analysis], chosen: WordFilter) -> Updates:
        (model, result), *others = results.items()
        if chosen.attention not in result.corpus.info.attentions:
            return {self.lists: "", self.evidence: ""}
        tables = {model: result.word_index.table(chosen)}
        tables |= {
            name: r.word_index.table(chosen) for name, r in others if r.word_index.knows(chosen)
        }
        lacking = [name for name in results if name not in tables]
        notes = [
            tag("p.muted", f"{name} has no such aspect, polarity or attention.") for name in lacking
        ]
        first = next(iter(rank_words(tables[model], "mean", 1)["word"]), None)
        return {
            self.lists: join([_lists(tables), *notes]),
            self.evidence: "" if first is None else _word(result, first, chosen),
        }

    def _results(self, model: str, second: str, request: gr.Request) -> dict[str, Analysis]:
        visitor = self._services.visitor(request)
        ready = [name for name in chosen_models(model, second)[1:] if name in visitor.results]
        return {name: visitor.result(name) for name in [model, *ready]}

    def refilter(self, request: gr.Request, model: str, second: str, *filters: Any) -> Updates:
        return self._draw(self._results(model, second, request), _filter(*filters))

    def replot(self, request: gr.Request, model: str, _second: str, *filters: Any) -> PlotData:
        return _chart(self._services.visitor(request).result(model), _filter(*filters))

    def show_word(
        self, event: gr.EventData, request: gr.Request, model: str, second: str, *filters: Any
    ) -> str:
        sent, results = picked(event), self._results(model, second, request)
        result = results.get(str(sent.get("model")), results[model])
        return _word(result, str(sent.get("word")), _filter(*filters))

    def lexicon(self, request: gr.Request, model: str, second: str, *filters: Any) -> str:
        chosen = _filter(*filters)
        tables = [
            result.word_index.lexicon(chosen).assign(model=name)
            for name, result in self._results(model, second, request).items()
            if result.word_index.knows(chosen)
        ]
        if not tables:
            raise InputError(f"This model has no {chosen.attention} attention (n/a).")
        path = self._services.visitor(request).new_download("lexicon.csv")
        write_table(pd.concat(tables).round(4), path)
        return str(path)


def _chart(result: Analysis, chosen: WordFilter) -> PlotData:
    if chosen.attention not in result.corpus.info.attentions:
        return not_available(f"this model has no {chosen.attention} attention")
    strongest = strongest_words(result.word_index.table(chosen), MAX_POINTS)
    return words_chart(strongest, colour(chosen.polarity))


def _lists(tables: dict[str, pd.DataFrame]) -> Html:
    """The two rankings side by side or, for two models, the models side by side under each."""
    if all(words.empty for words in tables.values()):
        return tag("p.empty", "No word passes these filters.")
    sections = []
    for ranking, title, help_text in _RANKINGS:
        ranked = {name: rank_words(words, ranking, _TOP) for name, words in tables.items()}
        common = set.intersection(*(set(words["word"]) for words in ranked.values()))
        lists = [_list(name, words, common) for name, words in ranked.items()]
        if len(ranked) > 1:
            help_text += f" Both models list {len(common)}; the others are in bold."
            columns = (
                tag("div", tag("h4", n), shown) for n, shown in zip(ranked, lists, strict=True)
            )
            lists = [tag("div.pair.always", *columns)]
        sections.append(tag("div", heading(title, help_text), *lists))
    key = tag("p.muted", "◆ never seen in training")
    return join([tag("div.pair" if len(tables) == 1 else "div", *sections), key])


def _list(model: str, words: pd.DataFrame, common: set[str]) -> Html:
    rows = [
        [
            tag(
                "button.link.fills" + ("" if row["word"] in common else ".only"),
                row["word"][:40],
                "" if row["seen"] else tag("small", " ◆", title="never seen in training"),
                data_pick=pick(word=row["word"], model=model),
            ),
            f"{row['count']:,}",
            f"{row['weight']:.2f}",
        ]
        for row in words.to_dict("records")
    ]
    return table(["Word", "Times", "Weight"], rows, "figures.ranked")


def _word(result: Analysis, word: str, chosen: WordFilter) -> Html:
    names = plain_names(result.corpus.info.aspects)
    division = result.word_index.division(word, chosen.attention)
    rows = []
    for aspect, total, parts in division:
        segments = (
            tag(
                "span",
                style=f"width:{share:.1%};background:{colour(polarity)}",
                title=f"{labelled(polarity)}: {share:.0%}",
            )
            for polarity, _, share in parts
        )
        counts = (f"{labelled(polarity)[0]} {count:,}" for polarity, count, _ in parts)
        bar = tag("div.division", *segments)
        rows.append([names[aspect], bar, f"{total:.0%}", "  ".join(counts)])
    passages = result.word_index.passages(word, chosen, SHOWN_SENTENCES)
    return tag(
        "div.pair.word-detail",
        tag("div", tag("h3", f"“{word}” in its sentences"), passage_list(result.corpus, *passages)),
        tag(
            "div",
            heading("How its weight divides", "Among all aspects, whatever the filters."),
            table(["Aspect", "", "Share", "Times"], rows),
        ),
    )
