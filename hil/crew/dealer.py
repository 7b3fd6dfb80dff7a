"""The one loop that plays a round. The robot, the soaks, the crashes and the benchmark each vary its movements."""

from collections.abc import Collection

from controller.game.play.holds import Hold
from controller.game.refusal import Refused
from controller.game.round.phases import STREETS, Phase
from controller.game.terms import Choice, Spot, Wager
from controller.game.view import View
from controller.game.wording import Refusal
from hil.crew.crew import Crew, Mismatch


class Dealer:
    """A dealer who does what the display asks, with the bets as they lie.

    An undecided box plays on the first of `plays_on`.
    """

    def __init__(self, crew: Crew, plays_on: Collection[Phase] = STREETS) -> None:
        self.crew = crew
        self._plays_on = plays_on

    def play_round(self) -> None:
        number = self.crew.view.felt.number
        while self.crew.view.felt.number == number:
            self.move()

    def go_to(self, phase: str) -> None:
        """Plays on to that phase of this round, with every card that is due there dealt."""
        while (view := self.crew.view).phase != phase or view.cards_owed:
            if view.phase is Phase.SHOWDOWN:
                raise Mismatch(phase, view.phase)
            self.move()

    def move(self) -> None:
        view = self.crew.view
        if view.prompt.hold and (view.dealer or view.prompt.hold == Hold.JOURNAL):
            self._answer(Hold(view.prompt.hold), view)
        elif not view.dealer or view.phase is Phase.CLOSED:
            self.crew.open()
        elif view.phase is Phase.BETTING:
            self._take_bets(view)
        elif view.phase is Phase.SHOWDOWN:
            self._pay(view)
        elif view.cards_owed:
            self._deal(view)
        else:
            self._decide(view)

    def _answer(self, hold: Hold, view: View) -> None:
        """Answers a hold. Raises Refused at one that is for a person to decide."""
        if hold not in (Hold.AWARD, Hold.AMOUNTS):
            raise Refused(Refusal.ON_HOLD(hold=hold))
        self.crew.verify()

    def _take_bets(self, view: View) -> None:
        self.crew.next()

    def _deal(self, view: View) -> None:
        self.crew.deal()

    def _decide(self, view: View) -> None:
        waiting = [seat.seat for seat in view.felt.seats if seat.provisional and seat.choice is Choice.CHECK]
        if waiting and view.phase in self._plays_on:
            self.crew.move_chips(place=[Spot(seat, Wager.PLAY) for seat in waiting])
        self.crew.next()

    def _pay(self, view: View) -> None:
        self.crew.next()
