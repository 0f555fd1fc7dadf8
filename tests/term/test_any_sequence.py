"""Random terms, checked after every step against a small model of what each student has earned."""

import os
import shutil
import sys
import tempfile
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from missmark.problems.audit import right_answers
from term.courses import ESSAY, Course, rewritten, zipped

STUDENTS = ["ann", "bob"]
DUE_DAY = 10
students = st.sampled_from(STUDENTS)
kills = st.none() | st.integers(0, 24) if hasattr(os, "fork") else st.none()


@dataclass
class Work:
    essay: str  # no two pieces of work share one
    day: int
    right: bool  # its answers to 2.c1; else they are blank
    holds_all: bool  # it is a copy of the release with 4.c1, which nobody answers


@dataclass
class Model:
    points: float = 6
    harsh: bool = False  # late work scores zero; else it loses 10% a day
    has_extra: bool = False  # 4.c1 is set
    work: dict = field(default_factory=lambda: {each: [] for each in STUDENTS})
    extension: dict = field(default_factory=dict)
    graded: dict = field(default_factory=dict)  # student -> the essay, and whether 4.c1 was set
    marks: dict = field(default_factory=dict)  # essay -> share

    def kept(self, student, work):
        days = max(0, work.day - DUE_DAY - self.extension.get(student, 0))
        return (days == 0) if self.harsh else 1 - days / 10

    def counted(self, student):
        oldest_first = sorted(self.work[student], key=lambda each: each.day)
        return (
            [each for each in oldest_first if self.kept(student, each)] or oldest_first or [None]
        )[-1]

    def is_graded(self, student):
        work, (essay, with_extra) = self.counted(student), self.graded.get(student, (None, False))
        return work and work.essay == essay and with_extra >= self.has_extra

    def score(self, student):
        work = self.counted(student)
        if not self.is_graded(student) or work.essay not in self.marks:
            return None
        if self.has_extra and not work.holds_all:
            return None
        earned = 2 * work.right + 4 * self.marks[work.essay]
        return self.points * earned / (11 if self.has_extra else 6) * self.kept(student, work)


