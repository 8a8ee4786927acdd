"""A command's share in the local Neo4j of a workspace."""

import subprocess
import sys
import threading
import time
import uuid
from dataclasses import asdict
from pathlib import Path

from ..connection import Address
from ..errors import GraphUnavailable
from .home import START_SECONDS, ServerHome, file_lock, is_held
from .java import Launch

POLL_SECONDS = 0.05


class ServerLease:
    """Neo4j runs while any lease on its folder is held, and stops after the last."""

    def __init__(self, folder: Path) -> None:
        self.home = ServerHome(folder.resolve())
        self._lock = file_lock(self.home.leases / uuid.uuid4().hex)

    def acquire(self, launch: Launch) -> Address:
        home = self.home
        home.create()
        if host := home.other_host():
            raise GraphUnavailable(
                f"This workspace is in use on the host {host}. Run the command there, or stop "
                "Regulome there first."
            )
        with home.gate():
            self._lock.acquire()
            try:
                keeper = None if is_held(home.keeper_lock) else self._start_keeper(launch)
                self._wait_until_ready(keeper)
            except BaseException:
                self._lock.release()
                raise
        access = home.read("access")
        return Address(f"bolt://127.0.0.1:{access['port']}", "neo4j", access["password"])

    def release(self) -> None:
        """The last holder returns once Neo4j has stopped, so the folder is safe to copy."""
        self._lock.release()
        while self.home.leases.exists():
            with self.home.gate():
                if self.home.in_use():
                    return
                if not is_held(self.home.keeper_lock):
                    self.home.stop_java()
                    return
            time.sleep(POLL_SECONDS)

    def _start_keeper(self, launch: Launch) -> subprocess.Popen[bytes]:
        self.home.stop_java()
        self.home.write("launch", **asdict(launch))
        self.home.log.unlink(missing_ok=True)
        with (self.home.path / "keeper.log").open("wb") as log:
            keeper = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.keeper", str(self.home.path)],
                cwd=self.home.path,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                # Ctrl-C in one terminal must not stop a server that others share.
                start_new_session=True,
            )
        threading.Thread(target=keeper.wait, daemon=True).start()
        return keeper

    def _wait_until_ready(self, keeper: subprocess.Popen[bytes] | None) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not self.home.read("running").get("ready"):
            alive = (keeper and keeper.returncode is None) or is_held(self.home.keeper_lock)
            if not alive or time.monotonic() > deadline:
                raise GraphUnavailable(
                    f"Neo4j did not start: {self._last_words()} The full log is {self.home.log}."
                )
            time.sleep(POLL_SECONDS)

    def _last_words(self) -> str:
        logs = [path for path in (self.home.path / "keeper.log", self.home.log) if path.exists()]
        lines = [line for log in logs for line in log.read_text(errors="replace").splitlines()]
        # Indented lines are stack frames; the last "Caused by" is the root cause.
        causes = [line for line in lines if line.startswith("Caused by")]
        return (causes or [line for line in lines if line[:1].strip()] or ["it said nothing."])[-1]
