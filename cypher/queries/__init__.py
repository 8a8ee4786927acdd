"""Cypher, one statement a file, named for what it does or answers."""

import re
from functools import cache
from pathlib import Path
from typing import LiteralString, cast


@cache
def query(name: str, **fragments: str) -> LiteralString:
    """The text of `folder/name`, without comments.

    `fragments` fill its `%NAME%` slots with what Cypher cannot take as a parameter, such as a
    relationship type. They never hold users' text.
    """
    text = (Path(__file__).parent / f"{name}.cypher").read_text()
    text = re.sub(r"(?m)^ *//.*\n", "", text).strip()
    return cast(LiteralString, re.sub(r"%([A-Z]+)%", lambda slot: fragments[slot[1].lower()], text))
