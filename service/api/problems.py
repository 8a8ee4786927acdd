"""Every error as an RFC 9457 problem."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

import orjson
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from ...analytics.errors import InputError, RegulomeError
from ...cypher.errors import QueriesBusy, QueryRefused, UnknownNetwork
from ..answers.names import AmbiguousGene, NameNotResolved, UnknownGene
from .models import Problem

MEDIA_TYPE = "application/problem+json"
RETRY_SECONDS = 5
# The first class that fits decides.
STATUSES: dict[type[RegulomeError], int] = {
    UnknownGene: 404,
    UnknownNetwork: 404,
    AmbiguousGene: 409,
    QueryRefused: 403,
    QueriesBusy: 429,
    InputError: 400,
    RegulomeError: 503,
}
MEANINGS = {
    400: "The request cannot be answered as it stands.",
    403: "The query would do more than read the graph.",
    404: "No such gene or network. Near matches are in `candidates`.",
    409: "The name fits several genes, listed in `candidates`.",
    422: "A parameter is unknown, missing or out of range.",
    429: "Every slot for Cypher is busy. See `Retry-After`.",
    503: "Neo4j is down, or a dataset is being loaded. See `Retry-After`.",
}


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    return {
        status: {"description": MEANINGS[status], "model": Problem, "content": content}
        for status in statuses
    }


def problem(
    status: int, detail: str, headers: Mapping[str, str] | None = None, **members: Any
) -> Response:
    title = HTTPStatus(status).phrase
    detail = detail.encode(errors="replace").decode()  # JSON can carry half a character.
    body = {"type": "about:blank", "title": title, "status": status, "detail": detail} | members
    if status in (429, 503):
        headers = {"Retry-After": str(RETRY_SECONDS)}
    return Response(orjson.dumps(body), status, headers, MEDIA_TYPE)


async def _explain(_: Request, error: Exception) -> Response:
    match error:
        case RegulomeError():
            status = next(code for kind, code in STATUSES.items() if isinstance(error, kind))
            members = {"candidates": error.genes} if isinstance(error, NameNotResolved) else {}
            return problem(status, str(error), None, **members)
        case RequestValidationError() if isinstance(error.body, bytes):
            return problem(422, "Send the body as JSON, with Content-Type: application/json.")
        case RequestValidationError():
            causes = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5])
            return problem(422, "; ".join(causes))
        case HTTPException(status_code=404):
            return problem(404, "There is no such route. /docs lists them.")
        case HTTPException():
            return problem(error.status_code, error.detail, error.headers)
    return problem(500, "Regulome failed. The service's log has the details.")


def explain_errors(app: FastAPI) -> None:
    for kind in (RegulomeError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _explain)
