"""Marks a paper or a lesson. Typed answers are read, and no code in the notebook decides a mark."""

from collections.abc import Iterator
from typing import Any

import msgspec
from nbformat import NotebookNode

from missmark.course.base.facts import Grading, Judged
from missmark.course.base.files import digest
from missmark.course.base.students import first_few
from missmark.course.grading import unsure_parts
from missmark.course.grading.job import Done, Job, MustRun, NotThisPaper
from missmark.course.grading.kernels import Kernels
from missmark.course.grading.reaching import reaches_for_keys
from missmark.course.ledger.ledger import Ledger
from missmark.course.notebooks.findings import Findings, describe
from missmark.course.notebooks.parsing import grade_id
from missmark.course.notebooks.restoring import gather
from missmark.course.notebooks.template import Template, is_written
from missmark.course.papers.drawn import VERSION, Drawn
from missmark.course.papers.for_markers import Shown, marked_paper
from missmark.course.papers.scripts import Answers, Outputs, Script
from missmark.course.papers.signatures import packed_pool, typed_ids
from missmark.course.papers.source import setup_code
from missmark.course.papers.whose_numbers import OWN_ID_CHANCE, Marked, Marker
from missmark.errors import MissmarkError
from missmark.ids import canonical_id
from missmark.problems import own
from missmark.problems.cells import PLACEHOLDER, graded_id
from missmark.problems.marking import mark
from missmark.problems.results import CORRECT
from missmark.problems.submission import MIME

_IMPORT = "from missmark.study.session import answer"
_OUR_PROSE = ("instructions", "problem-", "write-")  # ids of cells that vary between releases
_NO_SANDBOX = (
    "is a function, which can't be run here with no sandbox. Grade on Linux or with --no-sandbox, "
    "or enter the mark"
)


