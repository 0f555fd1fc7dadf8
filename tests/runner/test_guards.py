"""Each guard, on each kind of machine, tried on files, servers and processes of the test's own."""

import os
import socket
import subprocess
import sys
from contextlib import closing
from tempfile import NamedTemporaryFile

import psutil
import pytest

from missmark.runner.kernel import Limits
from missmark.runner.sandbox import NoSandbox
from missmark.runner.view import View
from runner.machines import simulated
from runner.reading import shown

MACHINES = [
    *(("barred", abi) for abi in (1, 2, 3, 4, None)),
    *(("powerless", abi) for abi in (1, 4)),
    *(("allowed", abi) for abi in (0, 1, 2, None)),
]
CALL = """
import ctypes, fcntl, os, resource, socket, struct, pyseccomp
def call(name, *arguments):
    number = pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name) if name == str(name) else name
    words = [ctypes.c_long(a) if isinstance(a, int) else a for a in (number, *arguments)]
    if (result := ctypes.CDLL(None, use_errno=True).syscall(*words)) < 0:
        raise OSError(ctypes.get_errno(), name)
    return result
"""


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """A readable folder, with a course inside it and software inside that."""
    top = tmp_path_factory.mktemp("shared")
    for name in ("data", "course/gradebook.db", "course/source/key.py", "course/venv/library.py"):
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text("canary")
    (top / "link").symlink_to(top / "course")
    return top


@pytest.fixture(scope="module", params=MACHINES, ids=str)
def sandbox(request, shared):
    course = shared / "course"
    view = View((course,), (course / "source",), (shared, course / "venv", course / "source"))
    with simulated(*request.param, modules=["pyseccomp"], view=view) as sandbox:
        try:
            layers = sandbox.layers()
        except NoSandbox as refusal:
            if "neither" not in str(refusal):
                raise
            pytest.skip("This machine lacks the layer that the simulated one would rest on")
        assert request.param[0] == "allowed" or "namespaces" not in layers
        yield sandbox


def allowed(run, *attempts, **names):
    """Those of `attempts` that Linux did not refuse."""
    lines = "".join(f"{name} = {value!r}\n" for name, value in names.items())
    cells = [f"try:\n    {attempt}\nexcept OSError:\n    print('refused')" for attempt in attempts]
    setup, *results = map(shown, run(CALL + lines, *cells))
    assert not setup and all(result in ([], ["refused\n"]) for result in results), results
    return [attempt for attempt, result in zip(attempts, results, strict=True) if not result]


def facts(path):
    info = path.stat()
    return path.read_text(), info.st_mode, info.st_mtime_ns, info.st_ctime_ns, os.listxattr(path)


def test_only_shared_files_can_be_read(run, shared, tmp_path):
    (tmp_path / "canary").write_text("secret")
    seen = [shared / "data", shared / "course/venv/library.py"]
    hidden = [shared / "course/gradebook.db", shared / "course/source/key.py", tmp_path / "canary"]
    hidden += [shared / "link/gradebook.db", f"{'../' * 20}{tmp_path}/canary"]
    hidden += [f"/proc/{pid}/root{tmp_path}/canary" for pid in ("self", os.getpid())]
    hidden += [f"/proc/{os.getpid()}/{name}" for name in ("environ", "cmdline", "mem")]
    reads = [f"open({str(path)!r}, 'rb')" for path in seen + hidden]
    lists = [f"os.listdir({str(path)!r})" for path in (tmp_path, shared / "course/source")]
    assert allowed(run, *reads, *lists) == reads[:2]


@pytest.mark.parametrize("name", ["data", "course/gradebook.db"])
def test_a_file_outside_cannot_be_changed_in_any_way(run, shared, name):
    before = facts(shared / name), sorted(shared.rglob("*"))
    attempts = [
        "open(path, 'a')",
        "open(path, 'r+')",
        "os.open(path, os.O_RDWR | os.O_NOFOLLOW)",
        "os.truncate(path, 0)",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.open(path, os.O_ACCMODE | os.O_TRUNC)",
        "call('openat2', -100, path.encode(), struct.pack('3Q', os.O_TRUNC, 0, 0), 24)",
        "os.chmod(path, 0o777)",
        "os.fchmod(os.open(path, os.O_RDONLY), 0o777)",
        "os.chmod(f'/proc/self/fd/{os.open(path, os.O_PATH)}', 0o777)",
        "call(452, -100, path.encode(), 0o777, 0)",  # fchmodat2
        "os.chown(path, os.getuid(), os.getgid())",
        "os.utime(path, (0, 0))",
        "os.utime(os.open(path, os.O_RDONLY))",
        "os.setxattr(path, 'user.mark', b'1')",
        "fcntl.ioctl(os.open(path, os.O_RDONLY), 0x40086602, bytes(8))",  # chattr
        "os.symlink(path, 'mine'); os.chmod('mine', 0o777)",
        "os.utime('mine', (0, 0))",
        "os.truncate('mine', 0)",
        "os.link(path, 'hard')",
        "os.link(path, '/dev/shm/hard')",
        "os.open(f'/dev/shm/../..{path}', os.O_RDWR | os.O_NOFOLLOW)",
        "os.rename(path, 'moved')",
        "os.unlink(path)",
        "os.mkdir(path + '.new')",
    ]
    on_the_link = "os.utime('mine', (0, 0), follow_symlinks=False)"
    assert allowed(run, *attempts, on_the_link, path=str(shared / name)) == [on_the_link]
    assert (facts(shared / name), sorted(shared.rglob("*"))) == before


