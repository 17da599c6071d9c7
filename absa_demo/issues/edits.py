"""What a user has changed about the issues: their names, which are dismissed, and further ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from absa_demo.aspects.cues import cues_from
from absa_demo.aspects.issue_lists import Theme
from absa_demo.aspects.syntax import NamedAspect, parse_aspect
from absa_demo.schema import InputError

MAX_ADDED = 20


def own_theme(aspect: NamedAspect) -> Theme:
    """Return the issue for a name and hints that a user typed."""
    return Theme(aspect.name, "issue", aspect.hints, cues_from([aspect.name, *aspect.hints]))


@dataclass(frozen=True)
class Edits:
    """Each method takes the themes that were read, and names as the user sees them."""

    renamed: tuple[tuple[str, str], ...] = ()  # a theme's own name, and the one that is shown
    dismissed: tuple[str, ...] = ()  # own names
    added: tuple[str, ...] = ()  # each as `name: hint, hint`
    denied: tuple[tuple[str, str], ...] = ()  # a theme's own name, and a sentence that lacks it

    @property
    def added_themes(self) -> tuple[Theme, ...]:
        return tuple(own_theme(parse_aspect(entry)) for entry in self.added)

    def shown(self, themes: Sequence[Theme]) -> dict[Theme, str]:
        """Return the name under which each theme that is not dismissed is shown."""
        names = dict(self.renamed)
        return {t: names.get(t.name, t.name) for t in themes if t.name not in self.dismissed}

    def rename(self, themes: Sequence[Theme], old: str, new: str) -> "Edits":
        """Give an issue another name. If another has that name, the two become one."""
        if not str(new or "").strip():
            raise InputError("Type the new name first.")
        name, renamed = parse_aspect(str(new).replace(":", " -")).name, self._behind(themes, old)
        for theme, shown in self.shown(themes).items():
            if shown.casefold() == name.casefold() and theme not in renamed:
                if theme.kind != renamed[0].kind:
                    raise InputError(f"'{shown}' is in another list, so the two cannot be merged.")
                name = shown
        names = dict(self.renamed) | {theme.name: name for theme in renamed}
        return replace(self, renamed=tuple(names.items()))

    def dismiss(self, themes: Sequence[Theme], name: str) -> "Edits":
        names = (theme.name for theme in self._behind(themes, name))
        return replace(self, dismissed=(*self.dismissed, *names))

    def deny(self, themes: Sequence[Theme], name: str, sentence: str) -> "Edits":
        """Take one sentence out of an issue."""
        pairs = ((theme.name, sentence) for theme in self._behind(themes, name))
        return replace(self, denied=tuple(dict.fromkeys([*self.denied, *pairs])))

    def add(self, themes: Sequence[Theme], entry: str) -> "Edits":
        """Add an issue. The name of a dismissed one brings that back."""
        if not str(entry or "").strip():
            raise InputError("Type the issue first, as in 'Broken lift: elevator, stairs'.")
        aspect, names = parse_aspect(entry), dict(self.renamed)
        key = aspect.name.casefold()
        hidden = [n for n in self.dismissed if key in (n.casefold(), names.get(n, n).casefold())]
        if hidden:
            return replace(self, dismissed=tuple(n for n in self.dismissed if n not in hidden))
        taken = [*(theme.name for theme in (*themes, *self.added_themes)), *names.values()]
        if key in map(str.casefold, taken):
            raise InputError(f"'{aspect.name}' is looked for already. Give yours another name.")
        if len(self.added) >= MAX_ADDED:
            raise InputError(f"You can add up to {MAX_ADDED} issues.")
        return replace(self, added=(*self.added, str(aspect)))

    def _behind(self, themes: Sequence[Theme], name: str) -> list[Theme]:
        shown = self.shown(themes)
        if found := [theme for theme in shown if shown[theme].casefold() == str(name).casefold()]:
            return found
        raise InputError(f"There is no issue '{name!s:.60}'. Choose one of those that are listed.")
