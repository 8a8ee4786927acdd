"""The routes about whole networks. A first call reads the network, and takes seconds."""

from typing import Annotated, Literal

from fastapi import APIRouter, Path, Query, Request, Response

from ...analytics.choices import Plot
from ..exports import frame_to_tsv
from . import network_models as models
from .problems import documented
from .responses import TSV, json_response, reader

IMAGES = {"svg": "image/svg+xml", "png": "image/png"}

networks = APIRouter(prefix="/networks", tags=["Networks"], responses=documented(404, 422, 503))
Name = Annotated[str, Path(description="A network.", openapi_examples={"a": {"value": "inferred"}})]


@networks.get("/{name}", response_model=models.Topology)
async def topology(request: Request, name: Name) -> Response:
    """Size, degrees, diameter, clustering, and how in-degree relates to length and expression."""
    return json_response(await reader(request).analyse(lambda graph: graph.topology(name)))


@networks.get("/{name}/evaluation", response_model=models.Evaluation, responses=documented(400))
async def evaluation(
    request: Request,
    name: Name,
    gold: Annotated[str, Query(description="The network to take as the truth.")],
    all_gold: Annotated[bool, Query(description="Count untested gold edges as missed.")] = False,
) -> Response:
    """How well the network's ranking recovers a gold standard, beside a random baseline."""
    return json_response(
        await reader(request).analyse(lambda graph: graph.evaluation(name, gold, all_gold=all_gold))
    )


@networks.get(
    "/{name}/comparison",
    response_model=models.Comparison,
    responses={200: {"content": {TSV: {}}}, **documented(400)},
)
async def comparison(
    request: Request,
    name: Name,
    reference: Annotated[str, Query(description="The network to compare with.")],
    format: Annotated[Literal["json", "tsv"], Query(description="TSV lists every edge.")] = "json",
) -> Response:
    """Edges shared, gained, lost and flipped in sign, in all and for each source."""
    analyse = reader(request).analyse
    if format == "tsv":
        table = await analyse(lambda graph: frame_to_tsv(graph.changed_edges(name, reference)))
        return Response(table, media_type=TSV)
    return json_response(await analyse(lambda graph: graph.comparison(name, reference)))


@networks.get(
    "/{name}/plots/{kind}.{format}",
    response_class=Response,
    responses={200: {"content": {type: {} for type in IMAGES.values()}}, **documented(400)},
)
async def plot(
    request: Request,
    name: Name,
    kind: Annotated[Plot, Path(description="What to draw.")],
    format: Annotated[Literal["svg", "png"], Path(description="The image format.")],
    against: Annotated[str | None, Query(description="The gold standard or reference.")] = None,
) -> Response:
    """A figure of the network."""
    image = await reader(request).analyse(lambda graph: graph.plot(kind, name, against, format))
    return Response(image, media_type=IMAGES[format])
