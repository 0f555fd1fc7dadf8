"""Keeps a command from loading what it will never use, which is most of the time that it takes."""

import atexit
import gc
import sys
from importlib import import_module
from importlib.util import find_spec, module_from_spec


def start_quickly() -> None:
    # Imports make many objects and little garbage, so collect seldom, and not at all on exit.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # jsonschema would spend a second building this optional parser, which notebooks never use.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    _skip_nbgrader_servers()


def _skip_nbgrader_servers() -> None:
    """Enter nbgrader's package without running its `__init__`, which loads four web servers."""
    if "nbgrader" not in sys.modules and (spec := find_spec("nbgrader")):
        package = sys.modules["nbgrader"] = module_from_spec(spec)
        vars(package)["__version__"] = import_module("nbgrader._version").__version__
