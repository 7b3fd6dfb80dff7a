"""Which wins wait for a supervisor: the jackpot's awards, and large wins on side wagers."""

from controller.game.money import parse_odds
from controller.game.results.outcome import seat_results
from controller.game.round import Round
from controller.game.round.awards import Claim
from controller.game.terms import Person


def large_wins(round_: Round) -> dict[int, dict[str, int]]:
    """By seat, the gain on each side wager that is large enough to need a supervisor."""
    least, names = max(1, round_.setup.procedures.verify_awards_from), round_.rules.side_names
    wins = {
        result.seat: {name: gain for name in names if (gain := result.net.get(name) or 0) >= least}
        for result in seat_results(round_)
    }
    return {seat: own for seat, own in wins.items() if own}


def unkeyed_large_wins(round_: Round) -> list[int]:
    """The seats whose stake is not known, and at the table's limit would make such a win."""
    rules, least = round_.rules, round_.setup.procedures.verify_awards_from
    return [
        result.seat
        for result in seat_results(round_)
        if any(
            wager.needs_large_stakes and result.net[name] is None and rules.ranges[name][1] * parse_odds(odds) >= least
            for name, wager in rules.side.items()
            if name in result.wagers and (odds := result.wagers[name].odds)
        )
    ]


def signers_of(round_: Round, seat: int) -> tuple[Person, ...]:
    """Who has signed for a seat's large wins. A signature is for one amount, and lapses if that changes."""
    amount, signers = round_.awards.signed_wins.get(seat, (0, ()))
    return signers if amount == sum(large_wins(round_).get(seat, {}).values()) else ()


def unverified_wins(round_: Round) -> dict[int, dict[str, int]]:
    """The large wins that still lack a signature, by seat."""
    second_above = round_.setup.procedures.second_signature_above
    return {
        seat: wins
        for seat, wins in large_wins(round_).items()
        if len(signers_of(round_, seat)) < 1 + (sum(wins.values()) > second_above)
    }


def is_signed(round_: Round, seat: int) -> bool:
    """Whether a seat's award has every signature that it needs. Envy is signed for with the hand that it is for."""
    procedures, claim = round_.setup.procedures, round_.awards.claims[seat]
    gains = [None if claim.amount is None else claim.amount + sum(claim.envy.values())]
    gains += [round_.awards.claims[other].amount for other in claim.envy]
    is_large = any(gain is None or gain >= procedures.verify_awards_from for gain in gains)
    # A pool that an amendment gives has no price yet, so the meter at the lock stands in for it.
    worth = round_.awards.worth(seat) or (round_.awards.guarantee_of(claim) if round_.is_amended else None)
    needed = 2 if (worth or 0) > procedures.second_signature_above else int(is_large)
    return len(round_.awards.signers.get(seat, ())) >= needed


def unverified(round_: Round) -> dict[int, Claim]:
    """The awards that still lack a signature, by seat."""
    return {seat: claim for seat, claim in round_.awards.claims.items() if not is_signed(round_, seat)}
