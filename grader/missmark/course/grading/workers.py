"""Runs a grader on several attempts at once."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from queue import Empty, SimpleQueue

from missmark.course.grading.job import Done, Job
from missmark.course.grading.pipeline import Grader

FORKS = sys.platform == "linux"
_PULSE_SECONDS = 0.5
_grader: Grader

Finished = list[tuple[Job, Done | None]]


def run_all(grader: Grader, jobs: list[Job], width: int, fork: bool) -> Iterator[Finished]:
    """Gives what has finished, twice a second or more.

    If a worker dies, the attempts in hand are tried alone, so that only the cause of it fails.
    """
    waiting = {job.student: job for job in jobs}

    def run(some: list[Job], width: int) -> Iterator[Finished]:
        for finished in _run(grader, some, width, fork and FORKS):
            for job, _ in finished:
                del waiting[job.student]
            yield finished

    while waiting:
        try:
            yield from run(list(waiting.values()), width)
        except BrokenProcessPool:
            for job in list(waiting.values())[:width]:
                try:
                    yield from run([job], 1)
                except BrokenProcessPool:
                    del waiting[job.student]
                    yield [(job, grader.grade(job, "The grader crashed on this."))]


def _run(grader: Grader, jobs: list[Job], width: int, fork: bool) -> Iterator[Finished]:
    finished: SimpleQueue[Future[Done | None]] = SimpleQueue()
    with _pool(grader, min(width, len(jobs)), fork) as pool:
        futures = {pool.submit(_grade if fork else grader.grade, job): job for job in jobs}
        for future in futures:
            future.add_done_callback(finished.put)
        while futures:
            try:
                future = finished.get(timeout=_PULSE_SECONDS)
            except Empty:
                yield []
            else:
                yield [(futures.pop(future), future.result())]


@contextmanager
def _pool(grader: Grader, width: int, fork: bool) -> Iterator[Executor]:
    """Forked workers or, with no fork, threads, since there code runs in kernels of its own."""
    others = set(multiprocessing.active_children())
    pool: Executor = ThreadPoolExecutor(width if grader.kernels.is_open else 1)
    if fork:
        pool = ProcessPoolExecutor(width, multiprocessing.get_context("fork"), _start, (grader,))
    gc.freeze()  # or each worker's collections would copy the memory that they share
    try:
        yield pool
    except BaseException:
        for child in set(multiprocessing.active_children()) - others if fork else ():
            child.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
        gc.unfreeze()


def _start(grader: Grader) -> None:
    global _grader
    _grader = grader
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process decides what Ctrl-C does
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _grade(job: Job) -> Done | None:
    return _grader.grade(job)
