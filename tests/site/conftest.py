import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.site.pages import SITE

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
OFFLINE += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
expect.set_options(timeout=30_000)  # other checks may be using the cores


class QuietHandler(SimpleHTTPRequestHandler):
    # Some hosts give these wrong types, and the playground has to work there too.
    extensions_map = {".mjs": "text/plain", ".wasm": "application/octet-stream"}

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def browser():
    # The shell is Chromium without its windows, which take a while to draw for each page.
    chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    assert chromium, "these tests need Chromium: apt-get install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Serve the site under a sub-path, as GitHub Pages does."""
    root = tmp_path_factory.mktemp("pages")
    (root / "course-site").symlink_to(SITE)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=root)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/course-site/"
        server.shutdown()


@pytest.fixture
def visit(browser, site):
    """Open pages, and fail the test if a script throws, or a request fails or leaves the site."""
    pages, strays, ours = [], [], (site, f"blob:{site.removesuffix('course-site/')}")

    def open_page(path, width=1280, scheme="light", **options):
        viewport = {"width": width, "height": 800}
        page = browser.new_page(viewport=viewport, color_scheme=scheme, **options)
        # The theme declares this name twice on every page, to no effect.
        page.on("pageerror", lambda error: "THEBE_JS_URL" in str(error) or strays.append(error))
        pages.append(page)
        page.on("request", lambda asked: asked.url.startswith(ours) or strays.append(asked.url))
        page.on("response", lambda reply: reply.status < 400 or strays.append(reply.url))
        page.goto(site + path)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not strays
