"""Stop words, which carry grammar and no opinion, and the dictionary forms of the other words."""

from functools import lru_cache

import simplemma

from absa_demo.schema import is_word
from absa_demo.text.tokens import word_keys

NEGATIONS = frozenset("not n't no never hardly isnt wasnt dont didnt 不 没 没有".split())

# Published lists drop "good", "best" and "well", which a reader of reviews is looking for.
_ENGLISH = """
    a an the this that these those some any each all both another other such
    i me my mine myself we us our ours you your yours he him his she her hers it its itself they
    them their theirs who whom whose which what there here
    am is are was were be been being has have had having do does did will would shall should can
    could may might must ca wo 's 'm 'd 'll 're 've s t m d ll re ve
    and or but nor so yet if because as than then though although while when where how why
    of in on at to for from by with about into onto over under up down out off through after before
    very too also just really quite even only more most much
"""
_CHINESE = """
    的 地 得 了 着 过 是 在 有 和 与 及 或 也 都 就 还 又 很 太 挺 吧 啊 呢 吗 呀 哦 我 你 他 她 它
    我们 这 那 这个 那个 一个 但 但是 而且 不过 就是 还是 把 被 给 对 比较 非常 会 要
"""
_STOP_WORDS = frozenset((_ENGLISH + _CHINESE).split()) | NEGATIONS


def is_filler(word: str) -> bool:
    """Say if a token is a stop word or punctuation."""
    return word in _STOP_WORDS or not is_word(word)


@lru_cache(maxsize=100_000)
def lemma(word: str) -> str:
    """Return "movie" for "movies". A word that is not English stays as it is."""
    try:
        return simplemma.lemmatize(word, "en").lower()
    except ValueError:  # an empty word
        return word


def content_lemmas(text: str) -> frozenset[str]:
    """Return the dictionary forms of an English text's words, without the stop words."""
    return frozenset(lemma(word) for word in word_keys(text) if not is_filler(word))
