"""Which language a text is in."""

from collections.abc import Iterable
from functools import cache
from itertools import islice

from py3langid.langid import MODEL_FILE, LanguageIdentifier

_NAMES = {
    "ar": "Arabic", "cs": "Czech", "da": "Danish", "de": "German", "el": "Greek", "en": "English",
    "es": "Spanish", "fi": "Finnish", "fr": "French", "he": "Hebrew", "hi": "Hindi",
    "id": "Indonesian", "it": "Italian", "ja": "Japanese", "ko": "Korean", "ms": "Malay",
    "nl": "Dutch", "no": "Norwegian", "pl": "Polish", "pt": "Portuguese", "ro": "Romanian",
    "ru": "Russian", "sv": "Swedish", "th": "Thai", "tr": "Turkish", "uk": "Ukrainian",
    "vi": "Vietnamese", "zh": "Chinese",
}  # fmt: skip
# The library holds all languages equally likely, so a short Chinese review might as well be Wu.
_RARE_PRIOR = 0.05


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def identify(text: str) -> tuple[str, float]:
    """A language code and its probability."""
    odds = {
        code: float(probability) * (1 if code in _NAMES else _RARE_PRIOR)
        for code, probability in _identifier().rank(text[:5000])
    }
    code = max(odds, key=odds.__getitem__)
    return code, odds[code] / sum(odds.values())


def main_language(texts: Iterable[str]) -> str:
    return identify(" ".join(text[:100] for text in islice(texts, 100)))[0]


def language_names(codes: Iterable[str]) -> str:
    return ", ".join(map(language_name, codes))


def language_name(code: str) -> str:
    return _NAMES.get(code, f"the language with code '{code}'")
