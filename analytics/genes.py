"""What a study knows about its genes."""

import re
from dataclasses import dataclass, field

# Far above any real name, and far below what Neo4j can index.
LONGEST_NAME = 300
# As miRBase writes them: hsa-miR-21-5p, ath-MIR156a, cel-let-7.
MIRNA_NAME = re.compile(r"(?i)([a-z]{3,4}-(mir|let|lin)-?|(?-i:miR)-?)\d")


@dataclass(slots=True)
class Gene:
    """Coordinates count from 1 and include both ends. `aliases` includes the symbol."""

    id: str
    symbol: str | None = None
    aliases: list[str] = field(default_factory=list)
    description: str | None = None
    chromosome: str | None = None
    start: int | None = None
    end: int | None = None
    strand: str | None = None
    family: str | None = None
    annotated: bool = False

    def add_names(self, names: list[str]) -> None:
        """The first name that a gene is given becomes its symbol. A paragraph is no name."""
        seen = {name.casefold() for name in (self.id, *self.aliases, "")}
        for name in names:
            if name.casefold() not in seen and len(name) <= LONGEST_NAME:
                seen.add(name.casefold())
                self.aliases.append(name)
                self.symbol = self.symbol or name


@dataclass
class Catalog:
    """The annotation, aliases, TF list and id mapping, joined.

    `genes` also holds loci known only from the aliases. Those get a node once a network names them.
    `tfs` is None without a TF list.
    """

    genes: dict[str, Gene] = field(default_factory=dict)
    tfs: list[str] | None = None
    mapping: dict[str, str] = field(default_factory=dict)
