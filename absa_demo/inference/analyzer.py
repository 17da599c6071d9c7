"""The front door: texts in, Predictions out, in three steps: split, run and assemble."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from copy import deepcopy
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from absa_demo.aspects.domains import Misfit, find_misfit, find_misfit_in_words
from absa_demo.aspects.named import Aspects, NamedAspect, parse_aspect, parse_aspects, read_aspects
from absa_demo.checkpoint import hub
from absa_demo.checkpoint.config import Checkpoint, Config
from absa_demo.checkpoint.locate import DEFAULT_MODEL, locate
from absa_demo.checkpoint.storage import checkpoint_files, read_checkpoint, write_folder
from absa_demo.data.files.source import StrPath
from absa_demo.inference.advice import Advisor
from absa_demo.inference.cache import SentenceCache, remembered
from absa_demo.inference.context import in_context
from absa_demo.inference.devices import choose_device
from absa_demo.inference.naming import (
    compute_capsules,
    compute_topics,
    name_aspects,
    overlap_notes,
    require_naming,
)
from absa_demo.inference.prediction import Prediction, Sentence
from absa_demo.inference.quantized import fastest_runtime
from absa_demo.inference.turns import Turns
from absa_demo.models.network import exclusive
from absa_demo.schema import MAX_TEXT_CHARACTERS, InputError
from absa_demo.text.tokens import MAX_WORDS, Words

_T = TypeVar("_T")


class Analyzer:
    """A trained model, read-only and safe to share between threads."""

    def __init__(
        self,
        checkpoint: Checkpoint,
        name: str,
        device: str | None = None,
        cache: SentenceCache | None = None,
    ) -> None:
        """Not public: use `from_pretrained` or `train`. It moves the network to its device."""
        self.name = name
        self.device = choose_device(device)
        self.checkpoint = checkpoint
        self.info = checkpoint.info
        self.runtime = fastest_runtime(checkpoint, self.device, cache)
        self.advisor = Advisor(checkpoint)
        self.turns: Turns | None = None  # a server shares one among its models
        self.cache = cache
        self._lacks = self.info.lacks()

    @classmethod
    def from_pretrained(
        cls, model: StrPath = DEFAULT_MODEL, *, device: str | None = None
    ) -> "Analyzer":
        """Load a bundled name, a folder, a zip of one, or a Hub id (`owner/name[@revision]`).

        Without a `device` it takes CUDA, then MPS, then the CPU.
        """
        with locate(model) as folder:
            return cls(read_checkpoint(folder), str(model), device)

    @property
    def config(self) -> Config:
        return self.checkpoint.config

    @property
    def aspects(self) -> tuple[str, ...]:
        return self.config.aspects

    @property
    def polarities(self) -> tuple[str, ...]:
        return self.config.polarities

    @property
    def cost(self) -> float:
        """Roughly how many times longer a text takes than with a small model of five aspects."""
        return self.runtime.cost

    @property
    def takes_names(self) -> bool:
        """Whether `with_aspects` can give it other aspects."""
        return self.config.takes_names

    @property
    def named_aspects(self) -> tuple[NamedAspect, ...]:
        """Not public. The aspects, each with its hints."""
        return tuple(NamedAspect(name, self.config.hints.get(name, ())) for name in self.aspects)

    @property
    def notes(self) -> list[str]:
        """Warnings about its aspects: the pairs of names that mean nearly the same."""
        with exclusive(self.device):
            return overlap_notes(self.checkpoint)

    def with_aspects(
        self, aspects: Aspects | StrPath, *, cache: SentenceCache | None = None
    ) -> "Analyzer":
        """Return an analyzer for other aspects, which shares this one's weights.

        `aspects` is a list of `name` or `name: hint, hint`, the same in one string with semicolons
        between, the name of a ready list, or the `Path` of a text file. A `cache` keeps encoded
        sentences, and passes on to the analyzers that are made from the result.
        """
        require_naming(self.checkpoint, self.name)
        # A string never opens a file, since it may be what a visitor typed.
        named = read_aspects(aspects) if isinstance(aspects, PathLike) else parse_aspects(aspects)
        self.prepare()
        cache = self.cache if cache is None else cache
        with exclusive(self.device):
            checkpoint = name_aspects(self.checkpoint, named, cache)
        analyzer = Analyzer(checkpoint, self.name, str(self.device), cache)
        analyzer.turns, analyzer.advisor = self.turns, self.advisor
        return analyzer

    def on_device(self, device: str | None) -> "Analyzer":
        """Not public. Return this analyzer if it is on the device, and otherwise a copy that is."""
        if choose_device(device) == self.device:
            return self
        with exclusive(self.device):
            return Analyzer(deepcopy(self.checkpoint), self.name, device)

    def capsules(self, aspects: Iterable[str | NamedAspect]) -> NDArray[np.float32]:
        """Not public. Return a unit vector for each of any number of aspects, to compare them."""
        require_naming(self.checkpoint, self.name)
        self.prepare()
        named = list(map(parse_aspect, aspects))
        with exclusive(self.device):
            return compute_capsules(self.checkpoint, named).cpu().numpy()

    def topics(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Not public. Return a unit vector for the subject of each text's first words."""
        require_naming(self.checkpoint, self.name)
        self.prepare()
        with exclusive(self.device):
            return compute_topics(self.checkpoint, texts).cpu().numpy()

    def vectors(self, phrases: Sequence[str]) -> NDArray[np.float32]:
        """Not public. Return the `Meaning.vector` of each name or query, which is read whole."""
        if not self.info.reads_complaints:
            raise InputError(f"The model '{self.name}' does not read complaints.")
        keys = [self.config.word_keys(each)[: MAX_WORDS["sentence"]] for each in phrases]
        if not all(keys):
            raise InputError("Type a few words that say what to look for.")
        vectors = np.empty((len(keys), self.config.vector_width), np.float32)
        self.prepare()
        with (self.turns or Turns()).take() as give_way:
            for batch in self.runtime.run(keys):
                vectors[batch.indices] = [each.vector for each in batch.meanings if each]
                give_way()
        return vectors

    def __repr__(self) -> str:
        return f"Analyzer({self.name!r}, {len(self.aspects)} aspects, on {self.device})"

    def __reduce__(self) -> tuple[type, tuple[Checkpoint, str, str]]:
        return Analyzer, (self.checkpoint, self.name, str(self.device))

    def save_pretrained(self, folder: StrPath) -> None:
        """Write a checkpoint folder. It may replace another checkpoint, and nothing else."""
        write_folder(self.files(Path(folder).resolve().name), Path(folder))

    def push_to_hub(self, repo_id: str, *, private: bool = False, token: str | None = None) -> str:
        """Upload the checkpoint with its card, and return its address."""
        return hub.upload(repo_id, self.files(repo_id), private=private, token=token)

    def files(self, name: str) -> dict[str, bytes]:
        """Not public. Return the checkpoint's files, with a card that calls the model `name`."""
        return checkpoint_files(self.checkpoint, name)

    def prepare(self) -> None:
        """Not public. Fetch and load a transformer's base now, and not at the first prediction."""
        self.runtime.prepare()

    def check_domain(self, texts: Sequence[str]) -> Misfit | None:
        """Not public. Say so if the texts are clearly of another kind than it was trained on."""
        return find_misfit(self.advisor.domains, texts)

    def predict(
        self, texts: str | Iterable[str], *, threshold: float | None = None
    ) -> list[Prediction]:
        """Return a Prediction per text, in order. The threshold defaults to the model's own."""
        texts = [texts] if isinstance(texts, str) else list(texts)
        for number, text in enumerate(texts, 1):
            require_text(text, f"Text {number}" if len(texts) > 1 else "The text")
        turns = self.turns or Turns()
        # Only single texts are turned away: a run over a file must not end because of a crowd.
        with turns.waiting_room() if len(texts) == 1 else nullcontext():
            self.prepare()  # before the turn, so that a download holds up no other model
            with turns.take() as give_way:
                splits = self._split(texts, give_way)
                scored = iter(self._run([words for split in splits for words in split], give_way))
                predictions = [
                    self._assemble(text, split, tuple(islice(scored, len(split))))
                    for text, split in zip(texts, splits, strict=True)
                ]
        if threshold is None:
            return predictions
        return [prediction.with_threshold(threshold) for prediction in predictions]

    def _remembered(self, kind: str, text: str, make: Callable[[], _T]) -> _T:
        return remembered(self.cache, self.checkpoint.network.encoder, kind, text, make)

    def _split(self, texts: list[str], give_way: Callable[[], None]) -> list[list[Words]]:
        config = self.config
        splits: list[list[Words]] = []
        for text in texts:
            if splits:
                give_way()
            splits.append(self._remembered("words", text, partial(config.read_words, text)))
        return splits

    def _run(self, inputs: list[Words], give_way: Callable[[], None]) -> list[Sentence]:
        """Score the sentences. Those with equal words are scored once."""
        places: dict[tuple[str, ...], list[int]] = {}
        for index, words in enumerate(inputs):
            places.setdefault(tuple(words.keys), []).append(index)
        distinct, sentences = list(places), {}
        for batch in self.runtime.run(distinct):
            for at, probabilities, sentiments, attentions, meaning in zip(*batch, strict=True):
                for index in places[distinct[at]]:
                    starts, ends, _, cleaned = inputs[index]
                    sentences[index] = Sentence(
                        self.info,
                        starts=starts,
                        ends=ends,
                        probabilities=array("f", probabilities.tobytes()),
                        sentiments=array("f", sentiments.tobytes()),
                        attentions=array("f", attentions[..., : len(starts)].tobytes()),
                        cleaned=cleaned,
                        meaning=meaning,
                    )
            if len(sentences) < len(inputs):
                give_way()
        return [sentences[index] for index in range(len(inputs))]

    def _assemble(
        self, text: str, split: list[Words], sentences: tuple[Sentence, ...]
    ) -> Prediction:
        keys, notes = [key for words in split for key in words.keys], list(self._lacks)
        identify = partial(self.advisor.other_language, text, keys)
        if language := self._remembered("language", text, identify):
            notes.insert(0, self.advisor.language_note(language, self.name))
        elif misfit := find_misfit_in_words(self.advisor.domains, [keys]):
            notes.insert(0, misfit.note)
        elif sentences and not any(any(sentence.probabilities) for sentence in sentences):
            notes.append("The model knows none of these words.")
        sentences = in_context(sentences)
        return Prediction(text, sentences, self.info, self.config.threshold, language, tuple(notes))


def require_text(text: object, called: str) -> None:
    if not isinstance(text, str):
        raise InputError(f"{called} is {text!r:.40}, not a string. Pass '' where there is no text.")
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InputError(
            f"{called} has {len(text):,} characters, and the limit is {MAX_TEXT_CHARACTERS:,}. "
            "Split it into separate reviews."
        )
