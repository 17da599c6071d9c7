"""Each visitor's encoded sentences, which make another list of aspects quick to answer."""

import threading
from collections import deque
from weakref import ref

from absa_demo.inference.cache import SentenceCache
from absa_demo.server.storage.workspace import Workspace

MEGABYTES_EACH, MAX_FILLED = 250, 4

_filled: deque[ref[SentenceCache]] = deque()  # among all visitors, the latest used last
_lock = threading.Lock()


def sentence_cache(workspace: Workspace, place: int) -> SentenceCache:
    """Return the visitor's cache for a selected model, and shut the one used longest ago."""
    cache = workspace.cached(f"sentences {place}", (), lambda: SentenceCache(MEGABYTES_EACH))
    with _lock:
        if ref(cache) in _filled:
            _filled.remove(ref(cache))
        _filled.append(ref(cache))
        cache.megabytes = MEGABYTES_EACH
        oldest = _filled.popleft()() if len(_filled) > MAX_FILLED else None
        if oldest is not None:
            oldest.megabytes = 0  # or a run that is under way would fill it again
    if oldest is not None:
        oldest.clear()
    return cache
