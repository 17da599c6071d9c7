"""The app in a process of its own, on loopback."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

from tests.support.examples import ROOT


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running_app(*options, folder=ROOT, port=None, **variables):
    port = port or free_port()
    address = {"GRADIO_SERVER_NAME": "127.0.0.1", "GRADIO_SERVER_PORT": str(port)}
    process = subprocess.Popen(
        [sys.executable, "app.py", *map(str, options)],
        cwd=folder,
        env=os.environ | address | variables,
    )

    def listens():
        assert process.poll() is None, "the app ended"
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    try:
        wait_until(listens)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.terminate()
        process.wait(30)
