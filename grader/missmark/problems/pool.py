"""The variants that one release carries for a whole class: statements and questions only."""

import base64
import hashlib
import json
import lzma
from dataclasses import dataclass
from typing import Any

from missmark.errors import MissmarkError
from missmark.ids import canonical_id
from missmark.problems.handout import Handout

VERSION = 2  # version 1 had no maths, charts or tolerances, and is read in the same way
LARGEST = 64 * 2**20  # bytes, unpacked


def pick(assignment: str, problem_id: str, student_id: str, choices: int) -> int:
    """Pick a student's variant of one problem. Each is picked apart, to make many papers."""
    digest = hashlib.sha256(f"{assignment}/{problem_id}/{canonical_id(student_id)}".encode())
    return int.from_bytes(digest.digest()) % choices


@dataclass(frozen=True)
class Pool:
    assignment: str
    edition: str  # changes whenever the questions do
    variants: dict[str, list[dict[str, Any]]]  # handouts as JSON, by problem id

    def handout(self, problem_id: str, student_id: str) -> Handout:
        handouts = self.variants[problem_id]
        return Handout.from_json(
            handouts[pick(self.assignment, problem_id, student_id, len(handouts))]
        )

    def pack(self) -> str:
        """The pool as compressed text, so that it fits in one cell of a single file."""
        data = json.dumps({"version": VERSION, **vars(self)}).encode()
        if len(data) > LARGEST:
            raise MissmarkError(
                f"These problems' charts and tables come to over {LARGEST >> 20} MB across their "
                "variants. Draw fewer points, or attach the data to the assignment as a file."
            )
        return base64.b64encode(lzma.compress(data)).decode("ascii")

    @classmethod
    def unpack(cls, packed: str) -> "Pool":
        try:
            unpacker = lzma.LZMADecompressor(memlimit=2 * LARGEST)
            data = json.loads(unpacker.decompress(base64.b64decode(packed), LARGEST))
        except (ValueError, lzma.LZMAError) as error:
            raise MissmarkError("This cell was changed. Copy it from a fresh download.") from error
        if data.pop("version") > VERSION:
            raise MissmarkError("This assignment needs a newer Missmark. Upgrade, then try again.")
        return cls(**data)
