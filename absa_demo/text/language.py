"""Which language a text is in."""

from collections.abc import Iterable
from functools import cache
from itertools import islice

from py3langid.langid import MODEL_FILE, LanguageIdentifier

LANGUAGE_NAMES = {
    "am": "Amharic",
    "ar": "Arabic", "cs": "Czech", "da": "Danish", "de": "German", "el": "Greek", "en": "English",
    "es": "Spanish", "fi": "Finnish", "fr": "French", "he": "Hebrew", "hi": "Hindi",
    "id": "Indonesian", "it": "Italian", "ja": "Japanese", "ko": "Korean", "ms": "Malay",
    "nl": "Dutch", "no": "Norwegian", "pl": "Polish", "pt": "Portuguese", "ro": "Romanian",
    "ru": "Russian", "sv": "Swedish", "th": "Thai", "tr": "Turkish", "uk": "Ukrainian",
    "vi": "Vietnamese", "zh": "Chinese",
}  # fmt: skip
# The multilingual model's base was taught no language in these scripts. It would only guess.
UNREADABLE = ("am", "as", "bn", "dz", "km", "kn", "lo", "ml", "or", "pa", "si", "ta", "te")
# The commonest words of other languages in the Latin alphabet. A large English vocabulary holds
# many of them, from names, menus and stray foreign reviews.
_COMMON_ELSEWHERE = """
    el la los las un una es son muy y de del que en con por para pero lo se su al mas más bien mal
    le les du des et est une pas très tres je nous au aux pour avec mais sont bon bonne
    der die das und ist sehr nicht ein eine mit war gut ich wir aber auch zu es den
    il e è di che non molto per ma sono della buono o os da em um uma não muito com bom boa foi
    het een van niet zeer heel maar op te voor goed ve bir çok bu ama dan yang tidak
    och är det og er ikke på jest nie się bardzo
"""
NOT_ENGLISH = frozenset(_COMMON_ELSEWHERE.split())
# The weight of a language that is not named above, set by eye. Without it, the library takes short
# Chinese reviews for Wu.
_RARE_PRIOR = 0.05


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def identify(text: str) -> tuple[str, float]:
    """Return the code of the likeliest language, and its probability."""
    odds = {
        code: float(probability) * (1 if code in LANGUAGE_NAMES else _RARE_PRIOR)
        for code, probability in _identifier().rank(text[:5000])
    }
    code = max(odds, key=odds.__getitem__)
    return code, odds[code] / sum(odds.values())


def main_language(texts: Iterable[str]) -> str:
    return identify(" ".join(text[:100] for text in islice(texts, 100)))[0]


def language_names(codes: Iterable[str]) -> str:
    return ", ".join(map(language_name, codes))


def language_name(code: str) -> str:
    return LANGUAGE_NAMES.get(code, f"the language with code '{code}'")
