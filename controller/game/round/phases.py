"""The phases of a table, and the street that each belongs to."""

from enum import StrEnum

from controller.game.terms import Street


class Phase(StrEnum):
    SERVICE = "service"
    CLOSED = "closed"
    BETTING = "betting"
    DEALING = "dealing"
    PREFLOP = "preflop"
    FLOP = "flop"
    RIVER = "river"
    SHOWDOWN = "showdown"


BETWEEN_ROUNDS = (Phase.CLOSED, Phase.BETTING)
STREETS = (Phase.PREFLOP, Phase.FLOP, Phase.RIVER)
FACE_DOWN = (Phase.DEALING, *STREETS)
IN_A_ROUND = (*FACE_DOWN, Phase.SHOWDOWN)
STREET_OF = {
    Phase.SERVICE: Street.BEFORE_DEAL,
    Phase.CLOSED: Street.BEFORE_DEAL,
    Phase.BETTING: Street.BEFORE_DEAL,
    Phase.DEALING: Street.PREFLOP,
    Phase.PREFLOP: Street.PREFLOP,
    Phase.FLOP: Street.FLOP,
    Phase.RIVER: Street.RIVER,
    Phase.SHOWDOWN: Street.RIVER,
}
