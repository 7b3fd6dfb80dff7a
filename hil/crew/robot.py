"""A dealer and players who know the game. They can take over at any point of a round."""

from collections.abc import Callable
from contextlib import suppress
from random import Random

from controller.game import events
from controller.game.cards import ACE, Card
from controller.game.hands import Category, evaluate
from controller.game.play.holds import Hold
from controller.game.refusal import Refused
from controller.game.terms import Spot, Street, Wager
from controller.game.view import View
from controller.game.view.shape import SeatView
from hil.crew.crew import Crew, side_wagers
from hil.crew.dealer import Dealer


class Robot(Dealer):
    """The robot dealer. `pause` is called between movements, with the seconds that a person would take."""

    def __init__(self, crew: Crew, seed: int | None, pause: Callable[[float], None] = lambda _: None) -> None:
        super().__init__(crew)
        self._random = Random(seed)
        self._pause = pause

    def _answer(self, hold: Hold, view: View) -> None:
        if hold in (Hold.AWARD, Hold.AMOUNTS):
            self._pay(view)
        else:
            super()._answer(hold, view)

    def _take_bets(self, view: View) -> None:
        crew = self.crew
        chance = self._random.random
        if view.new_rules:
            crew.do(events.ConfirmFelt(approved_at=view.new_rules.approved_at))
            return
        players = self._seat_players(view)
        chips = []
        for seats in [seats for seats in players if chance() < 0.7] or players[:1]:
            for seat in seats:
                extras = {
                    **{wager: chance() < 0.6 for wager in side_wagers(view)},
                    Wager.JACKPOT: chance() < 0.6 and view.has_jackpot,
                    Wager.PLAY: seat != seats[0],
                }
                chips += [Spot(seat, wager) for wager in crew.seat(seat).spots if extras.get(wager, True)]
        self._pause(0.8)
        crew.move_chips(place=chips, lift=[spot for spot in crew.rig.covered if isinstance(spot, Spot)])
        self._pause(1.5)
        crew.next()

    def _seat_players(self, view: View) -> list[list[int]]:
        seats = [seat.seat for seat in view.felt.seats]
        each = min(3, view.boxes_per_player)
        players = [seats[first : first + each] for first in range(0, len(seats), each)]
        for tied in players:
            if self.crew.seat(tied[0]).player != (tuple(tied) if len(tied) > 1 else ()):
                self.crew.do(events.TieBoxes(seats=tied))
        return players

    def _deal(self, view: View) -> None:
        self._pause(0.6)
        self.crew.clear(Wager.JACKPOT)
        self.crew.deal()

    def _decide(self, view: View) -> None:
        crew = self.crew
        street = Street(view.phase.value)
        board = crew.deck.hand("board")[: {Street.PREFLOP: 0, Street.FLOP: 3}.get(street, 5)]
        deciding = [seat.seat for seat in view.felt.seats if seat.provisional]
        playing = [seat for seat in deciding if self._plays(crew.deck.hand(seat), board)]
        folding = [seat for seat in deciding if seat not in playing and street is Street.RIVER]
        self._pause(0.8)
        crew.move_chips(
            place=[Spot(seat, Wager.PLAY) for seat in playing],
            lift=[Spot(seat, wager) for seat in folding for wager in (Wager.ANTE, Wager.BLIND, Wager.PLAY)],
        )
        for seat in playing + folding:
            self._key_amounts(crew.seat(seat), view)
        self._pause(1.0)
        crew.next()

    def _plays(self, hole: list[Card], board: list[Card]) -> bool:
        """Whether a casual player would play. There is the odd hunch, so that every kind of result comes up."""
        hunch = self._random.random()
        ranks = [card.rank for card in hole]
        if len(hole) < 2 or len(board) < 3:
            return len(set(ranks)) == 1 or ACE in ranks or sum(ranks) >= 21
        has_a_pair = ranks[0] == ranks[1] or any(card.rank in ranks for card in board)
        is_made = evaluate(hole + board).category in (Category.STRAIGHT, Category.FLUSH)
        return has_a_pair or is_made or (len(board) == 5 and hunch < 0.3)

    def _pay(self, view: View) -> None:
        crew = self.crew
        for seat in view.felt.seats:
            if seat.result and None in [net for wager, net in seat.result.net.items() if wager != Wager.JACKPOT]:
                self._key_amounts(seat, view)
        if crew.hold == Hold.AWARD:
            self._pause(5)
            crew.verify()
        self._pause(5)
        for notice in crew.view.notices:
            if notice.action and notice.action.type in ("count_stub", "change_deck"):
                with suppress(Refused):
                    crew.do(events.CountStub() if notice.action.type == "count_stub" else events.ChangeDeck())
        crew.next()

    def _key_amounts(self, seat: SeatView, view: View) -> None:
        limits = view.limits
        choose = self._random.choice
        ante = seat.stakes.ante or min(limits.ante_max, limits.ante_min * choose((1, 1, 2, 3, 5)))
        play = seat.stakes.play or ante * choose(seat.multiples)
        side = {
            wager: seat.stakes.amounts.get(wager) or min(most, least * choose((1, 2, 5, 10)))
            for wager, (least, most) in limits.ranges.items()
            if wager != Wager.ANTE
        }
        self.crew.key_amounts(seat.seat, {Wager.ANTE: ante, Wager.PLAY: play, **side})
