"""The routes under /api/v1. Each is a few lines that call a question of `View`."""

from typing import Annotated, Any, Literal, Self

from fastapi import APIRouter, Path, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, ValidationError

from ...cypher.questions import EVERYTHING
from ..answers.view import Answer, View
from ..exports import to_tsv
from . import models
from .problems import documented
from .responses import TSV, json_response, reader

PAGE_ITEMS = 100
MAX_ITEMS = 100_000

lookups = APIRouter(responses=documented(503))
free_cypher = APIRouter(responses=documented(503))
GeneName = Annotated[
    str, Path(description="An id or alias, in any case.", openapi_examples={"a": {"value": "CCA1"}})
]


class Paging(models.Model):
    limit: int | None = Field(default=None, ge=1, le=MAX_ITEMS)
    """Items on this page: by default 100 in JSON, and all in TSV."""
    offset: int = Field(default=0, ge=0, le=10**9)
    """Items to skip."""
    format: Literal["json", "tsv"] | None = None
    """`Accept: text/tab-separated-values` also asks for TSV."""

    @classmethod
    def of(cls, request: Request) -> Self:
        """Validated here, as FastAPI takes longer over a query model than Neo4j over a lookup."""
        query = request.query_params
        given = {key: query.getlist(key) if key == "network" else query[key] for key in query}
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from None

    @classmethod
    def route(cls, answer: Any, tag: str, *statuses: int) -> dict[str, Any]:
        """What OpenAPI says of a list that takes these parameters."""
        schema = cls.model_json_schema()
        parameters = [
            {"name": name, "in": "query", "required": name in schema.get("required", ())}
            | {"description": field["description"], "schema": field}
            for name, field in schema["properties"].items()
        ]
        tsv = {200: {"content": {TSV: {"schema": {"type": "string"}}}}}
        return {
            "response_model": answer,
            "responses": tsv | documented(422, *statuses),
            "tags": [tag],
            "openapi_extra": {"parameters": parameters},
        }

    def wants_tsv(self, request: Request) -> bool:
        return self.format == "tsv" if self.format else TSV in request.headers.get("accept", "")

    def size(self, request: Request) -> int:
        return self.limit or (EVERYTHING if self.wants_tsv(request) else PAGE_ITEMS)

    def respond(self, request: Request, page: Answer, item: type[BaseModel]) -> Response:
        if not self.wants_tsv(request):
            return json_response(page)
        columns = list(item.model_fields)
        table = to_tsv(columns, ([row[column] for column in columns] for row in page["items"]))
        return Response(table, headers={"X-Total-Count": str(page["total"])}, media_type=TSV)


class SearchTerms(Paging):
    q: str = Field(min_length=1, max_length=200)
    """A name, the start of one, or words from the description."""


class EdgeFilters(Paging):
    network: list[str] = Field(default=[])
    """Only these networks. Repeat it, or write a union as `a+b`."""
    sign: int | None = Field(default=None, ge=-1, le=1)
    """1 for activation, -1 for repression, 0 for unsigned."""
    min_score: float | None = Field(default=None, allow_inf_nan=False)
    """The lowest score to keep. Needs exactly one network."""


@lookups.get("/health", response_model=models.Health, tags=["Study"])
async def health(request: Request) -> Response:
    """Whether the graph answers, and how much it holds."""
    return json_response(await reader(request).answer(View.health))


@lookups.get("/datasets", **Paging.route(models.Page[models.Dataset], "Study"))
async def datasets(request: Request) -> Response:
    """Everything that was loaded, with its files, options and notes."""
    paging = Paging.of(request)
    limit = paging.size(request)
    page = await reader(request).answer(lambda view: view.datasets(limit, paging.offset))
    return paging.respond(request, page, models.Dataset)


@lookups.get("/schema", response_model=models.Schema, tags=["Study"])
async def schema(request: Request) -> Response:
    """The labels, relationship types, properties and indexes to write Cypher against."""
    return json_response(await reader(request).answer(View.schema))


@lookups.get("/search", **SearchTerms.route(models.Page[models.Gene], "Genes"))
async def search(request: Request) -> Response:
    """Genes by exact name first, then by the start of a name, then by description."""
    terms = SearchTerms.of(request)
    limit = terms.size(request)
    page = await reader(request).answer(lambda view: view.search(terms.q, limit, terms.offset))
    return terms.respond(request, page, models.Gene)


EDGE_ROUTE = EdgeFilters.route(models.Edges, "Genes", 400, 404, 409)


@lookups.get("/genes/{name:path}/regulators", **EDGE_ROUTE)
async def regulators(request: Request, name: GeneName) -> Response:
    """What regulates this gene? By network, binding last, and within each by falling score."""
    return await _edges(request, name, "target")


@lookups.get("/genes/{name:path}/targets", **EDGE_ROUTE)
async def targets(request: Request, name: GeneName) -> Response:
    """What does this gene regulate? In the same order as its regulators."""
    return await _edges(request, name, "source")


async def _edges(request: Request, name: str, end: Literal["source", "target"]) -> Response:
    filters = EdgeFilters.of(request)
    conditions = filters.network, filters.sign, filters.min_score
    page = await reader(request).answer(
        lambda view: view.edges(name, end, *conditions, filters.size(request), filters.offset)
    )
    return filters.respond(request, page, models.Edge)


# Last, because a name may contain "/" and this would match the routes above.
@lookups.get(
    "/genes/{name:path}",
    response_model=models.GeneDetail,
    responses=documented(404, 409, 422),
    tags=["Genes"],
)
async def gene(request: Request, name: GeneName) -> Response:
    """A gene's names and position, and its number of regulators and targets in each network."""
    return json_response(await reader(request).answer(lambda view: view.gene(name)))


@free_cypher.post(
    "/cypher", response_model=models.Rows, responses=documented(400, 403, 422, 429), tags=["Cypher"]
)
async def cypher(request: Request, body: models.Cypher) -> Response:
    """Run one read-only Cypher statement, within limits on time, rows, bytes and memory."""
    reply = await reader(request).query(body.query, body.parameters)
    return Response(reply, media_type="application/json")
