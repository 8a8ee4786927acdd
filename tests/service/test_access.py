import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from playwright.sync_api import sync_playwright
from starlette.requests import Request

from regulome.service.api.access import Access
from regulome.service.settings import Settings

TOKEN = "a-token-of-16-chars"


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
    ],
)
def test_other_sites_are_refused(headers, demo):
    assert demo.url.startswith("http://127.0.0.1:")
    assert demo.api.get("/health", headers=headers).status_code == 403
    assert demo.api.post("/cypher", json={"query": "RETURN 1"}, headers=headers).status_code == 403


def test_beyond_loopback_a_token_is_needed_unless_public():
    def status(access, host):
        request = Request(
            {"type": "http", "method": "GET", "path": "/x", "headers": [(b"host", host)]}
        )
        return getattr(access.refusal(request), "status_code", 200)

    settings = Settings(allowed_hosts="lab.example")
    shared, public = (Access.for_host("0.0.0.0", settings, public=flag) for flag in (False, True))
    assert [status(shared, host) for host in (b"localhost", b"192.0.2.1:80")] == [401, 401]
    assert [status(public, host) for host in (b"lab.example", b"other.example")] == [200, 403]
    assert (shared.cypher, public.cypher) == (True, False)


def test_the_token_link_gives_a_cookie(demo, start_service):
    with start_service("serve", demo.workspace, "--no-cypher", REGULOME_TOKEN=TOKEN) as service:
        assert f"/?token={TOKEN}" in service.log.read_text()
        assert service.api.get("/health").status_code == 401
        assert service.api.get(f"{service.url}/?token=wrong").status_code == 401
        bearer = {"Authorization": f"Bearer {TOKEN}"}
        assert httpx.get(f"{service.url}/api/v1/health", headers=bearer).status_code == 200
        assert "HttpOnly" in service.api.get(f"{service.url}/?token={TOKEN}").headers["set-cookie"]
        assert service.api.get("/health").status_code == 200
        assert service.api.post("/cypher", json={"query": "RETURN 1"}).status_code == 404


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


class BlankPage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<p>another site</p>")


def test_in_a_browser_another_site_can_neither_read_nor_drive(demo, browser):
    attempt = """async ([url, options]) => {
        try { return await (await fetch(url, options)).text() } catch { return "" }
    }"""
    read = [f"{demo.url}/api/v1/health", {}]
    drive = [f"{demo.url}/api/v1/cypher", {"method": "POST", "body": '{"query": "RETURN 1"}'}]
    page = browser.new_page()
    page.goto(read[0])
    assert "simulated" in page.evaluate(attempt, read)

    with ThreadingHTTPServer(("127.0.0.1", 0), BlankPage) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        page.goto(f"http://localhost:{site.server_port}")
        site.shutdown()
    assert page.evaluate(attempt, read) == page.evaluate(attempt, drive) == ""
    with page.expect_response(drive[0]) as posted:
        page.set_content(f'<form method="post" enctype="text/plain" action="{drive[0]}"></form>')
        page.evaluate("document.forms[0].submit()")
    assert posted.value.status == 403


def test_the_docs_page_works_and_loads_nothing_from_elsewhere(demo, browser):
    page, requested = browser.new_page(), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(demo.url)
    page.locator("#operations-Study-health .opblock-summary-control").click()
    page.get_by_role("button", name="Execute").click()
    assert "simulated" in page.locator(".live-responses-table .microlight").first.inner_text()
    assert all(url.startswith((demo.url, "data:")) for url in requested)
