"""The rendered book, and a browser that opens it from files with no network."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

REPOSITORY = Path(__file__).resolve().parents[2]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """MINITORCH_RUNNER names a runner that is built already."""
    runner = os.environ.get("MINITORCH_RUNNER")
    command = (
        [runner] if runner else ["cargo", "run", "--quiet", "--package=minitorch-course", "--"]
    )
    folder = tmp_path_factory.mktemp("book")
    arguments = ["--course", REPOSITORY, "book", "--out", folder]
    subprocess.run(command + arguments, cwd=REPOSITORY, check=True)
    return folder


@pytest.fixture(scope="session")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("it needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser):
    """A phone's window. A script's error, a missing file or a use of the network fails the test."""
    context = browser.new_context(offline=True, viewport={"width": 360, "height": 740})
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(f"{page.url}: {error}"))

    def note_failure(request):
        # Leaving a page cancels whatever it was still loading, such as a font.
        if request.failure != "net::ERR_ABORTED":
            faults.append(f"{page.url}: {request.url}")

    page.on("requestfailed", note_failure)
    yield page
    context.close()
    # A headless browser drops its requests for the tab's icon.
    assert [fault for fault in faults if "favicon" not in fault] == []