class Judge:
    def __init__(self, ledger: Ledger, template: Template, kernels: Kernels) -> None:
        drawn = self.drawn = Drawn(ledger.course, ledger.name, ledger.plan)
        questions = self.questions = ledger.facts.questions
        self.template, self.kernels, roster = template, kernels, ledger.roster
        self.classmates = {alias: id for id in roster.students for alias in roster.aliases(id)}
        printed = (each.printed for entry in ledger.entries.values() for each in entry.attempts)
        self.classmates |= {id: id.partition(" #")[0] for id in printed if id.startswith(VERSION)}
        with own.blaming(drawn.course.root):  # a broken problem stops the run before it starts
            self.handouts = {each.id: drawn.problem("", each.id).handout for each in questions}
            self.inputs = {id: drawn.inputs(id) for id in self.handouts}

    def __call__(
        self, cells: list[NotebookNode], done: Done, findings: Findings
    ) -> list[NotebookNode]:
        """Fill in the grading, and give the cells that a marker is to see."""
        drawings = self._drawings(cells)
        written = self._written(cells, drawings, done, findings)
        script = Script(cells, {id: self.handouts[id] for id in drawings}, self.template.texts)
        saved = script.answers()
        run = self._run(script, done, findings) if script.computes else None
        answers = saved if run is None else script.answers(run)
        if run is None:
            self._withhold_functions(answers, findings)
        marker = Marker(
            self.drawn, drawings, {id: answers[id].data for id in drawings}, self.inputs
        )
        with own.blaming(self.drawn.course.root):
            marked = self._mark(typed_ids(cells), marker, done, findings)
        shown = {}
        for id, each in marked.items():
            result = msgspec.Raw(msgspec.json.encode(each.result))
            done.grading.judged[id] = Judged(each.signed, drawings[id], result)
            doubts = [
                *unsure_parts.unread(each, answers[id]),
                *(unsure_parts.never_run(each, answers[id]) if done.shown else ()),
                *unsure_parts.changed(each, answers[id], saved[id], self.inputs[id]),
            ]
            unknown = {name for names, _ in doubts for name in names}
            if done.job.on_paper:  # a sheet has no functions, and a sheet of marks has no answers
                has_answers = any(found.data for found in answers.values())
                unknown |= set(each.problem.handout.inputs if has_answers else each.result.parts)
            if each.problem.handout.checked:
                self._record(each, unknown, done.grading)
            if doubts:
                findings.unknown[graded_id(id)] = " ".join(text for _, text in doubts)
            shown[id] = Shown(each.problem, each.result, script.cells_for(id), unknown)
        findings.causes += reaches_for_keys(cells, self.template.texts)
        findings.causes += self._other_numbers_shown(done.shown, done.grading)
        others = [cell for cell in cells if self._is_own(cell, shown, written)]
        return marked_paper(self.template.name, self.questions, shown, written, others)

    def _record(self, marked: Marked, unknown: set[str], grading: Grading) -> None:
        cell, result = self._cell(marked.problem.id), marked.result
        grading.read[cell] = digest([part.given for part in result.parts.values()])
        grading.shares[cell] = None if unknown else result.score / result.max_score
        grading.parts[cell] = {
            name: None if name in unknown else part.status == CORRECT
            for name, part in result.parts.items()
        }

    def _other_numbers_shown(self, shown: Any, grading: Grading) -> Iterator[str]:
        """A cause, if marks were lost where the page showed other numbers than were marked."""
        places = shown if isinstance(shown, dict) else {}
        if differing := [
            id
            for id, each in grading.judged.items()
            if each.drawing and type(places.get(id)) is int
            if places[id] != self.drawn.place(each.signed, id, each.drawing)
            if grading.shares.get(self._cell(id)) != 1
        ]:
            yield f"The page showed other numbers for {', '.join(differing)} than its id picks."

    def blank(self, job: Job) -> list[NotebookNode]:
        """The cells that a marker sees when the student's notebook can't be read."""
        problems = {id: self.drawn.problem(job.student, id) for id in self.handouts}
        shown = {id: Shown(each, mark(each, {}), []) for id, each in problems.items()}
        return marked_paper(self.template.name, self.questions, shown, {}, [])

    def _cell(self, problem_id: str) -> str:
        return f"{self.template.name}/{graded_id(problem_id)}"

    def _drawings(self, cells: list[NotebookNode]) -> dict[str, str]:
        """The problems that this copy holds, and the drawing of each."""
        if not self.drawn.latest:
            return dict.fromkeys(self.handouts, "")
        held = self.drawn.held_by(packed_pool(cells))
        drawings = {
            id: held[id] for id in self.handouts if id in held and self.drawn.fits(id, held[id])
        }
        if not drawings:
            raise NotThisPaper(
                f"This is not a release of {self.drawn.name}, so it has other numbers."
            )
        return drawings

    def _written(
        self, cells: list[NotebookNode], drawings: dict[str, str], done: Done, findings: Findings
    ) -> dict[str, NotebookNode]:
        """Each written answer's cell, by grade id."""
        template, about = self.template, Findings()
        kept = [cell for cell in cells if not self._is_old_prose(cell)]
        for cell in kept:
            if grade_id(cell) and cell["source"].strip() == PLACEHOLDER:
                cell["source"] = ""
        written = {}
        for slot in gather(kept, template, about):
            if slot.index is not None and is_written(original := template.cells[slot.index]):
                written[grade_id(original)] = slot.cell
                is_blank = slot.cell["source"] == original.source
                done.written(template, grade_id(original), slot.cell, is_blank)
        findings.notes += [note for note in about.notes if note.startswith("Answers are blank")]
        findings.unknown |= about.unknown
        for question in (each for each in self.questions if each.id not in drawings):
            done.grading.absent += question.marks
            findings.unknown |= {cell.partition("/")[2]: "" for cell in question.marks}
            findings.unknown[next(iter(question.marks)).partition("/")[2]] = (
                f"This is an earlier release, without problem {question.id}. Enter a mark for it, "
                "or accept the work to give it the same share as the rest."
            )
        return written

    def _is_old_prose(self, cell: NotebookNode) -> bool:
        id = cell.get("id", "")
        is_gone = id == "instructions" or id not in self.template.by_cell_id
        return is_gone and cell["cell_type"] != "code" and id.startswith(_OUR_PROSE)

    def _is_own(self, cell: NotebookNode, shown: dict[str, Shown], written: dict[str, Any]) -> bool:
        """Whether it is the student's own, and not shown with a problem."""
        text = cell["source"].strip()
        placed = [
            *written.values(),
            *(each for problem in shown.values() for each in problem.cells),
        ]
        if not text or text in self.template.texts or any(cell is each for each in placed):
            return False
        return not (self._is_old_prose(cell) or "open_paper(" in text)

    def _run(self, script: Script, done: Done, findings: Findings) -> Outputs | None:
        """Each cell's outputs, or None where there is no sandbox."""
        if not self.kernels.is_open:
            if self.kernels.refusal:
                return None
            raise MustRun
        inputs = {id: each for id in script.handouts if (each := self.inputs[id])}
        sources = {-1: f"{_IMPORT}, data, hint, score, solution, use_grader_inputs"}
        sources[-1] += f"\nuse_grader_inputs({inputs!r})"
        if self.drawn.latest:
            sources[-1] += "\n" + setup_code(self.drawn.plan.pool)
        last = max(at for at, given in enumerate(script.given) if given)
        for at, cell in enumerate(script.cells[: last + 1]):
            if cell["cell_type"] == "code" and cell["source"].strip() not in self.template.needless:
                if script.given[at]:  # a scratch variable may have taken the name
                    sources[-2 - at] = f"if not callable(globals().get('answer')): {_IMPORT}"
                sources[at] = cell["source"]
        results = dict(
            zip(
                sources,
                self.kernels.run(self.template, list(sources.values()), done, [MIME]),
                strict=True,
            )
        )
        if errors := [each for each in results[-1].outputs if "ename" in each]:
            raise MissmarkError(f"Missmark could not start in the kernel: {errors[0]['evalue']}")
        for at, result in results.items():
            findings.impaired |= bool(result.doubt)
            if result.accident and at >= 0:
                findings.notes.append(f"The cell {describe(script.cells[at])} {result.accident}.")
        sound = {at: r.outputs for at, r in results.items() if r.finished and not r.lost_output}
        return [sound.get(at) for at in range(len(script.cells))]

    def _withhold_functions(self, answers: dict[str, Answers], findings: Findings) -> None:
        """Hold function parts, as a saved output covers only inputs that the student knew."""
        for id, each in answers.items():
            for part in self.handouts[id].inputs.keys() & (each.computed | each.held.keys()):
                each.hold(part, _NO_SANDBOX)
            findings.impaired |= bool(each.held and self.kernels.refusal)

    def _mark(
        self, typed: list[str], marker: Marker, done: Done, findings: Findings
    ) -> dict[str, Marked]:
        """Mark against the id that was signed, or another of the student's own that fits better."""
        job = done.job
        marked = marker.under(signed := [job.student, *typed][-1])
        if not self.drawn.latest:
            return marked
        fits = marker.fits(marked)
        chance, problems, alias = min((*marker.chance(fits, each), each) for each in job.aliases)
        explained = set(problems if chance < OWN_ID_CHANCE else ())
        classmates, copied = marker.copied_from(fits, self.classmates)
        if set(copied) - explained:  # their own alias may share a classmate's variant by chance
            findings.causes.append(
                f"The answers to {', '.join(copied)} are wrong for this paper's numbers, and "
                f"right for those of {first_few(classmates)}."
            )
        elif explained:
            for id, each in marker.under(alias).items():  # some may have been worked after signing
                if id in problems or (len(each.right), each.result.score) > (
                    len(marked[id].right),
                    marked[id].result.score,
                ):
                    marked[id] = each
        elif problems and not any(each.has_errors for each in marker.under(alias).values()):
            findings.causes.append(
                f"The answers are right for the numbers of {alias!r}, which is this student's too, "
                f"but it is signed and marked as {signed[:60]!r}."
            )
        aliases = set(map(canonical_id, job.aliases))
        if strangers := [each for each in typed if canonical_id(each) not in aliases]:
            done.grading.provisional = True  # a later roster may show that it is theirs
            findings.causes.append(
                f"This was worked under the id {strangers[-1][:60]!r}, not {job.student!r}. "
                f"It is marked against the numbers for {signed[:60]!r}."
            )
        elif not typed and any(each.has_errors for each in marked.values()):
            findings.causes.append(
                "No student id was typed, so it may have been worked from other numbers. "
                "It is marked against this student's own."
            )
        return marked
