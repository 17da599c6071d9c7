"""Training sentences that say whether they complain: model-labelled, model-written, or weak."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from absa_demo.text.tokens import read_words, word_keys
from recipes.any_aspect import bank
from recipes.any_aspect.reading import read_lines, read_set
from recipes.any_aspect.sentences import Mention, Says, Sentence

_MAX_WORDS = 48
_COMPLAINING_ACTS = {"complaint", "bug report", "feature request"}
_WITH_ACTS = ("complaints-tweets", "maalej-app-reviews", "panichella-app-sentences")


def split(text: str) -> list[str]:
    parts = read_words(text, "sentence", "en", ("en",))
    return [text[part.starts[0] : part.ends[-1]] for part in parts if len(part.keys) <= _MAX_WORDS]


def labelled_texts(data: Path, domain: bank.Domain) -> list[tuple[str, bank.Entry]]:
    """Return the sentences that a domain's labels belong to, each with its label."""
    if domain.is_written:
        return [(entry.text, entry) for entry in domain.entries]
    source = domain.name.split()[0]
    if (path := data / f"{source}.jsonl.gz").exists():
        texts = [row["text"] for row in read_lines(path)]
    else:
        texts = [text.text for text in read_set(data, source)]
    sentences = {bank.checksum(part): part for text in texts for part in split(text)}
    return [(sentences[entry.text], entry) for entry in domain.entries if entry.text in sentences]


def as_sentences(domain: bank.Domain, texts: Iterable[tuple[str, bank.Entry]]) -> list[Sentence]:
    sentences = []
    for text, entry in texts:
        words, topics = tuple(word_keys(text)), {}
        terms: dict[str, Mention] = {}
        for key, polarity in entry.aspects.items():
            # Two spellings can share a checksum, and then the place may lie past the end.
            place = frozenset(at for at in range(len(words)) if at == entry.things.get(key))
            topics[domain.topic(key)] = mention = Mention(polarity, place, frozenset())
            terms |= {words[at]: mention for at in place}
        absent = frozenset(map(domain.topic, domain.aspects)).difference(topics)
        says = Says(*bank.KINDS[entry.kind], harm=entry.harm, name=entry.name)
        sentences.append(Sentence(words, topics, terms, absent, says=says))
    return sentences


def names_as_sentences(sentences: Iterable[Sentence]) -> list[Sentence]:
    """Return each name of an issue or a thing loved, so that it gets a vector as a query would."""
    named = {each.says.name: each.says.complaint for each in sentences if each.says.name}
    return [
        Sentence(tuple(word_keys(name)), says=Says(complaint, 1 - complaint, 1.0, name=name))
        for name, complaint in named.items()
        if complaint is not None
    ]


def weakly_labelled(data: Path, left_out: Iterable[str]) -> Iterator[Sentence]:
    """Yield the sentences that a review's stars, or a label of the whole text, speak for."""
    for path in sorted((data / "rated").glob("*.gz")):
        if not any(word in path.name for word in left_out):
            for row in read_lines(path):
                parts = split(row["text"])
                if row["rating"] == 5 and len(parts) <= 2:
                    yield from (_weak(part, 0.03) for part in parts)
                elif row["rating"] <= 2 and len(parts) == 1:
                    yield _weak(parts[0], 0.95)
    for name in _WITH_ACTS:
        for row in read_lines(data / "speech-acts" / f"{name}.jsonl.gz"):
            complains = _COMPLAINING_ACTS.intersection(row["labels"])
            if complains and row["split"] == "train" and len(parts := split(row["text"])) == 1:
                yield _weak(parts[0], 0.97)


def _weak(text: str, complaint: float) -> Sentence:
    return Sentence(tuple(word_keys(text)), says=Says(complaint))
