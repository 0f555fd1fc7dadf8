"""Forms that show what the record says: a lesson's score, and progress."""

from base64 import b64decode

from missmark.problems import catalogue
from missmark.study import answered
from missmark.study.feedback import text
from missmark.study.forms.form import Form, Request, slot
from missmark.study.forms.rubric_form import self_marks
from missmark.study.practice.mastery import Progress
from missmark.study.practice.record import Record
from missmark.study.scores import Scores
from missmark.study.site.merging import merge


class ScoreForm(Form):
    def __init__(self, record: Record, lesson: int) -> None:
        super().__init__(record)
        self.exercises = catalogue.lesson(lesson).exercises

    def page(self) -> str:
        return "score"

    def html(self) -> str:
        return slot("score")

    def slots(self) -> dict[str, str]:
        record, exercises = self.record, self.exercises
        results = {problem.id: answered.latest(record, problem) for problem in exercises}
        ticked = {each.id: self_marks(record, each) for each in exercises if each.handout.written}
        return {"score": Scores(exercises, results, ticked).html()}


class ProgressForm(Form):
    loaded = ""

    def page(self) -> str:
        return "progress"

    def html(self) -> str:
        return slot("refusal", "alert") + slot("loaded", "status") + slot("progress")

    def slots(self) -> dict[str, str]:
        self.record.flush()  # a record that has just been loaded is to show at once
        return {"loaded": self.loaded, "progress": Progress(self.record).html()}

    def on_load(self, request: Request) -> None:
        self.loaded = ""
        merge(self.record, b64decode(request["value"]))
        self.loaded = f"<b>{text('That record has been added to this one.')}</b>"
