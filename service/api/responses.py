"""What all routes need to ask and to answer."""

from typing import Any

import orjson
from fastapi import Request, Response

from ..answers.reader import Reader

TSV = "text/tab-separated-values"


def reader(request: Request) -> Reader:
    return request.state.reader


def json_response(answer: dict[str, Any]) -> Response:
    return Response(orjson.dumps(answer), media_type="application/json")
