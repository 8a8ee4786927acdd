"""The small process that owns a local Neo4j.

It outlives the command that started it, restarts a Neo4j that died, and stops it once no command
holds a lease. Run as `python -m regulome.cypher.server.keeper HOME`.
"""

import signal
import sys
import time
from pathlib import Path

import psutil

from .home import START_SECONDS, ServerHome, file_lock, stop_process
from .java import Launch, start_neo4j

POLL_SECONDS = 0.1
STARTED = b"Started."


def keep(home: ServerHome) -> None:
    with file_lock(home.keeper_lock).acquire(timeout=2) as keeper_lock:
        while java := _start(home):
            try:
                while java.poll() is None:
                    time.sleep(POLL_SECONDS)
                    home.record_path("running").touch()
                    with home.gate():
                        if not home.in_use():
                            home.stop_java()
                            # Inside the gate, so that the next command finds no keeper.
                            keeper_lock.release()
                            return
            finally:
                stop_process(java)
        home.stop_java()


def _start(home: ServerHome) -> psutil.Popen | None:
    home.stop_java()
    with home.log.open("wb") as log:
        java = start_neo4j(home, Launch(**home.read("launch")), log)
    try:
        home.record_java(java, ready=False)
        deadline = time.monotonic() + START_SECONDS
        while STARTED not in home.log.read_bytes():
            if java.poll() is not None or time.monotonic() > deadline:
                return None
            home.record_path("running").touch()
            time.sleep(POLL_SECONDS / 2)
        home.record_java(java, ready=True)
    except BaseException:
        stop_process(java)
        raise
    return java


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    keep(ServerHome(Path(sys.argv[1])))
