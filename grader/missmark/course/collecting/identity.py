"""Whose each bundle is. Where two students could be meant, it is nobody's."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from missmark.course.base.students import Roster, Student, is_safe_id, name_words, plain
from missmark.course.collecting.bundles import Bundle
from missmark.course.lms.interface import Sender
from missmark.ids import canonical_id


@dataclass(frozen=True)
class Claim:
    bundle: Bundle
    students: set[str]
    weak: bool = False  # it rests on what the student typed, or on a coincidence of numbers


@dataclass
class Identities:
    owned: dict[str, list[Bundle]] = field(default_factory=dict)
    unmatched: list[tuple[Bundle, str]] = field(default_factory=list)  # with the reason
    by_signature: set[str] = field(default_factory=set)
    accounts: dict[str, str] = field(default_factory=dict)  # now known to be these students'
    newcomers: list[Student] = field(default_factory=list)


class Identifier:
    def __init__(
        self, roster: Roster, accounts: Mapping[str, str], matches: Mapping[str, str]
    ) -> None:
        """Take the instructor's own `matches`, from a bundle's source to its student."""
        self.roster, self.accounts, self.matches = roster, accounts, matches
        self._account_of = {
            (student, account.partition(":")[0]): account for account, student in accounts.items()
        }
        self._newcomers: dict[str, Student] = {}
        self._title = ""
        self._hidden = {"", "participant"}  # what stands for a name in blind marking
        self._named_by_id = False

    def identify(self, bundles: list[Bundle]) -> Identities:
        senders = {bundle.sender for bundle in bundles if bundle.sender}
        names = Counter(plain(sender.name) for sender in senders)
        unnamed = (name for name, n in names.items() if n > 1 and not self.roster.named(name))
        self._hidden.update(unnamed)
        stems = {sender.login for sender in senders} - {""}
        shared = os.path.commonprefix(list(stems)) if len(stems) > 1 else ""
        self._title = shared[: shared.rfind("_") + 1]
        self._named_by_id = self.roster.is_open and _are_named_by_id(bundles)
        found, claims = Identities(), defaultdict(list)
        for claim in map(self._claim, bundles):
            if len(claim.students) == 1:
                claims[min(claim.students)].append(claim)
            elif claim.students:
                found.unmatched.append((claim.bundle, f"could be {self._either(claim.students)}"))
            else:
                found.unmatched.append((claim.bundle, self._nobody(claim.bundle)))
        for student, rivals in claims.items():
            self._settle(student, rivals, found)
        found.accounts = {
            bundle.sender.account: student
            for student, owned in found.owned.items()
            for bundle in owned
            if bundle.sender and student not in found.by_signature
            if self._is_person(bundle.sender, student)
        }
        found.newcomers = [each for each in self._newcomers.values() if each.id in found.owned]
        return found

    def _settle(self, student: str, claims: list[Claim], found: Identities) -> None:
        kept = [claim for claim in claims if not claim.weak] or claims
        senders = {claim.bundle.sender for claim in kept} - {None}
        same_lms = len({sender.lms for sender in senders if sender}) < len(senders)
        if (kept[0].weak and len(kept) > 1) or same_lms:
            kept = [claim for claim in kept if self._given(claim.bundle)]
        for claim in claims:
            if not any(claim is each for each in kept):
                reason = f"is one of {len(claims)} that could be {self._either([student])}"
                found.unmatched.append((claim.bundle, reason))
        if kept:
            found.owned[student] = [claim.bundle for claim in kept]
            if kept[0].weak:
                found.by_signature.add(student)

    def _claim(self, bundle: Bundle) -> Claim:
        if given := self._given(bundle):
            return Claim(bundle, given)
        sender = bundle.sender
        named = self._named_by(sender) if sender else bundle.named
        by_title = self._named_by_id and not sender and is_safe_id(bundle.title)
        if by_title and (bundle.is_folder or not named):
            return Claim(bundle, self.roster.known_as(bundle.title) or self._admit({bundle.title}))
        if len(named) == 1:
            return Claim(bundle, named)
        typed = {student for each in bundle.signed for student in self.roster.known_as(each)}
        if sender and sender.user_id:
            numbered = self.roster.with_id(sender.user_id)
            if not named and numbered & typed:
                return Claim(bundle, numbered, weak=True)
            typed |= numbered
        if named:  # of two namesakes, it is the one whose id it bears
            return Claim(bundle, named & typed or named, weak=True)
        if sender:
            typed = {each for each in typed if self._might_be(sender, self.roster.students[each])}
        if not typed and self.roster.is_open:
            return Claim(bundle, self._newcomer(bundle), weak=bool(bundle.signed))
        return Claim(bundle, typed, weak=True)

    def _given(self, bundle: Bundle) -> set[str]:
        return {self.matches[bundle.source]} if bundle.source in self.matches else set()

    def _is_person(self, sender: Sender, student: str) -> bool:
        """Whether the sender's number is this student's own, and not that of a group."""
        return not sender.may_be_group or self._fits_name(sender, self.roster.students.get(student))

    def _named_by(self, sender: Sender) -> set[str]:
        if (known := self.accounts.get(sender.account)) and self._is_person(sender, known):
            return {known}
        if numbered := self.roster.with_lms_id(sender.user_id):
            return numbered
        if sender.login:  # the title and the username may both hold underscores
            words = sender.login.split("_")
            logins = ["_".join(words[at:]) for at in range(1, len(words))]
            exact = self.roster.known_as(sender.login.removeprefix(self._title))
            return exact or set().union(*map(self.roster.known_as, logins))
        named = self.roster.named(sender.name) or self.roster.known_as(sender.name)
        return {each for each in named if not self._has_another(sender, self.roster.students[each])}

    def _has_another(self, sender: Sender, student: Student) -> bool:
        """Whether the student is known to have some other account on this LMS."""
        on_roster = sender.user_id and student.lms_user_id
        return bool(on_roster) or (student.id, sender.lms) in self._account_of

    def _might_be(self, sender: Sender, student: Student) -> bool:
        is_known = self._has_another(sender, student) or (sender.login and student.username)
        return not is_known and self._fits_name(sender, student)

    def _fits_name(self, sender: Sender, student: Student | None) -> bool:
        """Whether the sender shares part of the student's name, as even a nickname does."""
        words, name = name_words(student.name if student else ""), plain(sender.name)
        parts = name_words(sender.name) if sender.may_be_group else name  # Canvas joins them up
        return name in self._hidden or not words or any(w in parts for w in words if len(w) > 1)

    def _newcomer(self, bundle: Bundle) -> set[str]:
        sender, offered = bundle.sender, bundle.signed
        if sender and sender.login:
            title = self._title or sender.login.rpartition("_")[0] + "_"
            offered = {sender.login.removeprefix(title)}
        elif not sender and bundle.is_folder:
            offered = offered or {bundle.title}
        elif sender and sender.user_id:
            offered = offered or {sender.user_id}
        return self._admit(offered)

    def _admit(self, ids: set[str]) -> set[str]:
        return {
            self._newcomers.setdefault(canonical_id(each), Student(each, rostered=False)).id
            for each in ids
            if is_safe_id(each)
        }

    def _either(self, students: Iterable[str]) -> str:
        return " or ".join(str(self.roster.students.get(each, each)) for each in sorted(students))

    def _nobody(self, bundle: Bundle) -> str:
        typed = f"; the id typed into it is {min(bundle.signed)!r}" if bundle.signed else ""
        return f"names nobody on the roster{typed}"


def _are_named_by_id(bundles: list[Bundle]) -> bool:
    """Whether the folders or files bear students' ids, which then outrank what was typed."""
    titled = [each for each in bundles if each.title and not each.sender]
    signed = [each for each in titled if each.signed]
    if any(canonical_id(each.title) in map(canonical_id, each.signed) for each in signed):
        return True
    return not signed or (len(signed) == 1 and signed[0].is_folder)
