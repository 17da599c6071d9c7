"""Reads each sentence of a review in the light of the others."""

from dataclasses import replace
from math import exp

from absa_demo.inference.prediction import Sentence

# How far the logit of a complaint falls if all the other sentences only praise. It was chosen on
# reviews of the validation domains, where it flags a quarter fewer of those with no complaint.
_DOUBT = 2.0


def in_context(sentences: tuple[Sentence, ...]) -> tuple[Sentence, ...]:
    """Doubt a faint complaint amid praise: "We had no booking" is then only part of the story."""
    meanings = [sentence.meaning for sentence in sentences if sentence.meaning]
    if not meanings:
        return sentences
    content = [each.praise * (1 - each.complaint) for each in meanings]
    total, others, read = sum(content), max(1, len(content) - 1), []
    for sentence, meaning, own in zip(sentences, meanings, content, strict=True):
        kept = meaning.complaint * exp(-_DOUBT * (total - own) / others)
        complaint = kept / (kept + 1 - meaning.complaint)
        harm = meaning.harm if complaint >= 0.5 else None  # "dangerously good" harms nobody
        read.append(replace(sentence, meaning=meaning._replace(complaint=complaint, harm=harm)))
    return tuple(read)
