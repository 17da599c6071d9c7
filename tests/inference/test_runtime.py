"""What a GPU would meet, with stand-ins on the CPU."""

from dataclasses import replace

import pytest
import torch

from absa_demo import Analyzer, InputError
from absa_demo.inference.runtime import TorchRuntime
from tests.support.examples import TINY, numbers

TEXTS = [f"Parking {number} was {'very ' * (number % 7)}easy." for number in range(60)]


def with_memory_for(tokens):
    """Return a model that runs out of memory past so many tokens, and the list of its batches."""
    model, sizes = Analyzer.from_pretrained(TINY, device="cpu"), []

    def allocate(_, inputs):
        sizes.append(inputs[0].ids.numel())
        if sizes[-1] > tokens:
            raise torch.OutOfMemoryError

    model.checkpoint.network.encoder.register_forward_pre_hook(allocate)
    return model, sizes


def test_batches_are_halved_until_they_fit_and_stay_so(tiny):
    model, sizes = with_memory_for(100)
    for found, expected in zip(model.predict(TEXTS), tiny.predict(TEXTS), strict=True):
        assert numbers(found) == pytest.approx(numbers(expected), abs=1e-5)
    assert [size > 100 for size in sizes[:4]] == [True, True, True, False]
    sizes.clear()
    model.predict(TEXTS)
    assert max(sizes) <= 100


def test_no_memory_for_one_sentence_is_explained():
    with pytest.raises(InputError, match="--device cpu"):
        with_memory_for(1)[0].predict(TEXTS)


def test_a_transformers_batch_on_cuda_keeps_its_hidden_states_near_a_gigabyte():
    checkpoint = Analyzer.from_pretrained("accurate-restaurants", device="cpu").checkpoint
    tokens = TorchRuntime(checkpoint, torch.device("cuda"))._batch_tokens
    assert 0.3e9 < tokens * 13 * checkpoint.config.vector_width * 4 < 1.5e9


def test_an_analyzer_turns_dropout_off_itself():
    checkpoint = Analyzer.from_pretrained(TINY, device="cpu").checkpoint
    Analyzer(replace(checkpoint, network=checkpoint.network.train()), "in training", "cpu")
    assert not any(layer.training for layer in checkpoint.network.modules())


def test_sentences_for_a_gpu_are_tokenized_in_runs_of_similar_length(tiny):
    runtime = TorchRuntime(tiny.checkpoint, torch.device("cuda"))
    runtime._batch_tokens, sentences = 100, [text.split() for text in TEXTS]
    runs = list(runtime._tokenized(sentences))
    assert len(runs) > 2
    assert sorted(index for run in runs for index in run) == list(range(len(TEXTS)))
    assert all(len(run[index].ids) == len(sentences[index]) for run in runs for index in run)
