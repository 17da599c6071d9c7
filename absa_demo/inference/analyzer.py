"""The front door: texts in, Predictions out."""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from absa_demo.aspects.domains import Misfit, find_misfit, find_misfit_in_words, model_domains
from absa_demo.checkpoint import hub
from absa_demo.checkpoint.bases import Encode, prepare
from absa_demo.checkpoint.card import write_card
from absa_demo.checkpoint.locate import DEFAULT_MODEL, bundled_configs, locate
from absa_demo.checkpoint.storage import (
    Checkpoint,
    Config,
    checkpoint_files,
    read_checkpoint,
    write_folder,
)
from absa_demo.data.files.source import StrPath
from absa_demo.inference.devices import choose_device
from absa_demo.models.batch import Batch, Row, group_rows
from absa_demo.models.network import describe
from absa_demo.schema import (
    MAX_TEXT_CHARACTERS,
    InputError,
    Prediction,
    Sentence,
    Token,
    is_word,
    word_key,
)
from absa_demo.text.language import identify, language_name
from absa_demo.text.tokens import split_for_model
from absa_demo.text.vocabulary import UNKNOWN

# A batch's words x aspects x width: on a CPU few enough to stay in its cache.
_CPU_BATCH_UNITS, _GPU_BATCH_UNITS = 1_200_000, 50_000_000
_MIN_BATCH_WORDS = 1000
_TRANSFORMER_COST = 20

# Identifying the language is slow and unsure on short texts, so it only confirms a suspicion.
_SUSPECT_UNKNOWN_SHARE = 0.2
_SURE_OF_LANGUAGE = 0.8


