"""Messages and progress, on standard error."""

import re
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

from rich import progress
from rich.console import Console

# A log file gets a line this often, where a terminal gets a bar.
LOG_SECONDS = 10
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

T = TypeVar("T")


def printable(text: str) -> str:
    """Text from users' files must not steer the terminal."""
    return CONTROL_CHARACTERS.sub("\N{REPLACEMENT CHARACTER}", text)


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds < 90 else f"{seconds / 60:.1f} min"


class Feedback:
    def __init__(self, *, quiet: bool = False) -> None:
        self._console = Console(
            stderr=True, quiet=quiet, markup=False, emoji=False, highlight=False, soft_wrap=True
        )

    def say(self, message: str, style: str | None = None) -> None:
        self._console.print(printable(message), style=style)

    def note(self, note: object) -> None:
        self.say(f"  {note}")

    def waiting(self, label: str) -> AbstractContextManager[object]:
        """A spinner, for work of unknown length."""
        return self._console.status(label) if self._console.is_terminal else nullcontext()

    def track(self, label: str, items: Iterable[T], total: int) -> Iterator[T]:
        if self._console.is_terminal:
            yield from progress.track(items, label, total, console=self._console, transient=True)
            return
        started = said = time.monotonic()
        for done, item in enumerate(items, 1):
            yield item
            if done < total and (now := time.monotonic()) - said > LOG_SECONDS:
                left = (now - started) * (total - done) / done
                self.say(f"  {label}: {done / total:.0%}, about {duration(left)} left")
                said = now
