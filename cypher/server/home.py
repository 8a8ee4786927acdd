"""The folder of a local Neo4j, through which commands and the server's keeper coordinate.

Every claim is a file lock, so the system releases it when its holder dies, however it dies.
"""

import json
import os
import socket
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from filelock import BaseFileLock, FileLock, Timeout

# A keeper on another host that has not touched its record for this long is taken to be dead.
HEARTBEAT_EXPIRY_SECONDS = 60
# Then Neo4j is killed, which it survives: it replays its log at the next start.
STOP_SECONDS = 30
START_SECONDS = 600


def file_lock(path: Path) -> BaseFileLock:
    return FileLock(path, thread_local=False)


def is_held(path: Path) -> bool:
    try:
        with file_lock(path).acquire(blocking=False):
            return False
    except Timeout:
        return True


def stop_process(process: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        process.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        # Not `wait`: in a container without init, nobody reaps an orphan.
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                process.kill()
            time.sleep(0.02)


@dataclass(frozen=True)
class ServerHome:
    path: Path

    @property
    def leases(self) -> Path:
        return self.path / "leases"

    @property
    def keeper_lock(self) -> Path:
        return self.path / "keeper.lock"

    @property
    def log(self) -> Path:
        return self.path / "console.log"

    def create(self) -> None:
        # The folder holds an administrator's password.
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.path / ".gitignore").write_text("*\n")
        self.leases.mkdir(exist_ok=True)

    def gate(self) -> BaseFileLock:
        """Hold this to take or count leases, and to start or stop the server."""
        return file_lock(self.path / "gate.lock")

    def in_use(self) -> bool:
        for lease in self.leases.iterdir():
            if is_held(lease):
                return True
            lease.unlink(missing_ok=True)
        return False

    def read(self, record: str) -> dict[str, Any]:
        try:
            return json.loads(self.record_path(record).read_text())
        except FileNotFoundError:
            return {}

    def write(self, record: str, **fields: Any) -> None:
        draft = self.write_private(f"{record}.draft", json.dumps(fields))
        draft.replace(self.record_path(record))

    def write_private(self, name: str, text: str) -> Path:
        path = self.path / name
        path.touch(mode=0o600)
        path.write_text(text)
        return path

    def record_path(self, record: str) -> Path:
        return self.path / f"{record}.json"

    def record_java(self, java: psutil.Process, *, ready: bool) -> None:
        self.write(
            "running", host=socket.gethostname(), pid=java.pid, keeper=os.getpid(), ready=ready
        )

    def other_host(self) -> str | None:
        """The host that runs this server, if it is not ours."""
        host = self.read("running").get("host")
        if host in (None, socket.gethostname()):
            return None
        age = time.time() - self.record_path("running").stat().st_mtime
        return host if age < HEARTBEAT_EXPIRY_SECONDS else None

    def stop_java(self) -> None:
        """Stop the recorded Java process, be it the keeper's child or a dead keeper's orphan."""
        if pid := self.read("running").get("pid"):
            with suppress(psutil.Error):
                java = psutil.Process(pid)
                # The pid may be reused by now, or the record copied along with a workspace.
                if f"--home-dir={self.path}" in java.cmdline():
                    stop_process(java)
        self.record_path("running").unlink(missing_ok=True)
