"""Tables as registrars, LMSs and spreadsheets save them, and as we hand them back."""

import csv
import io
import json
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from missmark.errors import MissmarkError

MAX_BYTES = 50 * 2**20
MAX_ROWS = 100_000
MAX_COLUMNS = 5_000
_TITLE_ROWS = 50
_ENCODINGS = (
    "Windows uses cp1252 for Western European languages, cp1250 for Central European, cp1251 for "
    "Cyrillic, cp1254 for Turkish and gbk for Chinese."
)

Row = tuple[int, list[str]]  # its number, as a spreadsheet shows it, and its cells


@dataclass(frozen=True)
class Table:
    """A sheet's header and rows, with cells trimmed, blank rows gone and short rows padded."""

    source: str
    header: list[str]
    rows: list[Row]

    def error(self, number: int, fault: str) -> MissmarkError:
        return MissmarkError(f"{self.source}, row {number}: {fault}")


def read_table(
    path: Path, likeness: Callable[[list[str]], int], wanted: str, encoding: str | None
) -> Table:
    """Read a sheet, whose header is the row with most `likeness`. `wanted` describes one."""
    if path.stat().st_size > MAX_BYTES:
        raise MissmarkError(f"{path.name} is over {MAX_BYTES >> 20} MB, the limit for a sheet.")
    found = []
    for rows in _workbook(path) if zipfile.is_zipfile(path) else _delimited(path, encoding):
        if len(rows) > MAX_ROWS:
            raise MissmarkError(f"{path.name} has over {MAX_ROWS:,} rows, the limit for a sheet.")
        filled = [(number, cells) for number, cells in enumerate(rows, 1) if any(cells)]
        scores = [likeness(cells) for _, cells in filled[:_TITLE_ROWS]]
        if any(scores):
            found.append((max(scores), filled[scores.index(max(scores)) :]))
    if not found:
        raise MissmarkError(f"{path.name} has no row of headings with {wanted}.")
    best, ((_, header), *body) = max(found, key=lambda each: each[0])
    if zipfile.is_zipfile(path) and sum(score == best for score, _ in found) > 1:
        raise MissmarkError(f"{path.name} has several sheets with {wanted}. Save one by itself.")
    padded = [(number, cells + [""] * (len(header) - len(cells))) for number, cells in body]
    table = Table(path.name, header, [row for row in padded if row[1] != header])
    _check_shape(table)
    return table


def _check_shape(table: Table) -> None:
    for number, cells in table.rows:
        if any(cells[len(table.header) :]):
            raise table.error(
                number, 'it has more cells than headings. Put quotes round "Smith, Jr."'
            )


def _delimited(path: Path, encoding: str | None) -> Iterator[list[list[str]]]:
    """The file as each separator would split it."""
    content = path.read_bytes()
    try:  # Unicode's encodings can be told apart, but a few names can't tell a code page
        text = content.decode(encoding or json.detect_encoding(content)).lstrip("\ufeff")
    except LookupError as error:
        raise MissmarkError(f"{encoding!r} is not an encoding. {_ENCODINGS}") from error
    except UnicodeError as error:
        named = encoding or "UTF-8"
        raise MissmarkError(
            f"{path.name} is not {named} text, so its names could be misread. Save it as CSV "
            f"UTF-8 or as .xlsx, or name its encoding with --encoding. {_ENCODINGS}"
        ) from error
    if "\0" in text:
        raise MissmarkError(f"{path.name} can't be read. Save it as CSV UTF-8 or as .xlsx.")
    for separator in ",;\t|":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True
        )
        with suppress(csv.Error):
            yield [list(map(_text, row)) for row in islice(reader, MAX_ROWS + 1)]


def _workbook(path: Path) -> list[list[list[str]]]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise MissmarkError(f"{path.name} unpacks to over {MAX_BYTES >> 20} MB, the limit.")
        book = load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
        shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in shown:
            sheet.reset_dimensions()  # programs often record them wrongly
        return [
            [list(map(_shown, row[:MAX_COLUMNS])) for row in islice(sheet.rows, MAX_ROWS + 1)]
            for sheet in shown
        ]
    except (zipfile.BadZipFile, LookupError, OSError, SyntaxError, ValueError) as error:
        raise MissmarkError(f"{path.name} can't be read. Save it as CSV or as .xlsx.") from error


def _shown(cell: Any) -> str:
    """A cell's text as it was typed: 123 in the format 00000 is 00123, and 0.7 in 0% is 70%."""
    value = cell.value
    if type(value) in (int, float) and cell.number_format.endswith("%"):
        return f"{value * 100:.12g}%"
    if type(value) in (int, float) and value == int(value):
        width = len(cell.number_format) if set(cell.number_format) == {"0"} else 0
        return str(int(value)).zfill(width)
    return "" if value is None else _text(str(value))


def _text(cell: str) -> str:
    """A cell without the wrappers that stop a spreadsheet reading it as a number or formula."""
    cell = unicodedata.normalize("NFC", cell.replace("\u200b", "").replace("\xa0", " ")).strip()
    if cell.startswith(('="', "'")):
        return re.sub(r"""^="(.*)"$|^'([\d=+@-].*)""", r"\1\2", cell)
    return cell


def inert(cell: str) -> str:
    """The cell, with a leading apostrophe if a spreadsheet would run it as a formula."""
    runs = unicodedata.normalize("NFKC", cell).lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if runs and not re.fullmatch(r"-[\d.]*", cell) else cell


def to_csv(rows: Iterable[Iterable[str]], *, quote_all: bool = False) -> bytes:
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL)
    writer.writerows(map(inert, row) for row in rows)
    return out.getvalue().encode()