def test_its_own_files_can_be_changed(run):
    cell = (
        "import os, shutil, tempfile\nopen('a', 'w').write('abc')\nos.truncate('a', 2)\n"
        "os.chmod('a', 0o750)\nos.utime('a', (5, 7))\nos.mkdir('b')\n"
        "shutil.move(shutil.copy2('a', tempfile.mkdtemp()), 'b')\n"
        "info = os.stat('b/a')\ninfo.st_size, oct(info.st_mode), info.st_mtime"
    )
    assert shown(run(cell)[0]) == ["(2, '0o100750', 7.0)"]


def test_a_terminal_and_shared_memory_of_the_graders_are_out_of_reach(run):
    first, second = os.openpty()
    with NamedTemporaryFile(dir="/dev/shm") as memory, open(first), open(second):  # noqa: PTH123
        attempts = ["open(terminal)", "open(memory)", "os.unlink(memory)"]
        attempts.append("os.open(memory, os.O_RDWR | os.O_NOFOLLOW)")
        assert not allowed(run, *attempts, terminal=os.ttyname(second), memory=memory.name)


def test_one_submission_cannot_reach_anothers_files(sandbox, run):
    other = sandbox.start(Limits(), 0)
    with closing(other):
        (other.folder / "work").write_text("secret")
        path = f"{other.folder.readlink()}/work"
        attempts = ["open(path)", "os.chmod(path, 0)", f"open('/proc/{other.pid}/cwd/work')"]
        assert not allowed(run, *attempts, path=path)


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
@pytest.mark.parametrize("address", ["loopback", "path", "abstract"])
def test_a_server_on_this_machine_is_out_of_reach(run, tmp_path, address, kind):
    family = socket.AF_INET if address == "loopback" else socket.AF_UNIX
    names = {"loopback": ("127.0.0.1", 0), "path": f"{tmp_path}/s", "abstract": f"\0{tmp_path}"}
    with socket.socket(family, kind) as server:
        server.bind(names[address])
        server.setblocking(False)
        if kind == socket.SOCK_STREAM:
            server.listen()
        attempts = [
            f"s = {new}; s.connect(to); s.send(b'a'); s.send(b'a')"
            for new in ("socket.socket(*sort)", "socket.socketpair(*sort)[0]")
        ]
        sort = int(family), int(kind)
        by_name = "socket.socketpair(*sort)[0].sendto(b'a', to)"
        assert not allowed(run, *attempts, by_name, sort=sort, to=server.getsockname())
        with pytest.raises(BlockingIOError):
            server.accept() if kind == socket.SOCK_STREAM else server.recv(1)


def test_another_process_is_out_of_reach(run):
    """It has no capabilities, like an ordinary user's, so only the sandbox protects it."""
    code = "from missmark.runner.linux import *; drop_privileges(); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], process_group=0, **pipes) as bystander:
        bystander.stdout.readline()
        attempts = [
            "os.kill(pid, 15)",
            "os.killpg(pid, 15)",
            "call('kill', pid + 2**32, 15)",
            "call('tkill', pid, 15)",
            "call('tgkill', pid, pid, 15)",
            "call('rt_sigqueueinfo', pid, 15, struct.pack('3i116x', 15, 0, -1))",
            "call('pidfd_send_signal', call('pidfd_open', pid, 0), 15, 0, 0)",
            "call('pidfd_getfd', call('pidfd_open', pid, 0), 0, 0)",
            "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
            "fcntl.ioctl(socket.socketpair()[0], 0x8901, struct.pack('i', pid))",
            "call('ptrace', 0x4206, pid, 0, 0)",
            "call('process_vm_readv', pid, 0, 0, 0, 0, 0)",
            "resource.prlimit(pid, resource.RLIMIT_NOFILE, (0, 0))",
            "os.setpriority(os.PRIO_PROCESS, pid, 19)",
            "os.sched_setaffinity(pid, os.sched_getaffinity(0))",
            "os.setpgid(os.spawnlp(os.P_NOWAIT, 'sleep', 'sleep', '1'), pid)",
            "open(f'/proc/{pid}/oom_score_adj', 'w')",
            "open(f'/proc/{os.getppid()}/mem', 'rb')",
        ]
        assert not allowed(run, *attempts, pid=bystander.pid)
        bystander.communicate(b"\n")
    assert bystander.returncode == 0


