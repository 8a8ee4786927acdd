"""What can go wrong between Regulome and its graph."""

from ..analytics.errors import InputError, RegulomeError


class GraphUnavailable(RegulomeError):
    """Neo4j cannot answer now; the same request may succeed later."""


class GraphLoading(GraphUnavailable):
    """A dataset is half written."""


class ForeignGraph(RegulomeError):
    """The database belongs to another study, another program or a newer Regulome."""


class UnknownNetwork(InputError):
    """No network has that name."""


class QueryInvalid(InputError):
    """Neo4j rejected a user's Cypher."""


class QueryRefused(InputError):
    """A user's Cypher would do more than read the graph."""


class QueryTooCostly(InputError):
    """A user's Cypher ran past the limit on time, memory or size."""

    @classmethod
    def slow(cls, seconds: float) -> "QueryTooCostly":
        return cls(
            f"The query ran for over {seconds:g} s. Narrow it, or raise REGULOME_QUERY_SECONDS."
        )

    @classmethod
    def large(cls) -> "QueryTooCostly":
        return cls("The query needs too much memory. Return less, or add a LIMIT.")


class QueriesBusy(GraphUnavailable):
    """Every slot for free Cypher is taken."""
