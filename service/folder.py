"""What a workspace keeps on disk."""

from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from ..cypher.server.home import is_held
from .feedback import Feedback


@dataclass(frozen=True)
class Folder:
    path: Path
    feedback: Feedback

    @property
    def server(self) -> Path:
        return self.path / "neo4j"

    @property
    def pending(self) -> Path:
        """A large change, until it is in the graph."""
        return self.path / "pending"

    @property
    def reports(self) -> Path:
        """Every note on each dataset's inputs, with its whole list."""
        return self.path / "reports"

    @property
    def study(self) -> str | None:
        """The study built here, which is the only one that this workspace may write to."""
        record = self.path / "study.txt"
        return record.read_text(encoding="utf-8") if record.exists() else None

    def exists(self) -> bool:
        return self.reports.is_dir()

    def create(self) -> None:
        self.reports.mkdir(parents=True, exist_ok=True)

    def record_study(self, name: str | None) -> None:
        if name not in (None, self.study):
            (self.path / "study.txt").write_text(name or "", encoding="utf-8")

    def report(self, dataset: str) -> Path:
        return self.reports / f"{_file_name(dataset)}.tsv"

    def checkpoints(self, dataset: str) -> Path:
        """The finished blocks of an inference, until its network is in the graph."""
        return self.path / "checkpoints" / _file_name(dataset)

    @contextmanager
    def sole_build(self) -> Generator[None]:
        lock = self.path / "build.lock"
        if is_held(lock):
            self.feedback.say("Waiting for another build of this workspace.")
        with FileLock(lock):
            yield


def _file_name(dataset: str) -> str:
    return dataset.replace(":", "=")  # Not every file system allows a colon.
