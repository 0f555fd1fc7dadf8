"""The site against its targets: its size, and how long a student waits, in Chromium from disk."""

import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import Browser, sync_playwright

from missmark.problems import catalogue
from missmark.problems.audit import right_answers
from missmark.study.site.host import CAPSTONE
from missmark.study.site.publishing import publish

PAUSE_MS = 500
READ, FIRST = "A lesson is readable", "First mark"
LATER = {
    PAUSE_MS: f"A later mark, {PAUSE_MS} ms after typing",
    0: "A later mark, the instant that all its parts are typed",
}
FUNCTION = "A function's mark"
TARGETS_MS = {READ: 1000, FIRST: 5000, LATER[PAUSE_MS]: 50, LATER[0]: 50, FUNCTION: 50}

# Each is timed by the page's own clock, which starts as the file is opened.
READABLE = """() => new Promise((done) => {
  const look = () => document.querySelector("article:not([hidden])")
    ? requestAnimationFrame(() => setTimeout(() => done(performance.now())))
    : setTimeout(look);
  look();
})"""
CHECK = """async ([id, answers, pause, verdict]) => {
  const form = document.querySelector(`[channel="exercise ${id}"]`);
  for (const box of form.querySelectorAll("[data-part]")) {
    const value = answers[box.dataset.part];
    if (value === undefined || (box.type === "radio" && box.value !== value)) continue;
    Object.assign(box, { value, checked: true });
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }
  if (pause) await new Promise((later) => setTimeout(later, pause));
  const pressed = performance.now();
  form.querySelector("[data-action=check]").click();
  await new Promise((done, fail) => {
    const look = () => form.textContent.includes(verdict) && done();
    new MutationObserver(look).observe(form, { childList: true, subtree: true });
    setTimeout(() => fail(new Error(`${id} was not marked: ${form.textContent}`)), 30000);
  });
  return [pressed, performance.now()];
}"""
# Adds a letter to the lesson's written answer every 50 ms, until Python is ready.
KEEP_TYPING = """() => {
  const box = document.querySelector("article:not([hidden]) textarea:not(.missmark-code)");
  window.lettersTyped = 0;
  const typing = setInterval(() => {
    if (document.body.dataset.python === "ready") return clearInterval(typing);
    box.value += "x";
    lettersTyped++;
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }, 50);
}"""


def one_opening(
    browser: Browser, site: Path, lesson: catalogue.Lesson, pause: int
) -> tuple[dict[str, list[float]], int, int]:
    """In a new profile, answer an exercise before Python is ready, and then every other one.

    `pause` is the time between typing the later answers and pressing Check. Gives the times, and
    how many letters were typed while Python started, and how many of them outlived a reload.
    """
    work = [[each.id, answers] for each in lesson.exercises if (answers := right_answers(each))]
    functions = [
        [each.id, {name: f"def {name}(*arguments):\n    return -1"}]
        for each in lesson.exercises
        for name in each.handout.inputs
    ]
    with browser.new_context(offline=True) as context:
        page = context.new_page()

        def wait_for_mark(*arguments: object) -> float:
            page.wait_for_timeout(PAUSE_MS)
            pressed, marked = page.evaluate(CHECK, list(arguments))
            return marked - pressed

        page.goto(f"{site.as_uri()}#{lesson.notebook}", wait_until="commit")
        times = {READ: [page.evaluate(READABLE)]}
        page.evaluate(KEEP_TYPING)
        times[FIRST] = [page.evaluate(CHECK, [*work[0], 0, "Correct."])[1]]
        times[LATER[pause]] = [wait_for_mark(*each, pause, "Correct.") for each in work[1:]]
        times[FUNCTION] = [wait_for_mark(*each, pause, "Not yet.") for each in functions]
        typed = page.evaluate("lettersTyped")
        page.evaluate("localStorage.clear()")  # so that only the record can bring them back
        page.reload()
        page.locator("article:not([hidden]) [data-slot=score] > *").first.wait_for()
        essay = page.locator("article:not([hidden]) textarea:not(.missmark-code)").first
        return times, typed, len(essay.input_value())


def main() -> None:
    lessons = [each for each in catalogue.lessons().values() if each.number != CAPSTONE]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        site = Path(sys.argv[1]).resolve() if sys.argv[1:] else publish(Path(folder))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        runs = [one_opening(browser, site, each, pause) for each in lessons for pause in LATER]
        print(f"The file is {site.stat().st_size / 1e6:.1f} MB; the target is 30.")
    openings, typed, kept = zip(*runs, strict=True)
    print(f"Of {sum(typed):,} letters typed while Python started, {sum(kept):,} were recorded.\n")
    print("| | Count | Target, ms | Median | 95th percentile | Worst |\n|---|--:|--:|--:|--:|--:|")
    for name, target in TARGETS_MS.items():
        times = [time for opening in openings for time in opening.get(name, ())]
        high = quantiles(times, n=20, method="inclusive")[-1]
        figures = len(times), target, median(times), high, max(times)
        print(f"| {name} | {' | '.join(f'{each:,.0f}' for each in figures)} |")


if __name__ == "__main__":
    main()
