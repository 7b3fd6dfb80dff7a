"""The server's end of a table's joining. Every call but the first needs the secret of a code that is still good."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from controller.jackpot import days_alone, invitations, keys, pool_moves, rule_sets
from controller.jackpot.admin import LedgerAdmin
from controller.jackpot.ledger_store import LedgerStore, open_ledger
from controller.jackpot.records import Invitation, LinkedTable
from controller.jackpot.signed_orders import Signature
from controller.problem import Problem
from controller.protocol.jackpot import StaffMember
from controller.protocol.joining import Authority, DaysAlone, Joiner, JoinTerms
from controller.server.jackpot_endpoint import JackpotEndpoint, check_money_of
from controller.staff.roster import Roster, check_listed


@dataclass(frozen=True)
class JoinEndpoint:
    controller: JackpotEndpoint
    roster: Roster

    def authority(self, pin: str) -> Authority:
        with self.controller.database.reading() as sql:
            return Authority(pem=invitations.authority_for(LedgerStore(sql, at=self.controller.clock.now()), pin))

    def preview(self, joiner: Joiner, secret: str) -> JoinTerms:
        """Says what joining would do. It refuses whatever `join` would, since a table cannot take its pools back."""
        with self.controller.database.reading() as sql:
            ledger = LedgerStore(sql, at=self.controller.clock.now())
            return self._terms(ledger, self._invitation(ledger, secret, joiner.key_hash), joiner)

    def take_days(self, page: DaysAlone, secret: str) -> JoinTerms:
        with open_ledger(self.controller.database, at=self.controller.clock.now()) as ledger:
            table = self._invitation(ledger, secret, page.key_hash).table
            days_alone.take_in(ledger, table, page)
        return JoinTerms(table=table, effects=[])

    def join(self, joiner: Joiner, secret: str) -> JoinTerms:
        """Puts a table on the link. The same call again changes nothing."""
        with open_ledger(self.controller.database, at=self.controller.clock.now()) as ledger:
            invitation = self._invitation(ledger, secret, joiner.key_hash)
            terms = self._terms(ledger, invitation, joiner)
            if not invitation.key_hash:
                self._admit(ledger, invitation, joiner, terms)
        return terms

    def _admit(self, ledger: LedgerStore, invitation: Invitation, joiner: Joiner, terms: JoinTerms) -> None:
        table = invitation.table
        roster = replace(self.roster, by=invitation.by, reason=invitation.reason)
        if joiner.pools and not pool_moves.is_imported(ledger, joiner.pools):
            signature = Signature(by=invitation.by, reason=invitation.reason)
            LedgerAdmin(ledger, signature, roster.may_sign).import_pools(joiner.pools)
        invitation.key_hash = joiner.key_hash
        keys.set_key(ledger, ledger.member(table) or LinkedTable(table), joiner.key_hash, "joined, and was given a key")
        ledger.alert(f"Table {table} has joined the link", " ".join(terms.effects))
        for member in self._newcomers(joiner):
            roster.take_on(member, table)
        roster.note("key", f"Table {table} was given a key.")

    def _invitation(self, ledger: LedgerStore, secret: str, key_hash: str) -> Invitation:
        invitation = invitations.find(ledger, secret, key_hash)
        if not self.roster.may_sign(invitation.by):
            raise Problem(f"{invitation.by} gave that code, and is no longer a supervisor. Ask for another.")
        return invitation

    def _terms(self, ledger: LedgerStore, invitation: Invitation, joiner: Joiner) -> JoinTerms:
        check_money_of(joiner.terms, joiner.decimals, ledger.head)
        effects = [*_of_the_rules(ledger, joiner), *_of_the_pools(ledger, joiner), *self._of_the_staff(joiner)]
        return JoinTerms(table=invitation.table, effects=effects)

    def _newcomers(self, joiner: Joiner) -> list[StaffMember]:
        taken = {member.person.id for member in self.roster.members()}
        return [member for member in joiner.staff if member.person.id not in taken]

    def _of_the_staff(self, joiner: Joiner) -> Iterator[str]:
        listed = {member.person.id: member for member in self.roster.members()}
        for member in joiner.staff:
            check_listed(member)
            person = member.person
            known = listed.get(member.person.id)
            if not known:
                standing = f"the role of {person.role}" if member.active else "a disabled id"
                yield f"{person} joins the pit's staff, with {standing} and the same PIN."
            elif known.person.name.casefold() == person.name.casefold():
                yield f"{person} is on the pit's list already, and from now on has the role and the PIN that are there."
            else:
                yield f"{person} is left out, since that id is {known.person.name}'s in the pit. Give them another."


def _of_the_rules(ledger: LedgerStore, joiner: Joiner) -> Iterator[str]:
    if approved := rule_sets.in_force(ledger, joiner.rules):
        yield f"It follows the {joiner.rules} rules that {approved.by} approved."
        return
    yield f"It keeps its own rules, until a supervisor approves some called {joiner.rules}."
    if joiner.terms.stake and joiner.terms != ledger.head.terms:
        yield "Those have another jackpot than the link's, so it will take no jackpot wagers."


def _of_the_pools(ledger: LedgerStore, joiner: Joiner) -> Iterator[str]:
    if not joiner.pools:
        return
    if pool_moves.is_imported(ledger, joiner.pools):
        yield "Its pools have been added to the link's already."
    elif effects := pool_moves.effects_on_the_meters(ledger, joiner.pools):
        yield from effects
        yield (
            f"So the meters will hold the link's seeds and the table's too, which are "
            f"{ledger.head.currency.format(sum(joiner.seeds.values()))}. `uth jackpot adjust` can take those back."
        )
    else:
        yield "It has taken no jackpot wager, so its seeds go back to the house and no meter changes."
    yield "Its rounds, stakes and awards so far go into the pit's reports."