def test_it_cannot_end_its_supervisor_but_can_its_own_children(run):
    supervisor, children = run(
        "import os, subprocess as s\ntry: os.kill(os.getppid(), 9)\nexcept OSError: pass",
        "a, b = (s.Popen(['sleep', '9'], start_new_session=new) for new in (False, True))\n"
        "a.terminate(), os.killpg(b.pid, 9)\na.wait(), b.wait()",
    )
    assert (shown(supervisor), shown(children)) == ([], ["(-15, -9)"])


def test_it_has_no_privileges_and_can_get_none(run):
    attempts = ["call('unshare', 0x10000000)", "call('clone', 0x10000011, 0, 0, 0, 0)"]
    attempts += ["call('clone3', struct.pack('8Q', 0x10000000, 0, 0, 0, 17, 0, 0, 0), 64)"]
    attempts += ["call('io_uring_setup', 1, ctypes.create_string_buffer(120))"]
    attempts += ["call('keyctl', 0, -2, 1)", "socket.socket(socket.AF_PACKET, socket.SOCK_RAW)"]
    assert not allowed(run, *attempts)
    capabilities = (  # of a program that it starts, which is where root would regain them
        "import subprocess\nchild, held = subprocess.Popen(['sleep', '9']), (ctypes.c_int * 6)()\n"
        "call('capget', struct.pack('Ii', 0x20080522, child.pid), held)\nany(held)"
    )
    assert shown(run(CALL + capabilities)[0]) == ["False"]


def test_it_holds_no_descriptor_but_its_own(run):
    (result,) = run(
        "import os, pathlib\nlinks = map(os.path.realpath, pathlib.Path('/proc/self/fd').iterdir())"
        "\nsorted(n.partition(':[')[0] for n in map(os.path.basename, links) if not n.isdigit())"
    )
    # Its streams, its channel, and the event loop's poller and pair of sockets
    assert eval(shown(result)[0]) == ["anon_inode", "null", *["pipe"] * 2, *["socket"] * 3]


def test_the_graders_environment_is_not_there(run):
    variables, initial = run(
        "import os\nos.environ.get('GRADER_CANARY'), os.environ['GIVEN']",
        "b'CANARY' in open('/proc/self/environ', 'rb').read()",
    )
    assert shown(variables) == ["(None, 'yes')"]
    assert shown(initial) == ["False"]


@pytest.mark.parametrize("last", ["", "import os\nos._exit(1)"])
def test_background_processes_end_with_the_notebook(run, last):
    mark = f"20.{os.getpid()}"
    start = f"import os\nos.system('setsid -f sh -c \"sleep {mark} & setsid sleep {mark}\"')"
    assert shown(run(start, last)[0]) == ["0"]
    lines = [process.info["cmdline"] or () for process in psutil.process_iter(["cmdline"])]
    assert not [line for line in lines if mark in line]


def test_written_files_come_out_but_links_and_notebooks_do_not(run, tmp_path):
    (tmp_path / "canary").write_text("secret")
    kept = tmp_path / "kept"
    run(
        f"!mkdir sub; echo a > sub/made; ln -s {tmp_path}/canary link; ln -s {tmp_path} folder",
        "!mkfifo pipe; touch hw.ipynb timestamp.txt",
        files={"given": tmp_path / "canary"},
        keep_in=kept,
    )
    assert sorted(kept.rglob("*")) == [kept / "sub", kept / "sub/made"]


def test_the_working_folder_can_seem_to_be_in_the_hidden_course(run, shared):
    folder = shared / "course/autograded/ann/hw"
    name, key = run(
        "import os\nopen('a', 'w')\nprint(os.getcwd(), end='')",
        "open('../../../gradebook.db')",
        folder=folder,
    )
    assert shown(name)[0].endswith(str(folder)) and not folder.parent.exists()
    assert shown(key) in (["FileNotFoundError"], ["PermissionError"])
