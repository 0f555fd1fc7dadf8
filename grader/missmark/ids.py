"""Students' ids, which pick their numbers on a paper and find them on a roster."""

import unicodedata


def canonical_id(student_id: str) -> str:
    """An id however it was typed: letter case, spacing and leading zeros make no difference."""
    folded = "".join(unicodedata.normalize("NFKC", student_id).casefold().split())
    return folded.lstrip("0") or folded
