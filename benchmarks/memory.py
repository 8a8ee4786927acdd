"""Peak memory of this process and all that it starts, Neo4j included."""

import threading
from contextlib import suppress
from typing import Self

import psutil


class PeakMemory:
    def __init__(self) -> None:
        self.gigabytes = 0.0
        self._done = threading.Event()
        self._watcher = threading.Thread(target=self._watch)

    def __enter__(self) -> Self:
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._watcher.join()

    def _watch(self) -> None:
        me = psutil.Process()
        while not self._done.wait(0.2):
            with suppress(psutil.Error):
                used = sum(p.memory_info().rss for p in [me, *me.children(recursive=True)])
                self.gigabytes = max(self.gigabytes, used / 1e9)
