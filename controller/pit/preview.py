"""What an amendment would change, before a supervisor signs for it."""

from dataclasses import dataclass

from controller.game.amending import amend
from controller.game.play.amendments import reverses_two_signatures
from controller.game.refusal import Refused
from controller.game.results.correction import as_settled, correction_of
from controller.game.terms import ANY_SUPERVISOR, Person
from controller.game.view.corrections import draw_correction
from controller.game.view.shape import CardCorrection
from controller.game.wording import Refusal
from controller.jackpot.ledger_store import reading_ledger, subjects_of
from controller.pit.accounts import Account, accounts_of
from controller.pit.filed_rounds import as_played, filed_round
from controller.pit.pit import Pit
from controller.pit.schema import ARCHIVE
from controller.protocol.pit import Amendment


@dataclass(frozen=True)
class Preview:
    cards: list[CardCorrection]
    differences: list[Account]
    needs_a_second: bool


def preview(pit: Pit, round_id: int, amendment: Amendment, by: Person) -> Preview:
    """Tries an amendment on the filed round. Raises Refused where its table would."""
    with pit.site.reading(ARCHIVE) as archive, reading_ledger(pit.site) as ledger:
        last = (filed := filed_round(archive, round_id)).versions[-1]
        if (last.record.number, last.record.closed_at) != (amendment.round, amendment.closed_at):
            raise Refused(Refusal.OTHER_VERSION())
        closed = as_played(last)
        hits = ledger.hits_about(subjects_of(filed.key).values())
        closed.awards.signers = {hit.seat: tuple(hit.signers) for hit in hits if hit.signers and not hit.rejected}
        amended = amend(closed, amendment.reason, amendment.corrections, by, second=ANY_SUPERVISOR).round
        drawn = draw_correction(correction_of(as_settled(closed), amended), closed.setup.denomination, amended.version)
        return Preview(drawn.cards, accounts_of(filed, ledger, amended), reverses_two_signatures(amended))
