"""Which wins wait for a supervisor: the jackpot's awards, and large wins on any other wager."""

from controller.game.money import parse_odds
from controller.game.results.outcome import seat_results, unconfirmed_places
from controller.game.round import Round
from controller.game.round.awards import Claim
from controller.game.terms import Person, Wager


def large_wins(round_: Round) -> dict[int, dict[str, int]]:
    """By seat, the gain on each wager but the jackpot that is large enough to need a supervisor."""
    least = max(1, round_.setup.procedures.verify_awards_from)
    wins = {
        result.seat: {
            name: gain for name, gain in result.net.items() if name != Wager.JACKPOT and gain and gain >= least
        }
        for result in seat_results(round_)
    }
    return {seat: own for seat, own in wins.items() if own}


def unkeyed_large_wins(round_: Round) -> list[int]:
    """The seats whose stake is not known, and at the table's limit would make such a win."""
    least = round_.setup.procedures.verify_awards_from
    return [
        result.seat
        for result in seat_results(round_)
        if not _is_as_it_closed(round_, result.seat)
        and any(
            _largest_stake(round_, result.seat, name) * parse_odds(call.odds) >= max(1, least)
            for name, call in result.wagers.items()
            if name != Wager.JACKPOT and call.odds and result.net[name] is None
        )
    ]


def _largest_stake(round_: Round, seat: int, wager: str) -> int:
    """The most that an unkeyed wager may be. It is 0 for a side wager that the rules pay without asking."""
    rules = round_.rules
    if wager in rules.side_names:
        return rules.ranges[wager][1] if rules.side_wagers[wager].needs_large_stakes else 0
    ante = round_.stakes.of(seat).get(Wager.ANTE, rules.limits.ante_max)
    return ante * max(round_.play_multiples(seat)) if wager == Wager.PLAY else ante


def _is_as_it_closed(round_: Round, seat: int) -> bool:
    """Whether an amendment has left a box's result as it was, so that it needs nothing more than it did then."""
    before = round_.amendment.before
    earlier = [each for each in before.result.seats if each.seat == seat] if before and before.result else []
    now = [each for each in seat_results(round_) if each.seat == seat]
    return [(each.best_five, each.net) for each in earlier] == [(each.best_five, each.net) for each in now]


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
        if len(signers_of(round_, seat)) < (2 if sum(wins.values()) > second_above else 1)
        and not _is_as_it_closed(round_, seat)
    }


def is_signed(round_: Round, seat: int) -> bool:
    """Whether a seat's award has every signature that it needs. Envy is signed for with the hand that it is for."""
    procedures = round_.setup.procedures
    claim = round_.awards.claims[seat]
    gains = [None if claim.amount is None else claim.amount + sum(claim.envy.values())]
    gains += [round_.awards.claims[other].amount for other in claim.envy]
    is_large = any(gain is None or gain >= procedures.verify_awards_from for gain in gains)
    # A pool that an amendment gives has no price yet, so the meter at the lock stands in for it.
    worth = round_.awards.worth(seat) or (round_.awards.guarantee_of(claim) if round_.is_amended else None)
    is_in_doubt = any(place.owner in (seat, "board", *claim.envy) for place in unconfirmed_places(round_))
    needed = 2 if (worth or 0) > procedures.second_signature_above else int(is_large or is_in_doubt)
    return len(round_.awards.signers.get(seat, ())) >= needed


def unverified(round_: Round) -> dict[int, Claim]:
    """The awards that still lack a signature, by seat."""
    return {seat: claim for seat, claim in round_.awards.claims.items() if not is_signed(round_, seat)}
