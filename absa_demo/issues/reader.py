"""Reads the sentences of reviews for the issues of their domain, with a model that takes names."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd
from tqdm.auto import tqdm

from absa_demo.analysis.corpus import Corpus
from absa_demo.analysis.fitting import language_of, list_by_votes, model_for
from absa_demo.aspects.cues import has_cue
from absa_demo.aspects.domains import likeliest_list, spread
from absa_demo.aspects.harms import HARMS
from absa_demo.aspects.issue_lists import GENERAL, Theme, ready_themes
from absa_demo.aspects.ready import ready_lists
from absa_demo.aspects.syntax import NamedAspect
from absa_demo.checkpoint.locate import bundled_configs
from absa_demo.data.reviews.reviews import Reviews
from absa_demo.inference.analyzer import Analyzer
from absa_demo.issues.discovery import discover
from absa_demo.issues.edits import Edits, own_theme
from absa_demo.issues.fallback import reading_from_aspects
from absa_demo.issues.judging import OVERALL, Judgement, judge
from absa_demo.issues.reading import MATCHES, SENTENCES, Reading, as_table
from absa_demo.issues.sentences import key_of, split_reviews
from absa_demo.schema import InputError
from absa_demo.text.names import plain_names

_SENTENCES_A_STEP = 128  # under a second, so that Stop answers soon
_TEXTS_THAT_VOTE, _CHARACTERS_THAT_VOTE = 150, 400


class IssueRun:
    """Reads each distinct sentence once. It can be left after any step, and go on later."""

    def __init__(
        self,
        reader: Analyzer,
        reviews: Reviews,
        aspects: Sequence[NamedAspect] = (),
        edits: Edits | None = None,
        earlier: Reading | None = None,
    ) -> None:
        """`aspects` are those that the user named. What `earlier` has judged is not read again."""
        self._reader, self._reviews = reader, reviews
        self._is_english = language_of(reviews.sample) == "en"
        listed = _list_with(aspects)
        self._domain = listed or (earlier and earlier.domain) or self._guess_domain()
        self._listed = (*ready_themes(self._domain), *HARMS)
        self._added = (edits or Edits()).added_themes
        taken = {theme.name.casefold() for theme in (*self._listed, *self._added)}
        names = plain_names([aspect.name for aspect in aspects])
        own = (own_theme(replace(aspect, name=names[aspect.name])) for aspect in aspects)
        self._own = () if listed else tuple(t for t in own if t.name.casefold() not in taken)
        config = reader.config
        self._signature = f"{key_of(repr((reader.name, config.threshold, self._listed))):x}"
        self._sentences = split_reviews(reviews, config.language, config.reads)
        self._judged: dict[int, Judgement] = {}
        self._settled: dict[Theme, set[int]] = {t: set() for t in (*self._added, *self._own)}
        if earlier and earlier.signature == self._signature:
            self._take_over(earlier)
        self._unread = [key for key in self._sentences.distinct if key not in self._judged]
        self.total, self.done, self.seconds_left = len(self._unread), 0, 0.0

    def _guess_domain(self) -> str:
        sample = self._reviews.sample
        if self._is_english:
            return ready.name if (ready := likeliest_list(sample)) else GENERAL
        texts = [text[:_CHARACTERS_THAT_VOTE] for text in spread(sample, _TEXTS_THAT_VOTE)]
        return list_by_votes(self._reader, texts).name

    def _take_over(self, earlier: Reading) -> None:
        known = earlier.sentences[["key", "side", "confidence"]].drop_duplicates("key")
        for key, side, confidence in known.itertuples(index=False):
            if key in self._sentences.distinct:
                self._judged[key] = Judgement(side, confidence, {})
        further = [theme for theme in self._settled if theme in earlier.themes]
        self._settled |= {theme: set(self._judged) for theme in further}
        kept = {theme.name for theme in (*self._listed, *further)}
        for key, name, strength in earlier.matches.itertuples(index=False):
            if name in kept and key in self._judged:
                self._judged[key].strengths[name] = strength

    def steps(self) -> Iterator[int]:
        """Read the remaining sentences, and yield the number in each step."""
        started = time.monotonic()
        for keys, judgements in self._read(self._unread[self.done :], self._listed):
            self._judged.update(zip(keys, judgements, strict=True))
            self.done += len(keys)
            self.seconds_left = (time.monotonic() - started) * (self.total / self.done - 1)
            yield len(keys)
        for theme, settled in self._settled.items():
            for keys, judgements in self._read(self._candidates(theme, settled), [theme]):
                for key, judgement in zip(keys, judgements, strict=True):
                    if theme.name in judgement.strengths:
                        self._judged[key].strengths[theme.name] = judgement.strengths[theme.name]
                yield 0
            settled.update(self._judged)

    def _candidates(self, theme: Theme, settled: set[int]) -> list[int]:
        """Return the only sentences that a user's own issue can be in.

        An aspect such as "staff" is broad, so it gets no sentence that a finer issue has.
        """
        found = []
        for key, (side, _, strengths) in self._judged.items():
            is_left = side < 0 and not strengths
            is_cued = theme in self._added and has_cue(
                theme.cues, self._sentences.distinct[key].words
            )
            if key not in settled and (is_left or is_cued):
                found.append(key)
        return found

    def _read(
        self, keys: list[int], themes: Sequence[Theme]
    ) -> Iterator[tuple[list[int], list[Judgement]]]:
        if not keys:
            return
        aspects = [*(theme.aspect for theme in themes), OVERALL]
        if len(themes) == 1 and themes[0].name.casefold() == OVERALL.name:
            aspects[-1] = replace(OVERALL, name="in general")
        analyzer = self._reader.with_aspects(aspects)
        for first in range(0, len(keys), _SENTENCES_A_STEP):
            step = keys[first : first + _SENTENCES_A_STEP]
            sentences = [self._sentences.distinct[key] for key in step]
            pairs = zip(analyzer.predict(s.text for s in sentences), sentences, strict=True)
            yield step, [judge(*pair, themes, self._is_english) for pair in pairs]

    def reading(self) -> Reading:
        """Return what has been read so far."""
        judged = self._judged
        sides = pd.DataFrame(
            [(key, *each[:2]) for key, each in judged.items()],
            columns=["key", "side", "confidence"],
        ).astype({"key": "int64"})
        sentences = self._sentences.places.merge(sides, on="key").astype(SENTENCES)
        matches: list[tuple[object, ...]] = [
            (key, *match) for key, each in judged.items() for match in each.strengths.items()
        ]
        further = [theme for theme, settled in self._settled.items() if len(settled) == len(judged)]
        themes = (*self._listed, *further)
        taken = {theme.name for theme in themes}
        found = {n: keys for n, keys in self._discover(sentences).items() if n not in taken}
        matches += [(key, name, 1.0) for name, keys in found.items() for key in sorted(keys)]
        foreign = (
            "These reviews are not in English, so their issues rest on the model alone, and no new "
            "ones are looked for. Expect more mistakes, and possible harm may be missed."
        )
        return Reading(
            model=self._reader.name,
            domain=self._domain,
            signature=self._signature,
            themes=(*themes, *(Theme(name, "issue") for name in found)),
            discovered=tuple(found),
            columns=self._sentences.columns,
            notes=() if self._is_english else (foreign,),
            sentences=sentences,
            matches=as_table(matches, MATCHES),
        )

    def _discover(self, sentences: pd.DataFrame) -> dict[str, set[int]]:
        if not self._is_english:
            return {}
        uses = Counter(sentences.drop_duplicates(["key", "row"])["key"].tolist())
        complaints = {key for key, each in self._judged.items() if each.side < 0}
        # A match with no cue is the model's nearest guess, which a new issue may better.
        left = {k for k in complaints if max(self._judged[k].strengths.values(), default=0) < 1}
        distinct = {key: self._sentences.distinct[key] for key in self._judged}
        return discover(distinct, uses, complaints, left, sentences["row"].nunique())


def _list_with(aspects: Sequence[NamedAspect]) -> str | None:
    """Return the name of the ready list that these aspects are, if they are one."""
    names = [aspect.name for aspect in aspects]
    lists = ready_lists().values()
    return next((r.name for r in lists if [aspect.name for aspect in r.aspects] == names), None)


def _named_by_user(analyzer: Analyzer) -> tuple[NamedAspect, ...]:
    """Return its aspects, unless they are only those that a bundled model comes with."""
    bundled = bundled_configs().get(analyzer.name)
    return () if bundled and bundled.aspects == analyzer.aspects else analyzer.named_aspects


def read_issues(
    reviews: Reviews,
    corpus: Corpus,
    edits: Edits,
    chosen: Analyzer | None,
    earlier: Reading | None,
    progress: bool,
) -> Reading:
    """Read with the chosen model if it takes names, else with a bundled one, or else fall back."""
    try:
        if chosen and chosen.takes_names:
            reader, aspects = chosen, _named_by_user(chosen)
        else:
            device = str(chosen.device) if chosen else None
            reader, aspects = Analyzer.from_pretrained(model_for(reviews.sample), device=device), ()
        reader.prepare()
    except InputError as error:
        why = f"The model that reads for finer ones could not be loaded. {error}"
        return reading_from_aspects(reviews, corpus, edits, why)
    run = IssueRun(reader, reviews, aspects, edits, earlier)
    with tqdm(total=run.total, desc="Issues", unit=" sentences", disable=not progress) as bar:
        for count in run.steps():
            bar.update(count)
    return run.reading()
