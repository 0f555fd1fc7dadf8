import shutil

import pytest

from term.courses import HOSTILE, ROSTER, Course


def _copy(course, to):
    return Course(shutil.copytree(course.root, to / "course"))


@pytest.fixture(scope="session")
def _assigned(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("assigned"))
    course.run("init", ".", "--roster", course.write("roster.csv", ROSTER))
    course.write(".missmark/secret", "0" * 64)
    due = ["--due", "2026-03-06 17:00", "--timezone", "America/Chicago"]
    course.run("assign", "hw1", "--problems", "2.c1,4.r1", *due, "--late-policy", "10%/day")
    course.run("assign", "hw2", "--problems", "2.c1")
    return course


@pytest.fixture
def course(_assigned, tmp_path):
    """hw1 is out of 6: 2 for 2.c1 and 4 for an essay. Late work loses 10% a day."""
    return _copy(_assigned, tmp_path)


@pytest.fixture(scope="session")
def _graded(_assigned, tmp_path_factory):
    course = _copy(_assigned, tmp_path_factory.mktemp("graded"))
    early, late = "attempt_2026-03-06-09-00-00_hw1.ipynb", "attempt_2026-03-07-17-01-00_hw1.ipynb"
    course.collect(
        {
            f"HW_jgarcia_{early}": course.paper("00101", mistake="median-before-abs"),
            f"HW_a_smith_{late}": course.paper("00102"),
            f"HW_slee_{early}": b'{"cells": [',
            f"HW_smith_{early}": course.paper("00105", HOSTILE, medae=HOSTILE),
        }
    )
    course.run("grade", "hw1")
    course.mark("00105", 1, cell="missmark-2-c1")
    course.mark("00101", 3)
    course.mark("00102", 4)
    return course


@pytest.fixture
def graded(_graded, tmp_path):
    """00101 has 4; 00102 has 6, two days late; 00103 failed; 00104 is missing; 00105 awaits."""
    return _copy(_graded, tmp_path)
