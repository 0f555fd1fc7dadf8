"""Each layer by itself, which layers a machine gets, and what the first process is given."""

import os
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from missmark.runner.sandbox import NoSandbox, Sandbox
from missmark.runner.view import View, installed_software
from runner.conftest import run_in
from runner.machines import simulated
from runner.reading import shown

if sys.platform != "linux":
    pytest.skip("The sandbox needs Linux", allow_module_level=True)

from missmark.runner import file_rules

needs_landlock = pytest.mark.skipif(not file_rules.version(), reason="This Linux has no Landlock")
OUTCOMES = """
for attempt in sys.argv[1:]:
    try:
        exec(attempt)
        print("allowed")
    except OSError as error:
        print(errno.errorcode[error.errno])
"""


def outcomes(layer, *attempts):
    code = f"import errno, os, socket, sys\nfrom pathlib import Path\n{layer}\n{OUTCOMES}"
    return subprocess.check_output([sys.executable, "-c", code, *attempts], text=True).split()


@needs_landlock
@pytest.mark.parametrize("abi", [1, 2, 3, 4, 5])
def test_landlock_alone_after_a_failed_call_on_an_oddly_named_kernel(tmp_path, abi):
    for name in ("read", "write", "hidden"):
        (tmp_path / name).write_text("canary")
    abi = min(abi, file_rules.version())
    layer = (
        "import ctypes, platform\nplatform.release = lambda: '6.12.43+deb13-amd64'\n"
        "from missmark.runner import linux, namespaces\nfrom missmark.runner.file_rules import *\n"
        f"os.chdir({str(tmp_path)!r})\nlinux.drop_privileges()\nctypes.set_errno(22)\n"
        f"enforce([(Path('read'), READ), (Path('write'), WRITE)], min({abi}, version()))"
    )
    attempts = ["open('read')", "open('write', 'w')", "open('read', 'a')", "open('hidden')"]
    assert outcomes(layer, *attempts, "os.truncate('hidden', 0)") == [
        *["allowed"] * 2,
        *["EACCES"] * 2,
        "EACCES" if abi >= 3 else "allowed",  # the gap that the filter closes
    ]


@pytest.mark.parametrize("namespaces", [True, False])
def test_the_filter_alone(tmp_path, namespaces):
    (tmp_path / "a").write_text("canary")
    layer = (
        "from missmark.runner import linux\nfrom missmark.runner.call_filter import CallFilter\n"
        f"os.chdir({str(tmp_path)!r})\nrules = CallFilter({namespaces})\nlinux.drop_privileges()\n"
        "for listener in rules.enforce(): os.close(listener)"  # so that nobody will say yes
    )
    never = ["linux.call('unshare', linux.NAMESPACES)", "linux.call('ptrace', 0, 0, 0, 0)"]
    named = ["os.kill(os.getpid(), 0)", "os.chmod('a', 0o600)", "os.truncate('a', 6)"]
    opening = ["socket.socket()", "os.open('a', os.O_TRUNC)"]
    assert outcomes(layer, "open('a')", *never, *named, *opening) == [
        "allowed",
        *["ENOSYS"] * 2,
        *(["allowed"] * 5 if namespaces else ["ENOSYS"] * 3 + ["EACCES"] * 2),
    ]


def test_namespaces_alone(tmp_path):
    (tmp_path / "canary").write_text("secret")
    with simulated(landlock=0, filtered=False) as box, socket.create_server(("127.0.0.1", 0)) as to:
        try:
            box.layers()
        except NoSandbox:
            pytest.skip("This machine allows no user namespaces")
        results = run_in(
            box,
            f"import os, socket\nopen('{tmp_path}/canary')",
            f"socket.create_connection({to.getsockname()})",
            f"os.kill({os.getpid()}, 0)",
            "sorted(filter(str.isdigit, os.listdir('/proc')))",
        )
    expected = ["FileNotFoundError", "ConnectionRefusedError", "ProcessLookupError", "['1', '2']"]
    assert [shown(result)[0] for result in results] == expected


@needs_landlock
def test_landlock_is_on_inside_namespaces_too(sandbox, run):
    if file_rules.version() > 1:
        assert f"Landlock {file_rules.version()}" in sandbox.layers()
        assert shown(run("open('/outside', 'w')")[0]) == ["PermissionError"]


@pytest.mark.parametrize("namespaces", ["barred", "powerless"])
def test_with_nothing_to_guard_files_there_is_no_sandbox(namespaces):
    with simulated(namespaces, landlock=0) as box, pytest.raises(NoSandbox, match="neither Land"):
        run_in(box, "1")


def test_without_libseccomp_there_is_no_sandbox(tmp_path, monkeypatch):
    (tmp_path / "pyseccomp.py").write_text("raise RuntimeError('Unable to find libseccomp')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with closing(Sandbox([], View(), {})) as box, pytest.raises(NoSandbox, match="libseccomp"):
        box.layers()


def test_named_variables_are_passed_on_but_the_home_is_never_the_graders(tmp_path, monkeypatch):
    for name, value in {"RATE": "3", "HOME": str(tmp_path)}.items():
        monkeypatch.setenv(name, value)
    with simulated(variables=["RATE", "UNSET", "HOME"]) as box:
        cell = f"from os import environ as e\ne['RATE'], 'UNSET' in e, e['HOME'] == '{tmp_path}'"
        assert shown(run_in(box, cell)[0]) == ["('3', False, False)"]
    assert tmp_path.exists()


@pytest.mark.parametrize("namespaces", ["allowed", "barred"])
def test_a_course_and_home_on_the_import_path_stay_hidden(tmp_path, monkeypatch, namespaces):
    course = tmp_path / "course"
    for name in ("a.py", "course/venv/b.py", "course/c.py", "course/source/d.py", "home/e.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("canary = 1")
    entries = [tmp_path, course, course / "venv", course / "source", tmp_path / "home"]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, entries)))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    view = View(private=(course,), secret=(course / "source",))
    with simulated(namespaces, modules="cde", view=view) as box:
        results = run_in(box, *(f"import {name}" for name in "abcde"))
    assert list(map(shown, results)) == [[]] * 2 + [["ModuleNotFoundError"]] * 3


def test_an_environment_made_in_the_course_itself_shows_only_its_software(tmp_path, monkeypatch):
    (tmp_path / "lib").mkdir()
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    mounts = View(private=(tmp_path,)).mounts([*installed_software(), tmp_path, Path("/")])
    assert [m.target for m in mounts if m.target.is_relative_to(tmp_path)] == [tmp_path / "lib"]
    assert Path("/") not in [mount.target for mount in mounts]
