"""Who may use the service: no page on another site, and beyond loopback only a token's holder."""

import ipaddress
import secrets
import socket
from dataclasses import dataclass

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..settings import Settings
from .problems import problem

COOKIE = "regulome_token"
MAX_BODY_BYTES = 2**20
PROTECTIVE_HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"content-security-policy", b"frame-ancestors 'none'"),
]


def _ip(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    return host == "localhost" or bool((ip := _ip(host)) and ip.is_loopback)


@dataclass(frozen=True)
class Access:
    """`hosts` are the names that requests may use. Only a name can be rebound by another site's
    DNS, so beyond loopback any IP address will also do."""

    hosts: frozenset[str] = frozenset({"localhost", "127.0.0.1", "::1"})
    any_ip: bool = False
    token: str | None = None
    cypher: bool = True

    @classmethod
    def for_host(
        cls, host: str, settings: Settings, *, public: bool = False, cypher: bool | None = None
    ) -> "Access":
        shared = not is_loopback(host)
        names = {host, *settings.allowed_hosts.replace(",", " ").split()}
        if shared:
            names |= {socket.gethostname(), socket.getfqdn()}
        token = settings.token.get_secret_value() if settings.token else None
        return cls(
            cls.hosts | {name.lower() for name in names},
            any_ip=shared,
            token=None if public else token or (secrets.token_urlsafe(24) if shared else None),
            cypher=not public if cypher is None else cypher,
        )

    def refusal(self, request: Request) -> Response | None:
        headers = request.headers
        host = headers.get("host", "").lower()
        name = host.removeprefix("[").partition("]" if host.startswith("[") else ":")[0]
        if name not in self.hosts and not (self.any_ip and _ip(name)):
            return problem(403, "This host name is not served. Add it to REGULOME_ALLOWED_HOSTS.")
        if _from_another_site(request, host):
            return problem(403, "Pages on other sites may not use this service.")
        if self.token and (refusal := self._without_token(request, self.token)):
            return refusal
        if "transfer-encoding" in headers:
            return problem(411, "Send the body with a Content-Length.")
        if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return problem(413, "The body is over 1 MB. Send less at a time.")
        return None

    @staticmethod
    def _without_token(request: Request, token: str) -> Response | None:
        def fits(offered: str | None) -> bool:
            return secrets.compare_digest((offered or "").encode(), token.encode())

        if request.scope["path"] == "/" and fits(request.query_params.get("token")):
            # Trade the link for a cookie, so that the token leaves the address bar.
            response = RedirectResponse("/", 303)
            secure = request.scope["scheme"] == "https"
            response.set_cookie(COOKIE, token, httponly=True, samesite="lax", secure=secure)
            return response
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if fits(bearer) or fits(request.cookies.get(COOKIE)):
            return None
        return problem(
            401,
            "Open the link that `regulome serve` printed, or send its token as a Bearer token.",
            {"WWW-Authenticate": "Bearer"},
        )


def _from_another_site(request: Request, host: str) -> bool:
    headers = request.headers
    if (origin := headers.get("origin")) and origin.lower().partition("://")[2] != host:
        return True
    # Following a link here is fine: the page that held it cannot see the answer.
    followed_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
    return headers.get("sec-fetch-site") in ("cross-site", "same-site") and not followed_link


class Gate:
    """Plain ASGI, which costs a lookup far less than Starlette's request-based middleware."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *PROTECTIVE_HEADERS]
            await send(message)

        handler = self._access.refusal(Request(scope)) or self._app
        return await handler(scope, receive, send_protected)
