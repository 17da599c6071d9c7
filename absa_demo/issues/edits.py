"""The user's changes to the issues. They are kept by name, and applied in the order of making."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

import pandas as pd

from absa_demo.aspects.named import NamedAspect
from absa_demo.corpus.corpus import FINDINGS, MENTIONS, Corpus, Kind, places, table_of
from absa_demo.corpus.corrections import Correction, with_labels
from absa_demo.data.labels.codes import ABSENT
from absa_demo.issues.mentions import OTHER, SIDES
from absa_demo.issues.search import Matches, side_of, tidy_query
from absa_demo.schema import NEGATIVE, POSITIVE, InputError

MAX_ADDED = 20
_BORDERLINE = 10  # sentences that a search asks about at a time
Action = Literal["rename", "dismiss", "add"]


@dataclass(frozen=True)
class IssueEdit:
    """A change to an issue, a thing loved or a kind of harm. Workspaces store it."""

    action: Action
    name: str
    value: str = ""  # the new name, or the hints of an added issue with commas between

    def describe(self) -> str:
        done = {"rename": f"renamed to “{self.value}”", "dismiss": "dismissed", "add": "added"}
        return f"“{self.name}” was {done[self.action]}"


Edit = Correction | IssueEdit


class EditedIssues:
    """A corpus with the edits applied. An edit of an unknown name first adds it, by a search."""

    def __init__(
        self,
        corpus: Corpus,
        edits: Sequence[Edit],
        search: Callable[[Corpus, NamedAspect], Matches],
    ) -> None:
        self.corpus, self._search = corpus, search
        named = corpus.of_kind(*FINDINGS).drop_duplicates("name")
        self.kinds: dict[str, Kind] = dict(zip(named["name"], named["kind"], strict=True))
        self.added: list[str] = []
        self._dismissed: dict[str, tuple[Kind, pd.DataFrame]] = {}
        self._corrections: list[Correction] = []
        for is_correction, run in groupby(edits, lambda edit: isinstance(edit, Correction)):
            own = list(run)
            if is_correction:  # in bulk, since there may be thousands
                new = [e for e in own if isinstance(e, Correction) and e.kind == "issue"]
                self._corrections += new
                self.corpus = corrected(self.corpus, new, self.kinds | {OTHER: "complaint"})
            for edit in own:
                if isinstance(edit, IssueEdit):
                    self._apply(edit)

    def checked(self, action: Action, name: str, value: str, can_search: bool) -> IssueEdit:
        """Return the edit that a user asks for, or say why it cannot be made."""
        name = tidy_query(name)
        listed, is_dismissed = _find_name(name, self.kinds), _find_name(name, self._dismissed)
        if action not in ("rename", "dismiss", "add") or _find_name(name, [OTHER]):
            raise InputError(f"'{name}' cannot be changed in that way.")
        if action == "add" and listed:
            raise InputError(f"'{listed}' is listed already. Give yours another name.")
        if action != "add" and not listed and (is_dismissed or not can_search):
            raise InputError(f"There is no issue '{name:.60}'. Choose one of those listed.")
        if action == "add" and not is_dismissed and len(self.added) >= MAX_ADDED:
            raise InputError(f"You can add up to {MAX_ADDED} issues.")
        if action == "rename":
            value = tidy_query(value)
            other = _find_name(value, self.kinds)
            if _find_name(value, [OTHER]) or (
                listed and other and self.kinds[listed] != self.kinds[other]
            ):
                raise InputError(f"'{value}' is in another list, so the two cannot be merged.")
        return IssueEdit(action, listed or name, value)

    def searched(self, query: str) -> tuple[Corpus, pd.DataFrame]:
        """Return a corpus whose only mentions are a query's, and the borderline cases to ask about.

        The name of a listed finding gives that finding, so that one name has one count.
        """
        kind, found, borderline = self._search(self.corpus, NamedAspect(query))
        if name := _find_name(query, self.kinds):
            own = self.corpus.mentions[self._is_named(name)]
            corpus = self.corpus.with_mentions(table_of(MENTIONS, own, name=query))
        else:
            corpus = corrected(self.corpus.with_mentions(found), self._corrections, {query: kind})
        judged = corpus.mentions["key"][corpus.mentions["source"] == "user"]
        corpus = corpus.narrowed(corpus.reviews.index[corpus.reviews["understood"]])
        return corpus, borderline[~borderline["key"].isin(judged)][:_BORDERLINE]

    def _is_named(self, name: str) -> pd.Series:
        mentions = self.corpus.mentions
        return (mentions["name"] == name) & (mentions["kind"] == self.kinds[name])

    def _apply(self, edit: IssueEdit) -> None:
        hints = edit.value if edit.action == "add" else ""
        name = _find_name(edit.name, self.kinds) or self._add(edit.name, hints)
        mentions, kind = self.corpus.mentions, self.kinds[name]
        is_own = self._is_named(name)
        if edit.action == "dismiss":
            self._dismissed[name] = self.kinds.pop(name), mentions[is_own]
            self.corpus = self.corpus.with_mentions(mentions[~is_own])
        elif edit.action == "rename":
            new = _find_name(edit.value, self.kinds.keys() - {name}) or edit.value
            if self.kinds.get(new, kind) == kind:
                self.kinds[new] = self.kinds.pop(name)
                renamed = table_of(MENTIONS, mentions[is_own], name=new)
                merged = self.corpus.with_mentions(mentions[~is_own], renamed).mentions
                is_twice = merged.duplicated(["row", "start", "end", "kind", "name"])
                self.corpus = self.corpus.with_mentions(merged[~is_twice])

    def _add(self, name: str, hints: str) -> str:
        """Bring a dismissed issue back, or else search for a new one. Return its listed name."""
        corpus = self.corpus
        if dismissed := _find_name(name, self._dismissed):
            self.kinds[dismissed], mentions = self._dismissed.pop(dismissed)
            self.corpus = corpus.with_mentions(corpus.mentions, mentions)
            return dismissed
        query = NamedAspect(name, tuple(filter(None, map(str.strip, hints.split(",")))))
        kind, found, _ = self._search(corpus, query)
        if kind == "issue":
            praise = corpus.sentences[side_of(corpus.sentences) > 0]
            found = found[~places(found).isin(places(praise))]
        # The new issue takes its sentences away from the model's issues, so that it has no twin.
        old = corpus.mentions
        is_taken = old["kind"].isin(SIDES) & (old["source"] == "model")
        corpus = corpus.with_mentions(old[~(is_taken & places(old).isin(places(found)))], found)
        self.corpus = corrected(corpus, self._corrections, {name: kind})
        self.kinds[name] = kind
        self.added.append(name)
        return name


def corrected(corpus: Corpus, corrections: Sequence[Correction], kinds: dict[str, Kind]) -> Corpus:
    """Apply the corrections of the findings in `kinds`, which gives each name's kind."""
    labels = []
    for correction in corrections:
        for given, label in correction.labels.items():
            if correction.kind == "issue" and (name := _find_name(given, kinds)):
                polarity = POSITIVE if kinds[name] == "loved" else NEGATIVE
                labels.append(
                    (correction, kinds[name], name, ABSENT if label == ABSENT else polarity)
                )
    return with_labels(corpus, labels)


def _find_name(name: str, names: Iterable[str]) -> str | None:
    """Return the one of `names` that differs from `name` at most in case."""
    return next((known for known in names if known.casefold() == name.casefold()), None)
