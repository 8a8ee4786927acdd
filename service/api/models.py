"""The shapes of requests and answers, as OpenAPI documents them.

Routes write their JSON directly, which is several times faster; tests hold them to these models.
"""

from typing import Any, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

Item = TypeVar("Item")


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Cypher(Model):
    query: str = Field(
        min_length=1,
        max_length=20_000,
        examples=[
            "MATCH (tf:TF)-[edge:REGULATES {network: $network}]->() "
            "RETURN tf.id, tf.symbol, count(edge) AS targets ORDER BY targets DESC LIMIT 10"
        ],
    )
    """One read-only statement."""
    parameters: dict[str, Any] = Field(default_factory=dict, examples=[{"network": "inferred"}])
    """Values for its `$names`."""


class Rows(Model):
    columns: list[str]
    rows: list[list[Any]]
    truncated: bool
    """Whether the limit on rows or bytes cut the answer short."""


class Page(Model, Generic[Item]):
    items: list[Item]
    total: int
    """How many items there are on all pages together."""
    limit: int
    offset: int
    cypher: Cypher
    """The query behind the list, ready to POST to `/cypher`."""


class Edge(Model):
    source: str
    source_symbol: str | None
    target: str
    target_symbol: str | None
    network: str
    kind: Literal["REGULATES", "BINDS", "TARGETS"]
    sign: Literal[1, -1] | None
    """1 activates and -1 represses."""
    weight: float | None
    """The effect size: for an inferred edge, the regression coefficient."""
    score: float | None
    """Higher is better. It ranks within one network only."""
    stability: float | None
    """The share of resamplings that selected the edge."""
    reference: str | None
    """The literature that an edge list cites."""


class Edges(Page[Edge]):
    gene: str
    """The id that the name resolved to."""
    symbol: str | None
    not_tested: list[str]
    """Networks that could not have had the gene in this role: no edge there says nothing."""


class Gene(Model):
    id: str
    symbol: str | None
    aliases: list[str]
    description: str | None
    chromosome: str | None
    start: int | None
    """Counted from 1; `end` is included."""
    end: int | None
    strand: Literal["+", "-"] | None
    annotated: bool
    """False for an id that a network names and the annotation lacks."""
    is_tf: bool
    is_mirna: bool
    family: str | None


class GeneInNetwork(Model):
    network: str
    regulators: int
    targets: int
    tested_as_target: bool
    tested_as_source: bool
    r2: float | None
    """How well the TFs predicted the gene in held-out samples."""


class GeneDetail(Gene):
    networks: list[GeneInNetwork]


class Dataset(Model):
    name: str
    kind: str
    """`genes`, or a network's `regulates`, `binds` or `targets`."""
    state: str
    origin: Literal["build", "load"]
    loaded: str
    size: int
    """Edges, or annotated genes."""
    sources: int
    """How many genes a network could have had as sources."""
    targets: int
    fingerprint: str
    files: dict[str, str]
    """The SHA-256 of each input."""
    parameters: dict[str, Any]
    notes: list[str]
    """What was detected, merged or left out."""
    derived_from: list[str]


class Health(Model):
    status: Literal["ok"]
    study: str | None
    format_version: int
    genes: int
    tfs: int
    networks: dict[str, int]
    """Edges by network."""


class Label(Model):
    label: str
    count: int
    properties: list[str]


class RelationshipType(Model):
    type: str
    count: int
    properties: list[str]
    networks: list[str]


class Index(Model):
    name: str
    label: str
    properties: list[str]
    unique: bool


class Schema(Model):
    format_version: int
    nodes: list[Label]
    relationships: list[RelationshipType]
    indexes: list[Index]


class GeneBrief(Model):
    id: str
    symbol: str | None
    description: str | None


class Problem(Model):
    """An error, as RFC 9457 has it."""

    type: str
    title: str
    status: int
    detail: str
    """The cause, and the way out."""
    candidates: list[GeneBrief] = []
    """The genes that an ambiguous name fits, or that are close to an unknown one."""
