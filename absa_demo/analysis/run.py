"""A run over a file of reviews, in steps. It can be left after any step, and go on later."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, Literal

import pandas as pd
from tqdm.auto import tqdm

from absa_demo.analysis.analysis import Analysis
from absa_demo.analysis.auto import MULTILINGUAL_MODEL, Load, reader_for
from absa_demo.analysis.predictions import (
    Cell,
    chunks,
    domain_notes,
    model_notes,
    predict_reviews,
    require_detection,
    shuffled_cells,
)
from absa_demo.analysis.reading import Reading, with_progress
from absa_demo.corpus.building import CorpusBuilder
from absa_demo.corpus.corpus import SENTENCES, Corpus, join_corpora, table_of
from absa_demo.data.reviews.reviews import Reviews
from absa_demo.inference.analyzer import Analyzer
from absa_demo.issues.mentions import Groups, find_issues, with_issues
from absa_demo.schema import ANALYZED, InputError
from absa_demo.text.language import UNREADABLE

# Calls a function on a model and each chunk, and yields the results in order: here, or on Ray.
Mapper = Callable[[Analyzer, Callable[[Analyzer, Any], Any], list[Any]], Iterable[Any]]
Chunk = list[tuple[int, list[Cell], bool]]  # each review's row, cells, and need of a meaning

GROUPED_REVIEWS = 20_000  # issues are found in a sample of so many, and the rest are assigned


def read_chunk(analyzer: Analyzer, chunk: Chunk, aspects: bool) -> Corpus:
    """Return the corpus of some reviews. Its `reviews` only say what became of each."""
    builder = CorpusBuilder(
        analyzer.info, analyzer.checkpoint.vocabulary.training_words, words=True
    )
    outcomes = {}
    predictions = predict_reviews(analyzer, [cells for _, cells, _ in chunk])
    for (row, _, needs_meaning), review in zip(chunk, predictions, strict=True):
        language = review.prediction.other_language
        # A model of one language leaves a review in another to the multilingual one.
        understood = needs_meaning and (not language or bool(analyzer.config.languages))
        meanings = understood and language not in UNREADABLE
        builder.add(row, review.prediction, review.columns, aspects, meanings=meanings)
        outcomes[row] = language, understood
    return builder.finish(
        pd.DataFrame(outcomes.values(), list(outcomes), ["language", "understood"])
    )


def map_here(
    analyzer: Analyzer, work: Callable[[Analyzer, Any], Any], parts: Iterable[Any]
) -> Iterable[Any]:
    return (work(analyzer, part) for part in parts)


class Run:
    """Has the `analyzer` find aspects, and a reader judge complaints: the same model, if it can."""

    def __init__(
        self,
        analyzer: Analyzer,
        file: Reviews,
        earlier: Analysis | None = None,
        *,
        complaints: bool = True,
        load: Load = Analyzer.from_pretrained,
        lean: bool = False,
    ) -> None:
        """What an `earlier` analysis has read of this file is not read again.

        `load` gives the bundled readers. A `lean` run keeps what a report needs and no more: it
        cannot be searched, and has no word lists.
        """
        require_detection(analyzer)
        analyzer.prepare()  # or its time would count towards the time left
        self.analyzer, self._file, self._lean = analyzer, file, lean
        self._load: Load = lambda name: analyzer if name == analyzer.name else load(name)
        self._cells = shuffled_cells(file)
        self._reader = _reader_beside(analyzer, file) if complaints else ""
        self._domain_notes = domain_notes(analyzer, file)
        self._start = kept = self._still_valid(earlier)
        self._parts, self._languages = [kept.corpus], kept.languages.copy()
        reviews = kept.corpus.reviews
        self._analyzed = set(reviews.index[reviews["status"] == ANALYZED])
        self._understood = set(reviews.index[reviews["understood"]])
        self._groups: Groups | None = kept.groups if kept.is_complete and kept.issue_model else None
        self._obstacle, self._is_complete = "", False
        self.doing: Literal["aspects", "issues"] = "aspects"
        self.total, self.seconds_left = len(self._cells), 0.0

    def _still_valid(self, earlier: Analysis | None) -> Reading:
        """Return the aspects that this model has found, and what this reader has understood."""
        name, info, rows = self.analyzer.name, self.analyzer.info, self._file.rows
        kept = earlier and earlier.reading.of_rows(rows)
        if not kept:
            return Reading(name, Corpus.empty(info, with_progress(rows, [], [])))
        corpus = kept.corpus
        if (kept.model, corpus.info) != (name, info):
            reviews = with_progress(rows, [], corpus.reviews.index[corpus.reviews["understood"]])
            corpus = corpus.with_mentions(corpus.mentions[corpus.mentions["kind"] != "aspect"])
            corpus = replace(corpus.without_words(), info=info, reviews=reviews)
            kept = replace(kept, languages=Counter())
        if kept.issue_model != self._reader:
            sentences = table_of(
                SENTENCES, corpus.sentences[["row", "column", "start", "end", "key"]]
            )
            corpus = corpus.with_mentions(corpus.of_kind("aspect")).without_vectors()
            corpus = replace(
                corpus, reviews=corpus.reviews.assign(understood=False), sentences=sentences
            )
            kept = replace(kept, issue_model="", groups={})
        return replace(kept, corpus=corpus)

    @property
    def done(self) -> int:
        """The number of reviews, of the `total`, that are through what the run is `doing`."""
        return len(self._analyzed if self.doing == "aspects" else self._understood)

    def steps(self, mapper: Mapper = map_here) -> Iterator[int]:
        """Read the remaining reviews a chunk at a time, and yield the number in each chunk."""
        yield from self._read(self.analyzer, self._analyzed, mapper)
        for name in dict.fromkeys([self._reader, MULTILINGUAL_MODEL] if self._reader else []):
            if len(self._understood) < self.total:
                self.doing = "issues"
                try:
                    reader = self._prepared_reader(name)
                except InputError as error:
                    self._obstacle = str(error)
                    break
                yield from self._read(reader, self._understood, mapper)
        self._is_complete = True

    def _prepared_reader(self, name: str) -> Analyzer:
        reader = self._load(name)
        if not reader.info.reads_complaints:
            raise InputError(f"The model {name} does not read for complaints.")
        reader.prepare()
        return reader

    def _read(self, model: Analyzer, finished: set[int], mapper: Mapper) -> Iterator[int]:
        for_aspects = self.doing == "aspects"
        reads = not for_aspects or model.name == self._reader
        todo = [
            (row, cells, reads and row not in self._understood)
            for row, cells in self._cells.items()
            if row not in finished
        ]
        texts = self._file.rows["text"][[row for row, *_ in todo]].tolist()
        cut = [todo[chunk] for chunk in chunks(texts, model)]
        started, read = time.monotonic(), 0
        for part in mapper(model, partial(read_chunk, aspects=for_aspects), cut) if cut else ():
            self._add(part, for_aspects)
            read += len(part.reviews)
            self.seconds_left = (time.monotonic() - started) * (len(todo) / read - 1)
            yield len(part.reviews)

    def _add(self, part: Corpus, for_aspects: bool) -> None:
        outcomes = part.reviews
        if for_aspects:
            self._analyzed.update(outcomes.index)
            self._languages.update(outcomes["language"].dropna())
        self._parts.append(part.without_words() if self._lean else part)
        if outcomes["understood"].any():
            self._understood.update(outcomes.index[outcomes["understood"]])
            if not self._lean or len(self._understood) < GROUPED_REVIEWS:
                self._groups = None
            elif self._groups is None:
                self._parts = [self._with_issues_found().without_vectors()]
            else:
                self._parts[-1] = with_issues(self._parts[-1], self._groups).without_vectors()

    def _joined(self) -> Corpus:
        reviews = with_progress(self._file.rows, self._analyzed, self._understood)
        self._parts = [join_corpora(self._parts, reviews)]
        return self._parts[0]

    def _with_issues_found(self) -> Corpus:
        corpus = self._joined()
        sample = corpus.narrowed(pd.Index(list(islice(self._cells, GROUPED_REVIEWS))))
        self._groups = find_issues(sample, self._load(self._reader), self._start.groups)
        return with_issues(corpus, self._groups)

    def analysis(self) -> Analysis:
        """Return the results so far. The remaining reviews have the status "not reached"."""
        if self._understood and self._groups is None:
            self._parts = [self._with_issues_found()]
        analyzer, languages = self.analyzer, self._languages.copy()
        reading = Reading(
            model=analyzer.name,
            corpus=self._joined(),
            is_complete=self._is_complete,
            fits=not self._domain_notes and 2 * languages.total() <= len(self._analyzed),
            notes=(*self._domain_notes, *model_notes(analyzer, languages)),
            languages=languages,
            issue_model=self._reader if self._understood else "",
            obstacle=self._obstacle,
            # The issues of a sample are found again when there is more to go by.
            groups=(self._groups or {}) if self._is_complete else self._start.groups,
        )
        return Analysis(self._file, reading, load_model=self._load)

    def finish(self, progress: bool = False, mapper: Mapper = map_here) -> Analysis:
        """Take all the steps, with a progress bar if one is asked for."""
        with tqdm(total=self.total, unit=" reviews", disable=not progress) as bar:
            for _ in self.steps(mapper):
                if bar.n > self.done:
                    bar.reset()
                    bar.set_description("Issues")
                bar.update(self.done - bar.n)
        return self.analysis()


def _reader_beside(analyzer: Analyzer, file: Reviews) -> str:
    """Return the name of the model that reads for complaints: the analyzer's own, if it can."""
    fitting = reader_for(file.sample)
    knows_language = bool(analyzer.config.languages) or fitting != MULTILINGUAL_MODEL
    return analyzer.name if analyzer.info.reads_complaints and knows_language else fitting
