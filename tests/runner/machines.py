"""Makes the sandbox's first process find a poorer machine than this one.

Only the answers that Linux gives are changed: a rule set for an older Landlock really does lack
the newer rights, and the namespaces of "powerless" really do come with no capabilities.
"""

import errno
import inspect
import os
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from missmark.runner.sandbox import Sandbox
from missmark.runner.view import View


def become(namespaces, landlock, filtered):
    import pyseccomp

    from missmark.runner import call_filter, file_rules, linux

    real, fork = file_rules.version(), linux.fork_into_namespaces
    if landlock is not None:
        file_rules.version = lambda: min(real, landlock)
    if namespaces == "barred":  # as by Docker
        rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
        for name in ("unshare", "mount", "pivot_root", "setns"):
            rules.add_rule(pyseccomp.ERRNO(errno.EPERM), name)
        rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "clone3")
        rules.load()
    elif namespaces == "powerless":  # as by Ubuntu 24.04's AppArmor
        linux.fork_into_namespaces = lambda: fork() or linux.drop_privileges() or 0
    if not filtered:
        call_filter.CallFilter.enforce = lambda _: []


@contextmanager
def simulated(namespaces="allowed", landlock=None, filtered=True, modules=(), view=None, **options):
    if sys.platform != "linux":
        pytest.skip("The sandbox needs Linux")
    with TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        Path(folder, "sitecustomize.py").write_text(
            "import errno, sys\n"
            + inspect.getsource(become)
            + f"if 'runner.warm' in str(sys.orig_argv): become{namespaces, landlock, filtered}"
        )
        patch.setenv("PYTHONPATH", folder + os.pathsep + os.environ.get("PYTHONPATH", ""))
        patch.setenv("GRADER_CANARY", "canary")
        sandbox = Sandbox(modules, view or View(), {"GIVEN": "yes"}, **options)
        patch.undo()
        try:
            yield sandbox
        finally:
            sandbox.close()
