"""Fuzz a parser with atheris: `python -m tests.fuzz.harness TARGET CORPUS_FOLDER [FLAG...]`.

A target is a module beside this one. Its `check(data)` may raise only InputError, and its `SEEDS`
and `WORDS` are the inputs to start from and the pieces that the fuzzer inserts. The flags are
libFuzzer's. An input that fails, or takes too much time or memory, is saved in the corpus folder.
"""

import importlib
import sys
import types
from contextlib import suppress
from pathlib import Path

LIMITS = ["-max_total_time=600", "-timeout=10", "-rss_limit_mb=1500", "-max_len=4096"]


def main():
    import atheris

    name, corpus, *flags = sys.argv[1:]
    # An empty stand-in for the package's front door, which would load torch.
    package = sys.modules["absa_demo"] = types.ModuleType("absa_demo")
    package.__path__ = [str(Path(__file__).parents[2] / "absa_demo")]
    with atheris.instrument_imports(include=["absa_demo"]):
        target = importlib.import_module(f"tests.fuzz.{name}")
        from absa_demo.schema import InputError

    inputs, words = Path(corpus, "inputs"), Path(corpus, "words.dict")
    inputs.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(target.SEEDS):
        (inputs / f"seed-{number}").write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in target.WORDS)
    words.write_text("".join(f'"{word}"\n' for word in escaped))

    def run(data):
        with suppress(InputError):
            target.check(data)

    paths = [str(inputs), f"-dict={words}", f"-artifact_prefix={corpus}/"]
    atheris.Setup([sys.argv[0], *paths, *LIMITS, "-print_final_stats=1", *flags], run)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
