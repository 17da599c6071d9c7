"""Lessons in other languages, which give a sentence the `Meaning` of its English original."""

import gzip
import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from absa_demo import Analyzer
from absa_demo.models.batch import Batch
from absa_demo.models.heads.named_capsules import NamedCapsules
from absa_demo.models.network import Network
from absa_demo.schema import Meaning
from absa_demo.text.tokens import fingerprint, word_keys
from recipes.any_aspect import bank, complaints
from recipes.any_aspect.reading import Opinion, names_of, read_lines
from recipes.any_aspect.sentences import POLARITIES, Mention, Says, Sentence, says_of
from recipes.any_aspect.sets import MABSA

MABSA_LANGUAGES = ("ar", "de", "es", "id", "th", "tr", "zh")  # Japanese is kept for testing
_MAX_WORDS, _ALIGNED_ON, _AT_ONCE, _RIDGE = 40, 4000, 50, 0.02


def from_mabsa(data: Path, teacher: Analyzer, taken: set[str], count: int) -> list[Sentence]:
    """Return translated sentences, with people's labels of aspects and the teacher's meaning."""
    english = {row["id"]: row for row in read_lines(data / "mabsa/en.jsonl.gz")}
    taken = taken | {fingerprint(r["text"]) for r in english.values() if r["split"] != "train"}
    rows = [
        row
        for language in MABSA_LANGUAGES
        for row in read_lines(data / f"mabsa/{language}.jsonl.gz")
        if row["domain"] in MABSA
        and taken.isdisjoint(map(fingerprint, (row["text"], english[row["id"]]["text"])))
    ]
    random.Random(0).shuffle(rows)
    words = [tuple(word_keys(row["text"])) for row in rows]
    kept = [(row, own) for row, own in zip(rows, words, strict=True) if 0 < len(own) <= _MAX_WORDS]
    predictions = teacher.predict(english[row["id"]]["text"] for row, _ in kept[:count])
    sentences = []
    for (row, own), prediction in zip(kept, predictions, strict=False):
        topics = {
            name: Mention(polarity if polarity in POLARITIES else None, frozenset(), frozenset())
            for category, polarity in row["labels"].items()
            for name in names_of(Opinion(None, category, polarity, None), MABSA[row["domain"]])
        }
        meanings = [each.meaning for each in prediction.sentences if each.meaning]
        says = _taught(max(meanings, key=lambda m: m.complaint), says_of(row["labels"].values()))
        absent = frozenset(MABSA[row["domain"]]).difference(topics)
        sentences.append(Sentence(own, topics, absent=absent, says=says))
    return sentences


def from_bank(teacher: Analyzer, taken: set[str], passes: int) -> list[Sentence]:
    """Return the model-written translations of the bank, each a line of `checksum text`."""
    originals = {
        bank.checksum(entry.text): (domain, entry)
        for domain in bank.written_domains()
        for entry in domain.entries
    }
    content = gzip.decompress(Path(__file__).with_name("translations.txt.gz").read_bytes())
    lines = [line.split(" ", 1) for line in content.decode().splitlines()]
    lines = [line for line in lines if fingerprint(line[1]) not in taken]
    vectors = teacher.vectors([originals[key][1].text for key, _ in lines])
    sentences = []
    for (key, text), vector in zip(lines, vectors, strict=True):
        domain, entry = originals[key]
        [sentence] = complaints.as_sentences(domain, [(text, entry)])
        says = replace(sentence.says, vector=torch.from_numpy(vector))
        sentences.append(replace(sentence, says=says))
    return sentences * passes


def from_foreign(data: Path, teacher: Analyzer, taken: set[str], passes: int) -> list[Sentence]:
    """Return sentences that have no English original, so that their vector is their issue's."""
    sentences = [
        sentence
        for domain in (*bank.labelled_domains(), *bank.written_domains())
        if domain.name.endswith(bank.FOREIGN)
        for sentence in complaints.as_sentences(domain, complaints.labelled_texts(data, domain))
        if fingerprint("".join(sentence.words)) not in taken
    ]
    names = sorted({each.says.name for each in sentences} - {""})
    vectors = dict(zip(names, torch.from_numpy(teacher.vectors(names)), strict=True))
    return passes * [
        replace(each, says=replace(each.says, vector=vectors.get(each.says.name)))
        for each in sentences
    ]


def _taught(meaning: Meaning, labelled: Says) -> Says:
    """Where people gave a polarity, it counts as much as the teacher."""

    def blend(taught: float, known: float | None) -> float:
        return taught if known is None else (taught + known) / 2

    return Says(
        complaint=blend(meaning.complaint, labelled.complaint),
        praise=blend(meaning.praise, labelled.praise),
        specific=meaning.specific,
        harm=meaning.harm or "",
        vector=torch.from_numpy(np.array(meaning.vector)),
    )


@torch.no_grad()
def align(network: Network, sentences: Sequence[Sentence]) -> None:
    """Start the vector as the best linear map from this base's states to the English vectors."""
    head, encoder = network.head, network.encoder
    assert isinstance(head, NamedCapsules)
    assert head.meaning is not None
    pairs = [(each.words, each.says.vector) for each in sentences if each.says.vector is not None]
    pairs = sorted(random.Random(0).sample(pairs, _ALIGNED_ON), key=lambda pair: len(pair[0]))
    means = []
    for at in range(0, len(pairs), _AT_ONCE):
        inputs = [encoder.tokenizer.encode(words) for words, _ in pairs[at : at + _AT_ONCE]]
        encoded = encoder(Batch.of(inputs))
        weights = encoded.attendable / encoded.attendable.sum(1, keepdim=True)
        means.append((weights[:, None] @ encoded.states)[:, 0])
    states = torch.cat(means)
    wanted = torch.stack([vector for _, vector in pairs]) * states.norm(dim=1, keepdim=True)
    gram = states.T @ states
    ridge = _RIDGE * gram.diag().mean() * torch.eye(len(gram))
    head.meaning.project.weight.copy_(torch.linalg.solve(gram + ridge, states.T @ wanted).T)
