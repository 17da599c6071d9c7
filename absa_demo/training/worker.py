"""The process in which the page's trainings run: `python -m absa_demo.training.worker`.

It reads one pickled task from its parent, and writes pickled messages back. The end of its standard
input means "stop and keep the best model", so it also ends if the parent dies.
"""

import os
import pickle
import sys
import threading

from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import InputError
from absa_demo.training.loop import Progress
from absa_demo.training.train import run_training


def main() -> None:
    channel = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a stray print must not garble the channel
    split, options, folder = pickle.load(sys.stdin.buffer)
    stopping = threading.Event()

    def wait_for_stop() -> None:
        os.read(sys.stdin.fileno(), 1)
        stopping.set()

    def send(message: object) -> None:
        pickle.dump(message, channel)
        channel.flush()

    def watch(step: Progress) -> bool:
        send(step)
        return stopping.is_set()

    threading.Thread(target=wait_for_stop, daemon=True).start()
    try:
        checkpoint, evaluation = run_training(split, options, watch)
        Analyzer(checkpoint, folder.name, "cpu").save_pretrained(folder)
    except InputError as error:
        send(str(error))
    else:
        send(evaluation)


if __name__ == "__main__":
    main()
