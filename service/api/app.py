"""The application, and serving it."""

import gc
import socket
from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version
from typing import Any

import uvicorn
from fastapi import FastAPI

from ...analytics.errors import InputError, RegulomeError
from ..answers.view import View
from ..workspace import Workspace
from .access import Access, Gate
from .docs import docs_routes
from .network_routes import networks
from .problems import explain_errors
from .routes import free_cypher, lookups

DESCRIPTION = """
What regulates what, in which direction, and on what evidence.

Name a gene by its id or any alias, in any case. Lists come in a stable order, as JSON or TSV,
with the Cypher behind them. Errors are RFC 9457 problems whose `detail` gives the way out.
"""


def create_app(workspace: Workspace, access: Access) -> FastAPI:
    reader = workspace.open_reader()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncGenerator[dict[str, Any]]:
        with suppress(RegulomeError):  # Requests will say what is wrong, until it is right again.
            await reader.answer(View.health)
        # Each large answer would otherwise set off a collection that walks the whole name index.
        gc.freeze()
        gc.set_threshold(50_000)
        yield {"reader": reader}
        await reader.close()

    app = FastAPI(
        title="Regulome",
        version=version("regulome"),
        description=DESCRIPTION,
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.include_router(lookups, prefix="/api/v1")
    app.include_router(networks, prefix="/api/v1")
    if access.cypher:
        app.include_router(free_cypher, prefix="/api/v1")
    app.include_router(docs_routes(workspace.settings))
    app.add_middleware(Gate, access=access)
    explain_errors(app)
    return app


def listen(host: str, port: int) -> socket.socket:
    """Take the port first, so that a busy one is said before any long work."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise InputError(
            f"Cannot listen on {host}:{port}: {cause}. Choose another --port or --host."
        ) from error


def serve(workspace: Workspace, listener: socket.socket, access: Access) -> None:
    """Answer requests until interrupted."""
    app = create_app(workspace, access)
    host, port = listener.getsockname()[:2]
    if host in ("0.0.0.0", "::"):
        host = socket.gethostname()
    base = f"http://{f'[{host}]' if ':' in host else host}:{port}"
    workspace.feedback.say(f"Serving {base}/api/v1. Ctrl-C stops it.", "bold green")
    link = f"{base}/?token={access.token}" if access.token else f"{base}/docs"
    workspace.feedback.say(f"Try it in a browser: {link}")
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, ws="none", timeout_graceful_shutdown=3
    )
    uvicorn.Server(config).run([listener])
