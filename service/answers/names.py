"""Find the graph's genes by what people call them."""

import sys
from bisect import bisect_left
from functools import cached_property

from rapidfuzz import fuzz, process

from ...analytics.errors import InputError
from ...analytics.genes import LONGEST_NAME
from ...cypher.snapshots import Contents
from ...loaders.resolver import Resolver, symbols_behind_date

NEAR_MATCHES = 5
NEAR_SIMILARITY = 70


class NameNotResolved(InputError):
    """`genes` holds the id, symbol and description of each gene that may have been meant."""

    def __init__(self, message: str, genes: list[dict[str, str | None]]) -> None:
        super().__init__(message)
        self.genes = genes


class UnknownGene(NameNotResolved):
    pass


class AmbiguousGene(NameNotResolved):
    pass


class Names:
    """An index of one revision's names. Neo4j cannot index the items of a list in any case."""

    def __init__(self, contents: Contents) -> None:
        self._genes, self._tfs = contents.genes, contents.tfs
        self.symbols = {id: gene.symbol for id, gene in contents.genes.items()}
        self._resolver = Resolver(contents.catalog, contents.genes)

    def resolve(self, name: str) -> str:
        found = self._candidates(name)
        if len(found) == 1:
            return found[0]
        if found:
            message = f"{name!r} names {len(found)} genes: {self._listing(found)}. Use the id."
            raise AmbiguousGene(message, self._briefs(found))
        near = [id for symbol in symbols_behind_date(name) for id in self._candidates(symbol)]
        near = near or list(dict.fromkeys(self._beginning(name.casefold()) + self._near(name)))
        near = near[:NEAR_MATCHES]
        hint = f"Did you mean {self._listing(near)}?" if near else "Check the id, or search for it."
        raise UnknownGene(f"No gene is called {name[:LONGEST_NAME]!r}. {hint}", self._briefs(near))

    def search(self, text: str) -> list[str]:
        """Exact names, then names that begin so, then genes that mention every word, TFs first."""
        key = text.strip().casefold()
        if not key:
            return []
        mentions = self._texts
        for word in set(key.split()):
            mentions = [entry for entry in mentions if word in entry[0]]
        ranked = self._candidates(text) + self._beginning(key) + [id for _, id in mentions]
        return list(dict.fromkeys(ranked))

    def _beginning(self, key: str) -> list[str]:
        """Genes with a name that begins so, shortest first."""
        keys, ids = self._sorted_names
        span = range(bisect_left(keys, key), bisect_left(keys, key + chr(sys.maxunicode)))
        return [ids[at] for at in sorted(span, key=lambda at: len(keys[at]))]

    def _candidates(self, name: str) -> list[str]:
        found = self._resolver.candidates(name[:LONGEST_NAME])
        return [id for id in found if id in self._genes]

    def _near(self, name: str) -> list[str]:
        keys, ids = self._sorted_names
        matches = process.extract(
            name[:LONGEST_NAME].casefold(),
            keys,
            scorer=fuzz.ratio,
            limit=2 * NEAR_MATCHES,
            score_cutoff=NEAR_SIMILARITY,
        )
        return [ids[at] for _, _, at in matches]

    @cached_property
    def _sorted_names(self) -> tuple[list[str], list[str]]:
        pairs = sorted(
            (name.casefold(), id)
            for id, gene in self._genes.items()
            for name in (id, *gene.aliases)
        )
        return [key for key, _ in pairs], [id for _, id in pairs]

    @cached_property
    def _texts(self) -> list[tuple[str, str]]:
        genes = sorted(self._genes.values(), key=lambda gene: (gene.id not in self._tfs, gene.id))
        return [
            (" ".join([g.id, *g.aliases, g.family or "", g.description or ""]).casefold(), g.id)
            for g in genes
        ]

    def _briefs(self, ids: list[str]) -> list[dict[str, str | None]]:
        genes = [self._genes[id] for id in ids]
        return [{"id": g.id, "symbol": g.symbol, "description": g.description} for g in genes]

    def _listing(self, ids: list[str]) -> str:
        genes = [self._genes[id] for id in ids]
        return ", ".join(f"{gene.id} ({gene.symbol})" if gene.symbol else gene.id for gene in genes)
