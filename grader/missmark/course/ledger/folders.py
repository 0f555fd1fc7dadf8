"""submitted/ and earlier/, which show the record's attempts. What a person puts there is kept."""

from collections.abc import Callable, Mapping
from pathlib import Path

from msgspec.structs import replace

from missmark.course.base import files as store
from missmark.course.base.attempts import in_order
from missmark.course.base.course import Course
from missmark.course.base.deadlines import Terms
from missmark.course.base.facts import Attempt, Entry, View
from missmark.course.base.files import TIMESTAMP, digest, digest_all, digest_each, files_in
from missmark.course.base.times import read_stamp
from missmark.course.notebooks.recognising import Recogniser

_DRAFTS = "attempts"


class Folder:
    """What one student's folder holds now."""

    def __init__(self, course: Course, top: Path) -> None:
        self.course, self.paths = course, files_in(top, course.directory.ignore)
        stamp = self.paths.pop(TIMESTAMP, None)
        self.stamp = stamp.read_text("utf-8-sig", errors="replace").strip() if stamp else ""
        self.digest = digest_all(digest_each(self.paths))

    def shows(self, view: View | None) -> bool:
        return bool(view and (view.files, view.stamp) == (self.digest, self.stamp))

    def as_attempt(self, recogniser: Recogniser) -> Attempt:
        contents = {name: path.read_bytes() for name, path in self.paths.items()}
        attempt = new_attempt(self.course, recogniser, contents, "")
        attempt.stamp, attempt.time = self.stamp, read_stamp(self.stamp)
        return attempt


def new_attempt(
    course: Course, recogniser: Recogniser, contents: Mapping[str, bytes], source: str
) -> Attempt:
    files = store.keep_all(course, contents)
    return Attempt(files, source, *recogniser.sum_up(contents), received=digest_all(files))


def take_in(
    course: Course, name: str, entries: dict[str, Entry], recogniser: Callable[[], Recogniser]
) -> list[tuple[Attempt, str, str]]:
    """Record changes in submitted/. Gives each renamed attempt, with its old and new student."""
    present = {student for student in course.submitters(name) if not course.excludes(student)}
    gone = {
        each.shown.files: (id, each.shown)
        for id, each in entries.items()
        if each.shown and id not in present
    }
    renamed = []
    for student in present | entries.keys():
        entry = entries.setdefault(student, Entry())
        folder = Folder(course, course.folder("submitted", name, student))
        if student not in present or (entry.attempts and not folder.paths):
            entry.shown = None
        elif folder.shows(entry.wanted):
            entry.shown = entry.wanted
        elif not entry.attempts and folder.digest in gone:
            owner, view = gone.pop(folder.digest)
            renamed += [
                (each, owner, student)
                for each in entries[owner].attempts
                if each.id == view.attempt
            ]
            entry.shown = View(view.attempt, folder.digest, folder.stamp)
        elif not folder.shows(entry.shown):
            counted = _adopt(entry, folder.as_attempt(recogniser()))
            entry.shown = View(counted.id, folder.digest, folder.stamp)
    return renamed


def _adopt(entry: Entry, found: Attempt) -> Attempt:
    """Record a person's change: a repair, a corrected time, an earlier attempt, or a new one."""
    view = entry.shown or entry.wanted
    shown = entry.attempt(view.attempt) if view else None
    if view and shown and found.files == shown.files:
        shown.stamp, shown.time, shown.vouched = found.stamp, found.time, bool(found.time)
        return shown
    same = [each for each in entry.attempts if each.files == found.files and not each.mended]
    if same and (found.time is None or found.time == same[0].time or not same[0].time):
        entry.chosen = same[0].id
        return same[0]
    if view and shown and found.stamp == view.stamp:
        entry.attempts.append(replace(shown, id=found.id, mended=True, manual={}, received=""))
        shown.files, shown.usable, shown.accepted = found.files, True, []
        return shown
    entry.attempts.append(found)
    entry.chosen = None if in_order(entry)[-1] is found else found.id
    return found


def view_of(attempt: Attempt | None, terms: Terms) -> View | None:
    return View(attempt.id, digest_all(attempt.files), terms.stamp(attempt)) if attempt else None


def _others(entry: Entry) -> dict[int, Attempt]:
    counted = entry.wanted and entry.wanted.attempt
    return {number: each for number, each in enumerate(entry.attempts, 1) if each.id != counted}


def _digest_others(entry: Entry) -> str:
    others = _others(entry)
    return digest([(number, each.files) for number, each in others.items()]) if others else ""


def is_behind(entry: Entry) -> bool:
    return entry.shown != entry.wanted or entry.earlier != _digest_others(entry)


def lay_out(course: Course, name: str, entries: dict[str, Entry], terms: Terms) -> None:
    """Bring the folders up to date with facts that have been committed, each in one step."""
    for student, entry in entries.items():
        if entry.earlier != (wanted := _digest_others(entry)):
            draft = store.new_draft(course, _DRAFTS) if wanted else None
            for number, each in _others(entry).items():
                _write(course, each, terms.stamp(each), Path(str(draft), str(number)))
            store.replace_folder(course, course.folder("earlier", name, student), draft, _DRAFTS)
            entry.earlier = wanted
        if entry.shown != entry.wanted:
            _show(course, entry, course.folder("submitted", name, student))
    store.clear_drafts(course, _DRAFTS)


def _show(course: Course, entry: Entry, top: Path) -> None:
    if (folder := Folder(course, top)).paths and not folder.shows(entry.shown):
        return  # it has just been changed, and the next command will take that in
    draft = None
    if entry.wanted and (attempt := entry.attempt(entry.wanted.attempt)):
        _write(course, attempt, entry.wanted.stamp, draft := store.new_draft(course, _DRAFTS))
    store.replace_folder(course, top, draft, _DRAFTS)
    entry.shown = entry.wanted


def _write(course: Course, attempt: Attempt, stamp: str, top: Path) -> None:
    store.copy_files(store.kept(course, attempt.files), top)
    if stamp:
        (top / TIMESTAMP).write_bytes(stamp.encode())
