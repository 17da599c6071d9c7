"""The pipeline on Ray Data: workers read and predict, and results come back in order."""

import logging
import os
import pickle
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from typing import Any

import torch

from absa_demo.checkpoint.config import Checkpoint
from absa_demo.data.reviews.reviews import Reviews
from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import InputError

Work = Callable[[Analyzer, Any], Any]  # what a worker does with one part

LOCAL = "local"
_WORKERS_PER_READER = 8
_LOCAL_STORE_BYTES = 500_000_000


@contextmanager
def connected(address: str, workers: int | None = None) -> Iterator[Any]:
    """Yield Ray, joined to a cluster or started here: on loopback, and reporting to nobody."""
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")  # Ray Data trips Ray's own warnings
    os.environ["RAY_ENABLE_AUTO_CONNECT"] = "0"  # or a call after the end would start another Ray
    if address == LOCAL:
        # Despite its name, this keeps Ray on 127.0.0.1 on every system. It is read on import.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    try:
        import ray
        import ray.data
    except ImportError as error:
        raise InputError("--ray needs the ray extra. In a clone: pip install '.[ray]'") from error
    quiet: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    try:
        if address == LOCAL:
            sizes: dict[str, Any] = {"num_cpus": workers, "object_store_memory": _LOCAL_STORE_BYTES}
            with _without_dashboard_process():
                ray.init(LOCAL, include_dashboard=False, **sizes, **quiet)
        else:
            ray.init(address, **quiet)
    except Exception as error:  # a start that times out raises nothing narrower
        raise InputError(f"Cannot use Ray at '{address}'. {error}") from error
    try:
        yield ray
    except (ray.exceptions.RayError, ray.data.exceptions.SystemException) as error:
        raise InputError(
            "The run failed on Ray. Every machine needs this release of absa-demo, and the files "
            f"at the same path. {str(error).strip()[-300:]}"
        ) from error
    finally:
        ray.shutdown()


@contextmanager
def _without_dashboard_process() -> Iterator[None]:
    """Keep a local Ray from starting the process that asks a cloud's metadata address where it is.

    Ray starts it even with the dashboard and the usage statistics both off, and has no setting to
    prevent that. This is our only use of Ray's internals. If a release renames the method, reading
    it fails here, before Ray has started anything.
    """
    from ray._private.node import Node

    node: Any = Node
    start, node.start_api_server = node.start_api_server, lambda *_, **__: None
    try:
        yield
    finally:
        node.start_api_server = start


# A row of Ray's dataset holds one pickled part or result. It passes only between our workers.
def _read(row: dict[str, int], reviews: Reviews) -> Iterator[dict[str, bytes]]:
    for part in reviews.parts_of(reviews.files[row["item"]]):
        yield {"part": pickle.dumps(part)}


class _Worker:
    def __init__(self, checkpoint: Checkpoint, device: str, work: Work) -> None:
        torch.set_num_threads(1)
        self._analyzer, self._work = Analyzer(checkpoint, "worker", device), work

    def __call__(self, row: dict[str, bytes]) -> dict[str, bytes]:
        result = self._work(self._analyzer, pickle.loads(row["part"]))
        return {"result": pickle.dumps(result)}


def place_workers(
    resources: dict[str, float], device: str | None, workers: int | None
) -> tuple[int, str]:
    """Return the number of workers and their device: one per GPU if any, or else one per core."""
    if device not in (None, "auto", "cpu", "cuda"):
        raise InputError(f"On Ray the device is cpu or cuda, not '{device}'.")
    on_gpu = device == "cuda" or (device != "cpu" and resources.get("GPU", 0) >= 1)
    kind = "GPU" if on_gpu else "CPU"
    room = int(resources.get(kind, 0))
    if (workers or 1) > room:
        raise InputError(f"The cluster has {room} {kind}(s), too few for {workers or 1} worker(s).")
    return workers or room, "cuda" if on_gpu else "cpu"


def map_on_ray(
    ray: Any,
    device: str | None,
    workers: int | None,
    analyzer: Analyzer,
    work: Work,
    parts: Reviews | list[Any],
) -> Generator[Any, None, None]:
    """Yield the result of each part once, in order. Ray gives a dead worker's part to a new one.

    The parts are a list, or those of some files, which the cluster then reads itself.
    """
    workers, device = place_workers(ray.cluster_resources(), device, workers)
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.target_max_block_size = 1  # a part per block, so that all workers share one large file
    context.enable_progress_bars = context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    if isinstance(parts, list):
        rows = [{"part": pickle.dumps(part)} for part in parts]
        dataset = ray.data.from_items(rows, override_num_blocks=len(rows))
    else:
        files = len(parts.files)
        # Not `range`, whose tasks would wait for ever for a core.
        dataset = ray.data.from_items(list(range(files)), override_num_blocks=files).flat_map(
            _read,
            fn_args=[parts],
            compute=ray.data.TaskPoolStrategy(size=1 + workers // _WORKERS_PER_READER),
            num_cpus=0,  # reading is light, and must not wait for a core that a worker holds
        )
    results = dataset.map(
        _Worker,
        fn_constructor_args=[analyzer.checkpoint, device, work],
        compute=ray.data.ActorPoolStrategy(size=workers),
        num_cpus=int(device == "cpu"),
        num_gpus=int(device == "cuda"),
    )
    for row in results.iter_rows():
        yield pickle.loads(row["result"])
