import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

from term.courses import ROSTER, Course, zipped

GUIDE = Path(__file__).parents[2] / "docs/instructors.md"
CANVAS = "Student,ID,SIS User ID,Section,Homework 1 (9)\nPoints Possible,,,,20\nA,51,00101,A,\n"


def test_every_command_in_the_guide_runs(tmp_path):
    top = here = Course(tmp_path)
    top.write("roster.csv", ROSTER)
    top.write("week-3.csv", ROSTER + "00106,Late,Comer,lcomer,\n")
    top.write("canvas-gradebook.csv", CANVAS)
    for line in "".join(
        re.findall(r"```sh\n(.*?)```", GUIDE.read_text("utf-8"), re.S)
    ).splitlines():
        program, *arguments = shlex.split(line)
        if program == "cd":
            here = Course(here.root / arguments[0])
            continue
        if arguments[0] == "collect":
            work = {"garciajose_51_1_a.ipynb": "00101", "slee.ipynb": "00104"}
            top.write("submissions.zip", zipped({f: here.paper(id) for f, id in work.items()}))
        if arguments[:2] == ["enter", "hw1"]:
            here.mark("00101", 1)
            page = json.loads(re.search("page = (.*);", here.read("marking/hw1-ann.html"))[1])
            top.write("hw1-ann.json", json.dumps(page | {"decisions": {}}))
        if arguments[:2] == ["enter", "quiz"]:
            here.write(arguments[2], here.read(arguments[2]).replace("García,,", "García,A,1"))
        assert program == "missmark"
        here.run(*arguments)
    assert (tmp_path / "trial/reports/hw1.html").exists()
    score = here.marks()["00101"]["score"]
    assert 1 < float(score) < 20
    assert here.read("exports/hw1-canvas.csv").split(",")[-1].strip() == score
    for written in "feedback/00101/hw1/hw1.html", "reports/hw1.html", "exports/hw1.csv":
        assert (here.root / written).exists()


def test_a_command_that_does_not_grade_loads_no_server(course):
    command = [sys.executable, "-X", "importtime", "-m", "missmark", "status"]
    done = subprocess.run(command, cwd=course.root, capture_output=True, text=True, check=True)
    assert "hw1" in done.stdout and "nbgrader.api" in done.stderr
    assert "jupyter_server" not in done.stderr and "nbconvert" not in done.stderr
