"""How long a student waits: feedback and the next question in a warm kernel, and start-up."""

import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median, quantiles

from jupyter_client.manager import start_new_kernel

from missmark.problems import catalogue
from missmark.problems.audit import right_answers, typed
from missmark.problems.marking import mark
from missmark.problems.variants import variant
from missmark.study.practice.record import FILE, Record
from missmark.study.workbook import copy_workbook

SET_UP = """
from missmark import answer, progress
from missmark.problems.audit import right_answers
from missmark.study.forms.drill_form import DrillForm
from missmark.study.practice.drill import Drill
from missmark.study.practice.record import current_record
form = DrillForm(Drill(current_record(), "review"))
press = lambda action: form.respond({"page": form.page(), "action": action})
answer("4.c1", mse=20)
"""
FILL_IN = "form.record.note(form.page(), right_answers(form.drill.problem))"


def simulate_history(path: Path, attempts: int) -> None:
    rng, families = Random(1), catalogue.families()
    first = catalogue.find("4.c1")
    Record(path).attempt(first, mark(first, {"mse": "20"}).parts)
    names = [name for lesson in catalogue.lessons().values() for name in lesson.mistakes]
    rows = []
    for number in range(attempts):
        family, mistakes = rng.choice(families), json.dumps(rng.sample(names, rng.randint(0, 2)))
        rows.append((f"{family.id}-{10**6 + number}", family.id, family.skill, mistakes))
    with closing(sqlite3.connect(path)) as db, db:
        db.executemany("INSERT INTO attempts VALUES (NULL, 0, ?, ?, ?, '{}', ?, 3, 4)", rows)


def answers_with_slips() -> list[str]:
    """One call for each problem outside the capstone, with a named mistake in half of its parts."""
    rng, calls = Random(2), []
    for number in range(1, 7):
        for problem in catalogue.lesson(number).problems:
            drawn = variant(problem, rng.randrange(10**4)) if rng.random() < 0.5 else problem
            answers = right_answers(drawn)
            for name in answers:
                if (wrong := list(drawn.wrong_values[name].values())) and rng.random() < 0.5:
                    answers[name] = typed(drawn, drawn.parts[name], rng.choice(wrong))
            if answers:
                calls.append(f"answer({drawn.code!r}, **{answers!r})")
    return calls


def in_a_kernel(attempts: int) -> dict[str, list[float]]:
    """Seconds from sending a cell until the kernel is idle again, saving included."""
    with tempfile.TemporaryDirectory() as folder:
        copy_workbook(Path(folder))
        simulate_history(Path(folder, FILE), attempts)
        manager, client = start_new_kernel(cwd=folder, stderr=subprocess.DEVNULL)

        def run(code: str) -> float:
            start = time.perf_counter()
            reply = client.execute_interactive(code, output_hook=lambda _: None)
            assert reply["content"]["status"] == "ok", reply["content"]
            return time.perf_counter() - start

        try:
            run(SET_UP)
            times = {"An empty cell": [run("pass") for _ in range(50)]}
            times["`answer`, each problem's first"] = [run(call) for call in answers_with_slips()]
            times |= {"Drill: next question": [], "Drill: check": []}
            for _ in range(100):
                times["Drill: next question"].append(run("press('next');"))
                run(FILL_IN)
                times["Drill: check"].append(run("press('check');"))
            times["`progress()`"] = [run("progress()") for _ in range(20)]
            return times
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)


def started(*arguments: str) -> list[float]:
    times = []
    for _ in range(7):
        start = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return times


def row(name: str, seconds: list[float], floor: list[float]) -> str:
    slow = quantiles(seconds, n=20, method="inclusive")[-1]
    figures = [f"{1000 * each:.0f}" for each in (median(seconds), slow, max(seconds))]
    return f"| {name} | {' | '.join(figures)} | {median(seconds) / median(floor):.1f}x |"


def main() -> None:
    os.environ.pop("MISSMARK_NO_RECORD", None)
    print(
        "| | Median, ms | 95th percentile | Worst | Median over the floor |\n|---|--:|--:|--:|--:|"
    )
    for attempts in (0, 50_000):
        times = in_a_kernel(attempts)
        floor = times.pop("An empty cell")
        for name, seconds in times.items():
            print(row(f"{name}, {attempts:,} attempts on record", seconds, floor))
    bare = started("-c", "pass")
    print(row("`import missmark`", started("-c", "import missmark"), bare))
    print(row("`from missmark import answer`", started("-c", "from missmark import answer"), bare))
    print(row("`missmark --help`", started("-m", "missmark", "--help"), bare))
    print("\nThe floor is an empty cell in the same kernel or, for the last three, bare Python.")


if __name__ == "__main__":
    main()
