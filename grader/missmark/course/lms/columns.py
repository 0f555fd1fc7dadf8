"""What the columns of a roster or an LMS sheet hold, and the student that a row describes."""

import re

from missmark.course.base.students import Student, plain
from missmark.course.lms import canvas
from missmark.course.lms.sheets import Table

# Headings, as `plain` writes them. The commonest German, French and Spanish ones are here too.
_HEADINGS = {
    "number": """studentid studentnumber studentno studentnum studentnr studentidnumber sid
        sisuserid sisid idnumber idno orgdefinedid emplid campusid universityid bannerid uin
        candidatenumber registrationnumber matriculationnumber rollnumber rollno matrikelnummer
        idnummer numeroetudiant numerodidentification numerodeid matricula""",
    "id": "id userid uid",
    "username": "username sisloginid loginid login netid user anmeldename nomdutilisateur",
    "email": """email emailaddress mail studentemail emailadresse adressedecourriel courriel
        correo correoelectronico direcciondecorreo""",
    "lms_user_id": "lmsuserid canvasuserid canvasid",
    "first_name": """firstname first givenname givennames forename forenames studentfirstname
        vorname prenom nombre""",
    "last_name": "lastname last surname familyname studentlastname nachname nom apellido apellidos",
    "name": """name fullname student studentname sortablename vollstandigername nomcomplet
        nombrecompleto""",
}
_ROLES = {heading: role for role, headings in _HEADINGS.items() for heading in headings.split()}
IDENTIFIERS = ["number", "id", "username", "email"]  # best first
_SUFFIX = re.compile(r"(jr|sr|ii|iii|iv)\.?", re.IGNORECASE)


def role_of(heading: str) -> str | None:
    return "number" if re.fullmatch(r"(?i)student ?#", heading) else _ROLES.get(plain(heading))


def likeness(cells: list[str]) -> int:
    """How much a row looks like headings over students."""
    return len({role_of(cell) for cell in cells} - {None})


def columns_of(table: Table) -> dict[str, list[int]]:
    """The columns with anything in them, by role."""
    rows = [cells for _, cells in table.rows if not canvas.is_filler(table, cells)]
    found: dict[str, list[int]] = {}
    for place, heading in enumerate(table.header):
        if (role := role_of(heading)) and any(cells[place] for cells in rows):
            found.setdefault(role, []).append(place)
    if canvas.is_gradebook(table) and "id" in found:
        found["lms_user_id"] = found.pop("id")
    if "name" in found and "first_name" in found and "last_name" not in found:
        found["last_name"] = found.pop("name")
    return found


def identifier(cell: str) -> str:
    """An id without the # that Brightspace puts before it, or a spreadsheet's .0 after it."""
    return re.sub(r"^(\d+)\.0+$", r"\1", cell.removeprefix("#"))


def described(cells: list[str], columns: dict[str, list[int]]) -> Student:
    """The student that a row describes. The id is the plain `ID` column's, and may be empty."""
    row = {role: " ".join(cells[places[0]].split()) for role, places in columns.items()}
    first, last = row.get("first_name", ""), row.get("last_name", "")
    if not (first or last):
        first, last = _split(row.get("name", ""))
    ids = {role: identifier(row.get(role, "")) for role in [*IDENTIFIERS, "lms_user_id"]}
    if "@" not in ids["email"]:
        ids["email"] = ""
    return Student(first_name=first, last_name=last, **ids)  # type: ignore[arg-type]


def _split(name: str) -> tuple[str, str]:
    """First and last names, from `Ann Smith`, `Smith, Ann` or `Smith, Jr., Ann`."""
    pieces = [piece.strip() for piece in name.split(",") if piece.strip()]
    suffixes = [piece for piece in pieces[1:] if _SUFFIX.fullmatch(piece)]
    last, *rest = [piece for piece in pieces if piece not in suffixes] or [""]
    first = " ".join(rest)
    if not rest:
        first, _, last = last.rpartition(" ")
    return first, ", ".join([last, *suffixes])
