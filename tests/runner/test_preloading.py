"""Libraries are imported once for a class, and no notebook can tell."""

import pytest

from missmark.runner import running
from missmark.runner.kernel import Limits
from runner.conftest import run_in
from runner.machines import simulated
from runner.reading import shown

STAMP = "import os\nwarm = 'XDG_CACHE_HOME' in os.environ\n"  # only the first process has it
LIBRARY = {
    "kit/__init__.py": "from . import core\nfrom .tools import *",
    "kit/core.py": "import base\nimport importlib\nimportlib.import_module('kit.plugin')",
    "kit/plugin.py": "",
    "kit/tools/__init__.py": "__all__ = ['saw']",
    "kit/tools/saw.py": "",
    "kit/extra.py": "import other",
    "base.py": STAMP,
    "other.py": STAMP,
    "late.py": STAMP,
    "notebook_aware.py": "aware = bool(get_ipython())",
    "threaded.py": "import threading, time\n"
    "thread = threading.Thread(target=time.sleep, args=[20], daemon=True)\nthread.start()",
}
LOADED = (
    "import sys\nprint(*sorted(n for n in sys.modules if n[:3] in ('kit', 'oth') or n == 'base'))"
)
KIT = "base kit kit.core kit.plugin kit.tools kit.tools.saw\n"


@pytest.fixture(autouse=True)
def library(tmp_path, monkeypatch):
    for name, text in LIBRARY.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))


def test_an_import_brings_only_what_it_would_have_loaded():
    with simulated(modules=["base", "kit.extra", "notebook_aware", "threaded"]) as box:

        def last(*cells):
            return shown(run_in(box, *cells)[-1])[0]

        assert last(LOADED) == "\n"
        assert last("import kit", LOADED) == last("from kit.tools import saw", LOADED) == KIT
        assert last("import kit\nkit.extra") == "AttributeError"
        assert last("import kit\nfrom kit import extra\nkit.extra.other.warm") == "True"
        assert last("import importlib\nimportlib.import_module('base').warm") == "True"
        assert last("import importlib, base\nimportlib.reload(base).warm") == "False"
        assert last("import notebook_aware\nnotebook_aware.aware") == "True"
        assert last("import threaded\nthreaded.thread.is_alive()") == "True"


def test_one_run_gives_its_results_and_teaches_what_to_import():
    cells = ["secret = 'key'\n__import__('kit');", "import other"]
    with simulated() as box:
        with box.learning(cells=2) as start:
            results = running.run([*cells, "import late\nsecret"], start, Limits(), {})
        assert shown(results[-1]) == ["'key'"]
        unseen, warm, secret = run_in(
            box, LOADED, "import base, other, late\nbase.warm, other.warm, late.warm", "secret"
        )
    assert shown(unseen) == ["\n"] and shown(secret) == ["NameError"]
    assert shown(warm) == ["(True, True, False)"]
