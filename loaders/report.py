"""What happened to an input on its way in. Nothing is left out without a note here."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

EXAMPLES = 5


def examples(items: Sequence[str], limit: int = EXAMPLES) -> str:
    rest = f" and {len(items) - limit:,} more" if len(items) > limit else ""
    return ", ".join(items[:limit]) + rest


@dataclass(frozen=True)
class Note:
    message: str
    items: tuple[str, ...] = ()

    def __str__(self) -> str:
        if not self.items:
            return self.message
        return f"{self.message} ({len(self.items):,}): {examples(self.items)}"


@dataclass
class Report:
    """`listener` hears each note as it is made."""

    notes: list[Note] = field(default_factory=list)
    listener: Callable[[Note], None] = lambda _: None

    def say(self, message: str) -> None:
        self._add(Note(message))

    def count(self, message: str, items: Iterable[str]) -> None:
        """Note the items, if there are any."""
        if listed := tuple(items):
            self._add(Note(message, listed))

    def _add(self, note: Note) -> None:
        if note not in self.notes:
            self.notes.append(note)
            self.listener(note)
