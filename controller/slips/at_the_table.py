"""The slips that a table prints itself, while the ledger is out of reach."""

from collections.abc import Iterator

from controller.game.cards import write_cards
from controller.game.play.awards import slips_due
from controller.game.round import Round
from controller.game.state import State
from controller.game.terms import spoken
from controller.house.currency import Currency
from controller.journal.reader import JournalReader
from controller.language import N_, gettext
from controller.protocol.jackpot import Message
from controller.slips.hits import TITLE
from controller.slips.paper import COPY, PAID, laid_out, round_and_seat, simulated


def slips_of(state: State, journal: JournalReader, currency: Currency) -> list[str]:
    """The slips that are due, as of their last printing. Only the first for an amount is an original."""
    round_ = state.round
    slips = []
    identity = journal.identity()
    tax = identity and identity.tax
    claims = {each.change.seat: each for each in journal.messages_of(round_.number) if each.change.kind == "claim"}
    for seat, amount in sorted(slips_due(state).items()):
        headings = [TITLE, N_("PRINTED AT THE TABLE"), *simulated(state.setup.mode)]
        if round_.awards.already_had.get(seat, 0) >= amount:
            headings.append(PAID)
        if round_.awards.printed_slips.count((seat, amount)) > 1:
            headings.append(COPY)
        claim = round_.awards.claims[seat]
        won = amount if claim.amount is None else claim.amount + sum(claim.envy.values())
        is_taxable = bool(tax and tax.applies(won, round_.rules.jackpot.stake))
        slips.append("\n".join(laid_out(headings, _rows(round_, claims[seat], amount, currency), is_taxable)))
    return slips


def _rows(round_: Round, claim: Message, amount: int, currency: Currency) -> Iterator[tuple[str, str]]:
    seat = claim.change.seat
    yield N_("Hit id"), claim.hit_id
    yield N_("Time"), f"{claim.at.astimezone():%Y-%m-%d %H:%M:%S %Z}"
    yield N_("Table"), round_.setup.table
    yield N_("Round"), round_and_seat(round_.number, seat)
    yield N_("Cards"), write_cards(round_.deal.cards_of(seat))
    yield N_("Board"), write_cards(round_.deal.cards_of("board"))
    yield N_("Award"), spoken(round_.awards.claims[seat].award)
    yield N_("Stake"), currency.format(round_.rules.jackpot.stake)
    yield N_("Amount"), currency.format(amount)
    if paid := round_.awards.already_had.get(seat):
        yield from ((N_("Paid"), currency.format(paid)), (N_("Still owed"), currency.format(max(0, amount - paid))))
    yield N_("Dealer"), str(round_.dealer)
    yield from ((N_("Verified"), str(signer)) for signer in round_.awards.signers[seat])
    yield N_("Note"), gettext("Pay one slip for this hit id.")
