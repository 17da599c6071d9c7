"""The process in which one of the page's trainings runs."""

import os
import signal
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection

import torch

from absa_demo.schema import InputError
from absa_demo.training.progress import Progress
from absa_demo.training.train import load_start, train_on_split

# Visitors who are analyzing come first, yet a busy machine still gives the training a fair share.
_NICENESS = 5


def work(server: Connection) -> None:
    """Receive a task, send each Progress, and then send an Evaluation or an InputError.

    Any further message means "stop, and keep the best model". If the server dies, this ends too.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which ends its workers
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    torch.set_num_threads(max(1, torch.get_num_threads() - 1))  # a core is left for the server

    def watch(step: Progress) -> bool:
        server.send(step)
        return server.poll()

    with suppress(ConnectionError, EOFError):
        split, options, start_folder, folder = server.recv()
        try:
            options = replace(options, start_from=load_start(start_folder))
            server.send(train_on_split(split, options, watch, folder)[1])
        except InputError as error:
            server.send(error)
        while True:  # leaving with a message unread could reset the pipe and lose the last one sent
            server.recv()
