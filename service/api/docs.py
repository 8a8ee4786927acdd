"""Swagger UI at /docs, served from a pinned jar so that the page loads nothing from other sites."""

import zipfile
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, Response
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import RedirectResponse

from ...loaders.jars import fetch_jars
from ..settings import Settings

PINS = Path(__file__).parent / "swagger-ui.sha256"


def docs_routes(settings: Settings) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    def jar() -> zipfile.ZipFile:
        return zipfile.ZipFile(fetch_jars(PINS, settings.cache_dir, settings.maven_url)[0])

    @router.get("/")
    def home() -> Response:
        return RedirectResponse("/docs")

    @router.get("/docs")
    def page() -> Response:
        jar().close()  # A failed download is said here, not by a blank page.
        return get_swagger_ui_html(
            openapi_url="/openapi.json",
            title="Regulome API",
            swagger_js_url="/docs/swagger-ui-bundle.js",
            swagger_css_url="/docs/swagger-ui.css",
            swagger_favicon_url="data:,",
            swagger_ui_parameters={"validatorUrl": None, "tryItOutEnabled": True},
        )

    @router.get("/docs/{name}")
    def asset(name: Literal["swagger-ui-bundle.js", "swagger-ui.css"]) -> Response:
        with jar() as archive:
            member = next(path for path in archive.namelist() if path.endswith(f"/{name}"))
            media_type = "text/css" if name.endswith(".css") else "text/javascript"
            return Response(archive.read(member), media_type=media_type)

    return router