class Analyzer:
    """A trained model, read-only and safe to share between threads."""

    def __init__(self, checkpoint: Checkpoint, name: str, device: str | None = None) -> None:
        """Not public: use `from_pretrained` or `train`."""
        self.name = name
        self.device = choose_device(device)
        self.checkpoint = checkpoint
        checkpoint.network.to(self.device)
        info = describe(checkpoint.network.head, self.aspects, self.polarities)
        self.info = replace(info, sides=self.config.sides)
        self._lacks = self.info.lacks()
        self.meter = hub.Meter()  # of the download of its base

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
        on_cpu = self.config.base is not None and self.device.type == "cpu"
        return max(1, len(self.aspects) / 5) + (_TRANSFORMER_COST if on_cpu else 0)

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
        """The checkpoint's files, with a card that calls the model `name`."""
        return checkpoint_files(self.checkpoint, write_card(self.checkpoint, name))

    def prepare(self) -> Encode:
        """Not public. A transformer's base is fetched and loaded at the first call."""
        return prepare(self.checkpoint, self.meter.bar)

    def predict(
        self, texts: str | Iterable[str], *, threshold: float | None = None
    ) -> list[Prediction]:
        """One Prediction per text, in order. The threshold defaults to the model's own."""
        texts = [texts] if isinstance(texts, str) else list(texts)
        for number, text in enumerate(texts, 1):
            require_text(text, f"Text {number}" if len(texts) > 1 else "The text")
        config, encode = self.config, self.prepare()
        parts = [split_for_model(text, config.level, config.language) for text in texts]
        keys = [
            [[word_key(text[a:b]) for a, b in part] for part in text_parts]
            for text, text_parts in zip(texts, parts, strict=True)
        ]
        rows = [list(map(encode, text_keys)) for text_keys in keys]
        sentences = iter(
            self._read([p for ps in parts for p in ps], [r for rs in rows for r in rs])
        )
        predictions = [
            self._assemble(text, tuple(next(sentences) for _ in text_rows), text_rows, text_keys)
            for text, text_rows, text_keys in zip(texts, rows, keys, strict=True)
        ]
        if threshold is None:
            return predictions
        return [prediction.with_threshold(threshold) for prediction in predictions]

    def check_domain(self, texts: Sequence[str]) -> Misfit | None:
        """Not public. Say so if the texts are clearly of another kind than it was trained on."""
        return find_misfit(self._domains, texts)

    @cached_property
    def _domains(self) -> frozenset[str]:
        if "en" not in self.config.reads:
            return frozenset()
        return model_domains(self.aspects, self.checkpoint.vocabulary.training_words)

    @torch.inference_mode()
    def _read(self, parts: list[list[Token]], rows: list[Row]) -> list[Sentence]:
        on_gpu, sentences = self.device.type == "cuda", {}
        detection_temperature, polarity_temperature = self.config.temperatures
        for group in batches_for(rows, len(self.aspects) * self.config.architecture.width, on_gpu):
            batch = Batch.of([rows[i] for i in group], self.device)
            with torch.autocast("cuda", torch.float16) if on_gpu else nullcontext():
                scores = self.checkpoint.network(batch)
            detection = (scores.detection.float() / detection_temperature).sigmoid()
            probabilities = (detection * self._legible(batch)).cpu().numpy()
            sentiments = (scores.polarity.float() / polarity_temperature).softmax(-1).cpu().numpy()
            named = [scores.attentions[name] for name in self.info.attentions]
            stacked = torch.stack(named, 2) if named else torch.empty(len(group), 0)
            attentions = stacked.float().cpu().numpy()  # (B, A, attentions, T)
            for position, index in enumerate(group):
                starts, ends = zip(*parts[index], strict=True)
                sentences[index] = Sentence(
                    self.info,
                    array("i", starts),
                    array("i", ends),
                    _floats(probabilities[position]),
                    _floats(sentiments[position]),
                    _floats(attentions[position, ..., : len(starts)]),
                )
        return [sentences[index] for index in range(len(rows))]

    def _legible(self, batch: Batch) -> torch.Tensor:
        """A sentence without one known word is evidence of nothing, whatever the biases say."""
        if self.config.base:
            return (batch.mask & (batch.ids[..., 2] == 0)).any(1, keepdim=True)
        return self._is_word[batch.ids].any(1, keepdim=True)

    @cached_property
    def _is_word(self) -> torch.Tensor:
        """Per row of the vocabulary: false for punctuation, and for the unknown word."""
        words = self.checkpoint.vocabulary.words
        return torch.tensor([False, *map(is_word, words)], device=self.device)

    def _assemble(
        self, text: str, sentences: tuple[Sentence, ...], rows: list[Row], keys: list[list[str]]
    ) -> Prediction:
        language, notes = None, list(self._lacks)
        unknown = sum(row.count(UNKNOWN) for row in rows)
        # Word pieces spell anything, so a transformer gives no sign of being lost.
        if self.config.base or unknown > _SUSPECT_UNKNOWN_SHARE * sum(map(len, rows)):
            language = self._other_language(text)
        if language:
            notes.insert(0, self._language_note(language))
        elif misfit := find_misfit_in_words(self._domains, [[k for ks in keys for k in ks]]):
            notes.insert(0, misfit.note)
        elif sentences and not any(any(sentence.probabilities) for sentence in sentences):
            notes.append("The model knows none of these words.")
        return Prediction(text, sentences, self.info, self.config.threshold, language, tuple(notes))

    def _other_language(self, text: str) -> str | None:
        language, probability = identify(text)
        differs = probability > _SURE_OF_LANGUAGE and language not in self.config.reads
        return language if differs else None

    def _language_note(self, language: str) -> str:
        opening = f"This looks like {language_name(language)}, and the model"
        if self.config.languages:
            return f"{opening} was not trained on it, so expect more mistakes."
        known, advice = language_name(self.config.language), self.language_advice(language)
        return f"{opening} reads {known}, so do not trust this result. {advice}"

    def language_advice(self, language: str) -> str:
        fitting = [n for n in fitting_models(language, bundled_configs()) if n != self.name]
        return f"Try {' or '.join(fitting)}." if fitting else "You can train a model for it."


def fitting_models(language: str, configs: Mapping[str, Config]) -> list[str]:
    """Those made for the language alone or, failing that, the multilingual ones."""
    own = [name for name, config in configs.items() if config.language == language]
    return own or [name for name, config in configs.items() if config.languages]


def batches_for(rows: Sequence[Row], units_per_word: int, on_gpu: bool) -> Iterator[list[int]]:
    """Groups of rows of similar length, so that little work goes into padding."""
    lengths = [len(row) for row in rows]
    order = sorted(range(len(rows)), key=lengths.__getitem__)
    words = (_GPU_BATCH_UNITS if on_gpu else _CPU_BATCH_UNITS) // units_per_word
    return group_rows(order, lengths, len(rows), max(words, _MIN_BATCH_WORDS))


def _floats(values: np.ndarray) -> "array[float]":
    return array("f", values.tobytes())


def require_text(text: object, called: str) -> None:
    if not isinstance(text, str):
        raise InputError(f"{called} is {text!r:.40}, not a string. Pass '' where there is no text.")
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InputError(
            f"{called} has {len(text):,} characters, and the limit is {MAX_TEXT_CHARACTERS:,}. "
            "Split it into separate reviews."
        )
