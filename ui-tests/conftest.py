"""Browser tests. They use the Chromium on PATH, or the one that DATACOLLECT_CHROMIUM names."""

import os
import re
import shutil
from pathlib import Path
from tempfile import mkdtemp

import nbformat
import pytest
from harness import Notebook
from playwright.sync_api import expect, sync_playwright
from server import running_server

_BROWSERS = ["chromium", "chromium-browser", "google-chrome", "chrome"]
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_PATIENCE_MS = 60_000
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_LONG = {"test_follow", "test_main_loop", "test_tour"}

expect.set_options(timeout=_PATIENCE_MS)


def pytest_collection_modifyitems(items):
    """Long tests go first, so that neither worker is left waiting for the other's last."""
    items.sort(key=lambda item: item.path.stem not in _LONG)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("jupyter")) as server:
        yield server


@pytest.fixture(scope="session")
def browser():
    """With no Chromium on PATH, Playwright's own is used: `playwright install chromium`."""
    found = next(filter(None, map(shutil.which, _BROWSERS)), None)
    with sync_playwright() as playwright:
        path = os.environ.get("DATACOLLECT_CHROMIUM", found)
        browser = playwright.chromium.launch(executable_path=path, args=_FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def page(browser, server):
    """A page that fails its test by asking for anything outside the Jupyter server (case N7)."""
    outside = []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    context = browser.new_context(viewport={"width": 1400, "height": 1000})
    context.set_default_timeout(_PATIENCE_MS)
    context.route(re.compile(f"^(?!{re.escape(server.url)}|blob:|data:)"), refuse)
    yield context.new_page()
    for page in context.pages:
        page.close()
    signed = {"Authorization": f"token {server.token}"}
    for session in context.request.get(f"{server.url}api/sessions", headers=signed).json():
        context.request.delete(f"{server.url}api/sessions/{session['id']}", headers=signed)
    context.close()
    assert outside == []


@pytest.fixture
def open_notebook(page, server):
    """`open_notebook("cell", "cell", ...)` opens a new notebook, in an empty folder, unrun.

    Pass `app="notebook"` for Notebook 7, or `copy_of=path` in place of the cells.
    """

    def open_notebook(*cells, app="lab", copy_of=None):
        path = Path(mkdtemp(dir=server.root)) / (copy_of.name if copy_of else "notebook.ipynb")
        if copy_of:
            shutil.copy(copy_of, path)
        else:
            content = [nbformat.v4.new_code_cell(cell) for cell in cells]
            document = nbformat.v4.new_notebook(cells=content, metadata={"kernelspec": _KERNEL})
            nbformat.write(document, path)
        notebook = Notebook(page, server, path, app)
        notebook.open()
        return notebook

    return open_notebook
