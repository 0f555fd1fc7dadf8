"""A student, and finding one from what a file name or an LMS sheet says."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from missmark.errors import MissmarkError
from missmark.ids import canonical_id

_SAFE_ID = re.compile(r"\w([\w.@+' -]{0,98}\w)?")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def plain(text: str) -> str:
    """Text without case, accents, spaces or punctuation, for comparing headings and names."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


@dataclass(frozen=True)
class Student:
    id: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    lms_user_id: str = ""  # the LMS's own number, which is never compared with other ids
    username: str = ""
    number: str = ""  # the institution's, where the course uses something else as its id
    dropped: bool = False
    rostered: bool = True  # False if only a submission made them known

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()

    def __str__(self) -> str:
        return f"{self.id} ({self.name})" if self.name else self.id


def is_safe_id(text: str) -> bool:
    """Whether it can name a folder on any system, and only that folder."""
    fits = len(text.encode(errors="replace")) < 200
    return fits and bool(_SAFE_ID.fullmatch(text)) and not _WINDOWS_DEVICE.fullmatch(text)


def name_words(name: str) -> list[str]:
    return [word for word in map(plain, re.split(r"[\s,_.-]+", name)) if word]


def first_few(ids: list[str]) -> str:
    """Up to five ids, for a sentence."""
    return ", ".join(ids[:5]) + " and others" * (len(ids) > 5)


class Roster:
    """The students. A look-up gives all the ids that fit, so that callers can refuse to choose."""

    def __init__(self, students: Iterable[Student]) -> None:
        self.students = {student.id: student for student in students}
        self._index: dict[tuple[str, str], set[str]] = defaultdict(set)
        for student in self.students.values():
            for kind, key in _keys(student):
                if key:
                    self._index[kind, key].add(student.id)

    @property
    def is_open(self) -> bool:
        """Whether no roster is loaded, so that whoever hands work in is a student."""
        return not any(student.rostered for student in self.students.values())

    def find(self, text: str) -> Student:
        """The one student with this id, username, email address or name."""
        found = [text] if text in self.students else sorted(self.known_as(text) or self.named(text))
        if len(found) != 1:
            who = " or ".join(str(self.students[each]) for each in found)
            raise MissmarkError(f"{text!r} could be {who}." if who else f"No student is {text!r}.")
        return self.students[found[0]]

    def aliases(self, id: str) -> list[str]:
        """The id, then each other way of signing a paper that is this student's alone."""
        student = self.students.get(id, Student(id))
        others = [student.username, student.number, student.email]
        others += [each.rpartition("@")[0] for each in (id, student.username, student.email)]
        own = [each for each in others if each and self.known_as(each) == {id}]
        return list({canonical_id(each): each for each in [id, *own, id]}.values())

    def with_id(self, text: str) -> set[str]:
        return self._find("id", canonical_id(text))

    def known_as(self, text: str) -> set[str]:
        """Those with this id or, failing that, this username, student number or email address."""
        key = canonical_id(text)
        return self._find("id", key) or self._find("alias", key) or self._find("mailbox", key)

    def with_lms_id(self, text: str) -> set[str]:
        return self._find("lms", canonical_id(text))

    def named(self, name: str) -> set[str]:
        """Those with this name, in either order, whatever its accents, spaces and punctuation."""
        return self._find("name", plain(name)) | self._find("words", _sorted_words(name))

    def _find(self, kind: str, key: str) -> set[str]:
        return set(self._index.get((kind, key), ()))


def _keys(student: Student) -> Iterator[tuple[str, str]]:
    yield "id", canonical_id(student.id)
    yield "lms", canonical_id(student.lms_user_id)
    for alias in student.username, student.number, student.email:
        yield "alias", canonical_id(alias)
    for address in student.id, student.username, student.email:
        yield "mailbox", canonical_id(address.rpartition("@")[0])
    yield "name", plain(student.name)
    last, _, suffix = student.last_name.partition(",")
    for name in (
        *(student.last_name + student.first_name, last + student.first_name + suffix),
        *(student.first_name + last, last + student.first_name),
    ):
        yield "name", plain(name)
        if len(unaccented := plain(name.encode("ascii", "ignore").decode())) > len(plain(name)) / 2:
            yield "name", unaccented  # some systems drop an accented letter whole
    yield "words", _sorted_words(student.name)


def _sorted_words(name: str) -> str:
    return " ".join(sorted(name_words(name)))
