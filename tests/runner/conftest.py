from functools import partial

import pytest

from missmark.runner import running
from missmark.runner.kernel import FOLDER, Limits
from runner.machines import simulated

PRECIOUS = "application/vnd.test+json"


def run_in(sandbox, *cells, files=None, keep_in=None, folder=FOLDER, **limits):
    start = partial(sandbox.start, folder=folder)
    return running.run(cells, start, Limits(**limits), files or {}, keep_in, [PRECIOUS])


@pytest.fixture(scope="package", params=["allowed", "barred"])
def sandbox(request):
    """With namespaces and without."""
    with simulated(request.param, modules=["numpy.random", "matplotlib.pyplot"]) as sandbox:
        yield sandbox


@pytest.fixture
def run(sandbox):
    return partial(run_in, sandbox)
