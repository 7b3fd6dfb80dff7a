"""A supervisor's changes to the staff list, from the console.

Whatever gives someone a supervisor's PIN takes two, so that nobody can become their own second signer. The PIN is then
shown to the second alone.
"""

import secrets
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import Field

from controller.game.terms import A_SIGNATURE_LASTS, Person, Role
from controller.problem import Problem
from controller.staff import feed_keys
from controller.staff.roster import Roster, check_id
from controller.storage.checksum import checksum
from controller.validation import Label, MachineModel, Model

_PIN_DIGITS = 6


class Hiring(Model):
    type: Literal["add"]
    id: Label
    name: Label
    role: Role


class NewRole(Model):
    type: Literal["role"]
    id: Label
    role: Role


class OnePerson(Model):
    type: Literal["disable", "enable", "unlock", "reset_pin"]
    id: Label


class FeedKey(Model):
    type: Literal["feed_key", "revoke_feed_key"]
    name: Label


Change = Annotated[Hiring | NewRole | OnePerson | FeedKey, Field(discriminator="type")]


class StaffProposal(MachineModel):
    """A change that has one of its two signatures."""

    what: str
    change: Change
    by: Person
    at: datetime
    reason: str

    @property
    def name(self) -> str:
        return checksum(self.what)


@dataclass(frozen=True)
class Outcome:
    """What an order did. `secret` is a PIN that works once, or a key to the feed. It is shown now, and never again."""

    said: str
    secret: str | None = None


def waiting(roster: Roster) -> list[StaffProposal]:
    if not roster.database.exists():
        return []
    with roster.database.reading() as db:
        found = [StaffProposal.model_validate_json(body) for (body,) in db.execute("SELECT body FROM proposals")]
    return [each for each in found if abs(roster.now() - each.at.timestamp()) < A_SIGNATURE_LASTS.total_seconds()]


@dataclass(frozen=True)
class StaffOrders:
    """One supervisor's orders to the staff list. `roster` has the supervisor and the reason, which go on the record."""

    roster: Roster
    supervisor: Person

    def give(self, change: Change) -> Outcome:
        if not (what := self._needing_two(change)):
            return self._make(change)
        at = datetime.fromtimestamp(self.roster.now(), UTC)
        proposal = StaffProposal(what=what, change=change, by=self.supervisor, at=at, reason=self.roster.reason)
        with self.roster.logging("staff", f"Signed for, and awaiting a second supervisor: {what}.") as db:
            db.execute("DELETE FROM proposals WHERE name = ?", [proposal.name])
            db.execute("INSERT INTO proposals VALUES (?, ?)", [proposal.name, proposal.model_dump_json()])
        return Outcome("Signed. It waits on Now for a second supervisor, who will be shown any new PIN.")

    def countersign(self, name: str) -> Outcome:
        proposal = self._find(name)
        if proposal.by.id == self.supervisor.id:
            raise Problem("You signed for that, so another supervisor must.")
        if not self.roster.may_sign(proposal.by):
            raise Problem(f"{proposal.by} is no longer a supervisor. Refuse this, and make the change anew.")
        self._close(proposal, f"Signed as the second, with {proposal.by}")
        return self._make(proposal.change)

    def drop(self, name: str) -> None:
        """Withdraws this supervisor's own signature, or refuses another's."""
        proposal = self._find(name)
        self._close(proposal, "Withdrawn" if proposal.by.id == self.supervisor.id else "Refused")

    def _find(self, name: str) -> StaffProposal:
        if not (found := next((each for each in waiting(self.roster) if each.name == name), None)):
            raise Problem("That no longer waits for a signature. Look again.")
        return found

    def _close(self, proposal: StaffProposal, how: str) -> None:
        with self.roster.logging("staff", f"{how}: {proposal.what}.") as db:
            if not db.execute("DELETE FROM proposals WHERE name = ?", [proposal.name]).rowcount:
                raise Problem("That no longer waits for a signature. Look again.")

    def _needing_two(self, change: Change) -> str | None:
        """Says what two must sign for, if they must. Raises a Problem for a change that cannot be made."""
        if isinstance(change, FeedKey):
            return None
        if isinstance(change, Hiring):
            check_id(change.id)
            if any(member.person.id == change.id for member in self.roster.members()):
                raise Problem(f"Staff id {change.id} is taken. An id is never given to a second person.")
            return f"Add {change.name} ({change.id}) as a supervisor" if change.role is Role.SUPERVISOR else None
        person = self.roster.require(change.id)
        if person.id == self.supervisor.id and change.type != "unlock":
            raise Problem("Another supervisor must do that for you. You can change your own PIN.")
        if isinstance(change, NewRole):
            if change.role is person.role:
                raise Problem(f"{person} has that role already.")
            return f"Make {person} a supervisor" if change.role is Role.SUPERVISOR else None
        said = {"enable": f"Enable {person}, a supervisor", "reset_pin": f"Reset the PIN of {person}, a supervisor"}
        return said.get(change.type) if person.role is Role.SUPERVISOR else None

    def _make(self, change: Change) -> Outcome:
        roster = self.roster
        if isinstance(change, FeedKey):
            if change.type == "feed_key":
                return Outcome(f"The key of {change.name} to the feed.", feed_keys.issue(roster, change.name))
            feed_keys.revoke(roster, change.name)
            return Outcome(f"{change.name} no longer has a key to the feed.")
        if isinstance(change, Hiring):
            person = Person(id=change.id, name=change.name, role=change.role)
            roster.add(person, pin := _new_pin(), works_once=True)
            return _with_a_pin(person, pin)
        person = roster.require(change.id)
        if isinstance(change, NewRole):
            return self._give_a_role(person, change.role)
        if change.type == "reset_pin":
            return self._reset_the_pin(person)
        if change.type == "unlock":
            roster.unlock(person.id)
            return Outcome(f"{person} is unlocked.")
        roster.set_active(person.id, change.type == "enable")
        return Outcome(f"{person} is {change.type}d.")

    def _give_a_role(self, person: Person, role: Role) -> Outcome:
        # One supervisor alone could have reset the PIN that a new supervisor had until now.
        outcome = self._reset_the_pin(person) if role is Role.SUPERVISOR else Outcome(f"{person} has the role {role}.")
        self.roster.set_role(person.id, role)
        return outcome

    def _reset_the_pin(self, person: Person) -> Outcome:
        self.roster.set_pin(person.id, pin := _new_pin(), works_once=True)
        return _with_a_pin(person, pin)


def _new_pin() -> str:
    return f"{secrets.randbelow(10**_PIN_DIGITS):0{_PIN_DIGITS}}"


def _with_a_pin(person: Person, pin: str) -> Outcome:
    return Outcome(f"Give this PIN to {person}. It works once, at a table or here, to choose their own.", pin)
