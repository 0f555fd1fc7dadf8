"""The first process in a sandbox. The submission can't signal it, and ends when it does.

Its control socket is also a lifeline: if the grader dies in any way, the sandbox empties.
"""

import json
import os
import select
import shutil
import signal
import socket
import subprocess
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NoReturn

import psutil

from missmark.runner import broker, linux
from missmark.runner.confine import Confinement, Request
from missmark.runner.kernel import INTERRUPT, KILLED
from missmark.runner.totals import GLANCE_SECONDS, Totals

CHANNEL = 3


def launch(
    confinement: Confinement, request: Request, fds: list[int], serve: Callable[[int], None]
) -> NoReturn:
    """In a fresh fork: build a sandbox, and `serve` cells in it."""
    control, streams = socket.socket(fileno=fds[0]), fds[1:]
    try:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # but for while a cell runs
        root = confinement.enter(request)
        ours, theirs = socket.socketpair()
        if (kernel := os.fork()) == 0:
            linux.set_option(linux.PARENT_DEATH_SIGNAL, signal.SIGKILL)
            socket.send_fds(theirs, [b"listener"], confinement.restrict(root, request))
            ready = json.dumps(confinement.layers).encode()
            socket.send_fds(control, [ready], [os.open(".", os.O_RDONLY)])
            for each in (control, ours, theirs):
                each.close()
            _keep_only(*streams)
            serve(CHANNEL)
            os._exit(0)
        linux.set_option(linux.DUMPABLE, 0)  # so that the submission can't read or trace it
        for fd in (*streams, theirs.detach()):
            os.close(fd)
        own_root = None if confinement.has_namespaces else root
        try:
            listeners = socket.recv_fds(ours, 8, 1)[1]
            names = confinement.filter.referred
            answers = {fd: partial(broker.answer, fd, names, root) for fd in listeners}
            fate = _supervise(kernel, control, Totals(kernel, request, own_root), answers)
        finally:
            _end_descendants(confinement.has_namespaces)
        _report(control, fate)
        if own_root:
            _remove_when_read(own_root, control)
    except Exception as error:
        _report(control, str(error))
    finally:
        os._exit(0)


def _report(control: socket.socket, text: str) -> None:
    with suppress(OSError):  # the grader has gone
        control.send(text.encode())


def _keep_only(channel: int, stdout: int, stderr: int) -> None:
    os.dup2(stdout, 1)
    os.dup2(stderr, 2)
    os.dup2(channel, CHANNEL, inheritable=False)
    os.closerange(CHANNEL + 1, 1024)


def _supervise(
    kernel: int, control: socket.socket, totals: Totals, answers: Mapping[int, Callable[[], None]]
) -> str:
    """Watch the kernel until it ends or must be ended. The result completes "The kernel ..."."""
    events = select.poll()
    for fd in (control.fileno(), linux.watch(kernel), *answers):
        events.register(fd, select.POLLIN)
    while True:
        ready = dict(events.poll(GLANCE_SECONDS * 1000))
        while (child := os.waitpid(-1, os.WNOHANG))[0]:  # orphans come here too
            if child[0] == kernel:
                return _fate(os.waitstatus_to_exitcode(child[1]))
        if control.fileno() in ready:
            if _order(control) != INTERRUPT:
                return "was stopped"
            os.killpg(kernel, signal.SIGINT)
        for fd, answer in answers.items():
            if ready.get(fd, 0) & select.POLLIN:
                answer()
        if excess := totals.excess():
            return excess


def _order(control: socket.socket) -> bytes:
    try:
        return control.recv(1)
    except ConnectionError:
        return b""


def _fate(code: int) -> str:
    if code == -signal.SIGKILL:
        return KILLED
    return f"crashed ({signal.strsignal(-code)})" if code < 0 else "exited"


def _end_descendants(has_namespaces: bool) -> None:
    """End every descendant, by whole groups so that forking fast is no escape."""
    with suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0]:
                continue
            for target in [-1] if has_namespaces else _groups():
                with suppress(ProcessLookupError):
                    os.kill(target, signal.SIGKILL)
            os.wait()


def _groups() -> set[int]:
    """What to signal so as to reach each child and its group."""
    children = {child.pid for child in psutil.Process().children()}
    return children | {-os.getpgid(pid) for pid in children} - {-os.getpgrp()}


def _remove_when_read(root: Path, control: socket.socket) -> None:
    while _order(control):
        pass
    try:
        shutil.rmtree(root)
    except (OSError, RecursionError):  # the submission locked a folder, or nested them deeply
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, root], stderr=subprocess.DEVNULL)