class Term(RuleBasedStateMachine):
    @initialize(first=st.lists(st.integers(8, 12), min_size=2, max_size=2))
    def start(self, first):
        self.top = Path(tempfile.mkdtemp())
        self.course, self.model, self.loose = Course(self.top), Model(), None
        self.course.run("init", ".", "--roster", self.course.write("r.csv", "id\nann\nbob\n"))
        due = "--due", f"2026-06-{DUE_DAY} 17:00", "--timezone", "UTC", "--late-policy", "10%/day"
        self.course.run("assign", "hw1", "--problems", "2.c1,4.r1", "--points", 6, *due)
        self.essays = (f"Essay {n}." for n in range(10**6))
        for student, day in zip(STUDENTS, first, strict=True):
            self.collect(student, day, True, None)
        self.grade(None)

    def teardown(self):
        shutil.rmtree(getattr(self, "top", ""), ignore_errors=True)

    def do(self, kill, before, *command):
        """Run a command, first killing it at one of its steps. A kill may leave either outcome."""
        if kill is not None:
            if not (child := os.fork()):
                steps = iter(range(kill, -(10**6), -1))
                fatal = ("os.rename", "sqlite3.connect", "shutil.move")
                sys.addaudithook(
                    lambda event, _: event in fatal and not next(steps) and os._exit(9)
                )
                try:
                    self.course.invoke(*command)
                finally:
                    os._exit(0)
            os.waitpid(child, 0)
            if self.course.invoke("export", "hw1", "--output", "-").exit_code:
                assert "missmark assign" in self.course.refusal("export", "hw1")
            else:
                for student, score in self.scores().items():
                    assert score in [
                        None,
                        *(approx(m.score(student)) for m in (before, self.model)),
                    ]
        self.course.run(*command)

    def changing(self):
        return deepcopy(self.model), self.model

    def paper(self, student, day, right):
        work = Work(next(self.essays), day, right, self.model.has_extra)
        sources = {ESSAY: work.essay, "student-id": f'paper.sign("{student}")'}
        if right:
            sources["answer-2-c1"] = (
                f'answer("2.c1", **{right_answers(self.course.problem(student))})'
            )
        return work, rewritten(self.course.release(), sources)

    @rule(student=students, day=st.integers(8, 14), right=st.booleans(), kill=kills)
    def collect(self, student, day, right, kill):
        if all(each.day != day for each in self.model.work[student]):
            (before, model), (work, data) = self.changing(), self.paper(student, day, right)
            model.work[student].append(work)
            files = {f"HW_{student}_attempt_2026-06-{day:02}-12-00-00_hw1.ipynb": data}
            self.do(kill, before, "collect", "hw1", self.course.write("in.zip", zipped(files)))

    @rule(student=students, kill=kills)
    def match(self, student, kill):
        """An unsigned paper from the 15th, whose owner the instructor keeps deciding anew."""
        before, model = self.changing()
        if not self.loose:
            self.loose, data = self.paper("...", 15, False)
            self.course.write(
                "loose.zip", zipped({"HW_x_attempt_2026-06-15-12-00-00_a.ipynb": data})
            )
        for other in STUDENTS:
            if other != student and self.loose in model.work[other]:
                model.work[other].remove(self.loose)
                if model.graded.get(other, [None])[0] == self.loose.essay:
                    del model.graded[other]
        model.work[student] += [self.loose] * (self.loose not in model.work[student])
        self.do(kill, before, "collect", "hw1", "loose.zip", "--match", f"HW_x={student}")

    @rule(kill=kills)
    def grade(self, kill):
        before, model = self.changing()
        for student in STUDENTS:
            if model.counted(student) and not model.is_graded(student):
                model.graded[student] = model.counted(student).essay, model.has_extra
        self.do(kill, before, "grade", "hw1", "--jobs", "1")

    @precondition(lambda self: any(map(self.model.is_graded, STUDENTS)))
    @rule(share=st.sampled_from([0.25, 0.5, 1]))
    def mark(self, share):
        """In the scale that Formgrader shows, and then clearing any flag on an earlier mark."""
        for student in filter(self.model.is_graded, STUDENTS):
            work = self.model.counted(student)
            with self.course.gradebook() as book:
                most = book.find_grade(ESSAY, "hw1", "hw1", student).max_score
            for typed in None, share * most:
                self.course.mark(student, typed)
                self.course.ledger()
            self.model.marks[work.essay] = share

    @rule(student=students, days=st.integers(0, 5), kill=kills)
    def extend(self, student, days, kill):
        before, model = self.changing()
        model.extension[student] = days
        self.do(kill, before, "extend", "hw1", student, "--days", days)

    @rule(points=st.sampled_from([33, 66, 99]), kill=kills)
    def change_points(self, points, kill):
        before, model = self.changing()
        model.points = points
        self.do(kill, before, "assign", "hw1", "--points", points)

    @rule(kill=kills)
    def change_problems(self, kill):
        before, model = self.changing()
        model.has_extra = not model.has_extra
        self.do(
            kill, before, "assign", "hw1", "--problems", "2.c1,4.r1" + ",4.c1" * model.has_extra
        )

    @rule(kill=kills)
    def change_policy(self, kill):
        before, model = self.changing()
        model.harsh = not model.harsh
        self.do(
            kill, before, "deadline", "hw1", "--late-policy", "zero" if model.harsh else "10%/day"
        )

    @rule(student=students, kill=kills)
    def update_roster(self, student, kill):
        later = self.course.write("r.csv", f"id,email\n{student},{student}@example.org\nzed,\n")
        self.do(kill, self.model, "roster", later, "--drop-absent")

    def scores(self):
        marks = self.course.marks()
        typed = {each: marks.get(each, {}).get("score") for each in STUDENTS}
        return {student: float(score) if score else None for student, score in typed.items()}

    @invariant()
    def everyone_has_what_they_earned(self):
        assert self.scores() == {each: approx(self.model.score(each)) for each in STUDENTS}
        for student in STUDENTS:
            counted, shown = self.model.counted(student), self.course.submitted().get(student, b"")
            assert counted.essay.encode() in shown if counted else not shown
            assert len(self.course.earlier(student)) == max(0, len(self.model.work[student]) - 1)


def approx(score):
    return None if score is None else pytest.approx(score, abs=0.02)  # points are in hundredths


Term.TestCase.settings = settings(max_examples=12, stateful_step_count=15, phases=[Phase.generate])
TestTerm = Term.TestCase
