"""The hands that the pit's soak stacks, and the corrections that its supervisors make."""

from random import Random

from controller.game import events
from controller.game.amending import Change
from controller.game.terms import Choice, Street, Wager
from hil.soak.pit.felt import FeltRound

# Each board pays one of the pools, or any of the fixed awards, by the hole cards that go with it.
BOARDS = ("Qs Js Ts 2h 2d", "Qs Js Ts 2h 2d", "Qs Js 2h Ts 2d", "Qs Js 2h 2d Ts")
HOLES = ("As Ks", "As Ks", "9s 8s", "2c 2s", "Qh Qd", "7c 4d")


def any_correction(random: Random, round_: FeltRound, is_closed: bool) -> Change:
    """A correction at random. It may well be refused, as a card that is on the table twice would be."""
    seat = random.choice(list(round_.boxes))
    is_there = random.random() < 0.6
    choices: list[Change] = [events.KeyCards.model_validate({"seats": {seat: random.choice(HOLES)}})] * 4
    # Only the clock could place a round that had no wager at its lock, and the judge has none.
    if round_.has_locked_a_chip:
        choices += [events.SetSpot(seat=seat, wager=Wager.JACKPOT, chip=is_there)] * 3
    if is_closed:
        play = (Choice.PLAY, Street.PREFLOP)
        fold = (Choice.FOLD, Street.RIVER)
        choice, street = play if is_there else fold
        choices += [
            events.KeyCards.model_validate({"board": random.choice(BOARDS)}),
            events.SetSpot(seat=seat, wager=random.choice(list(round_.rules["side"])), chip=is_there),
            events.CorrectChoice(seat=seat, choice=choice, street=street),
        ]
    return random.choice(choices)
