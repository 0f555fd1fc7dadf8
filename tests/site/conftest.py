import pytest
from playwright.sync_api import sync_playwright

from browser import CHROMIUM, PATIENCE_MS

WIDTHS = {"desktop": 1200, "phone": 360}


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def device(chromium):
    """Gives a new browser profile, offline. A request or a script's error fails the test."""
    contexts, faults = [], []

    def note(request):
        if not request.url.startswith(("file:", "data:", "blob:")):
            faults.append(request.url)

    def new(width="desktop", **options):
        size = {"width": WIDTHS[width], "height": 800}
        context = chromium.new_context(viewport=size, offline=True, **options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", note)
        context.on("weberror", lambda event: faults.append(event.error))
        contexts.append(context)
        return context

    yield new
    for context in contexts:
        context.close()
    assert not faults
