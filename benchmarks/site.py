"""The site against its targets: its size, and how long a student waits, in Chromium from disk."""

import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import Browser, sync_playwright

from missmark.problems import catalogue
from missmark.problems.audit import right_answers
from missmark.study.site.publishing import publish

OPENINGS = 6
LESSON = 4
PAUSE_MS = 500

# Each is timed by the page's own clock, which starts as the file is opened.
READABLE = """() => new Promise((done) => {
  const look = () => document.querySelector("article:not([hidden])")
    ? requestAnimationFrame(() => setTimeout(() => done(performance.now())))
    : setTimeout(look);
  look();
})"""
CHECK = """async ([id, answers, pause]) => {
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
  await new Promise((done) => new MutationObserver(done).observe(form, { attributes: true }));
  if (!form.textContent.includes("Correct.")) throw new Error(`${id} was not marked`);
  return [pressed, performance.now()];
}"""


def one_opening(browser: Browser, site: Path, pause: int) -> dict[str, list[float]]:
    """In a new profile, answer an exercise before Python is ready, and then every other one.

    `pause` is the time between typing the later answers and pressing Check.
    """
    lesson = catalogue.lesson(LESSON)
    work = [[each.id, answers] for each in lesson.exercises if (answers := right_answers(each))]
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto(f"{site.as_uri()}#{lesson.notebook}", wait_until="commit")
        readable = page.evaluate(READABLE)
        _, first = page.evaluate(CHECK, [*work[0], 0])
        later = []
        for each in work[1:]:
            page.wait_for_timeout(PAUSE_MS)
            pressed, marked = page.evaluate(CHECK, [*each, pause])
            later.append(marked - pressed)
    when = f"{pause} ms after typing" if pause else "the instant that all its parts are typed"
    return {
        "A lesson is readable": [readable],
        "First mark": [first],
        f"A later mark, {when}": later,
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        site = Path(sys.argv[1]).resolve() if sys.argv[1:] else publish(Path(folder))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        runs = [one_opening(browser, site, pause) for pause in (PAUSE_MS, 0) * (OPENINGS // 2)]
        print(f"The file is {site.stat().st_size / 1e6:.1f} MB; the target is 30.\n")
    print("| | Target, ms | Median | 95th percentile | Worst |\n|---|--:|--:|--:|--:|")
    for name, target in zip(runs[0] | runs[1], (1000, 5000, 50, 50), strict=True):
        times = [time for run in runs for time in run.get(name, ())]
        figures = target, median(times), quantiles(times, n=20, method="inclusive")[-1], max(times)
        print(f"| {name} | {' | '.join(f'{each:,.0f}' for each in figures)} |")


if __name__ == "__main__":
    main()
