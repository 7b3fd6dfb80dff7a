"""Everything that a table knows. It is a fold over the journal's events."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from controller.game.cards import Card
from controller.game.round import Round
from controller.game.round.draft import Draft
from controller.game.round.phases import Phase
from controller.game.round.setup import ApprovedRules, Setup
from controller.game.rules import Limits, Rules
from controller.game.terms import Person, Spot
from controller.game.wording import Phrase
from controller.validation import MachineModel


class Alert(MachineModel):
    kind: Literal["chip", "call", "pit"]
    text: Phrase


class Fault(MachineModel):
    """Why a device is out of reach. With `jackpot_rows` the ledger is within reach, and has another progressive."""

    kind: Literal["reader", "sensors", "lamps", "jackpot", "jackpot_rows", "disk"]
    message: Phrase
    needs_reconciling: bool = False


@dataclass
class Sensors(Draft):
    chips: set[Spot] = field(default_factory=set)
    lost: set[Spot] = field(default_factory=set)
    out_of_service: set[Spot] = field(default_factory=set)


@dataclass
class Deck(Draft):
    in_use_since: float | None = None
    rounds_since_count: int = 0
    condemned: bool = False


@dataclass
class ServiceMode(Draft):
    cards: list[Card | None] = field(default_factory=list)
    jackpot_lamps: list[int] = field(default_factory=list)
    alert_lamp: bool = False


@dataclass
class State(Draft):
    setup: Setup
    round: Round
    set_aside: Round | None = None
    """The round in betting, while a closed one is being amended in its place."""
    step: int = 0
    """It changes whenever the screens ask something new, so that a command from an older screen is refused."""
    run: str | None = None
    """A random name for the time since the last start, from which rounds get their ids."""
    inherited_round: tuple[int, int] | None = None
    """The number and version of the round that was already in play when this run started."""
    restores: int = 0
    must_reconcile: bool = False
    dealer: Person | None = None
    dealer_since: float = 0
    calls: list[datetime] = field(default_factory=list)
    """When each call was made that the standing call for a supervisor is for."""
    posted_limits: Limits | None = None
    rules_approved_at: datetime | None = None
    """Set while the rules are an approved set, and not the table file's."""
    lone_rules: str | None = None
    """The fingerprint of the rules in a lone table's file, at its last start."""
    offered_rules: ApprovedRules | None = None
    players: list[tuple[int, ...]] = field(default_factory=list)
    sensors: Sensors = field(default_factory=Sensors)
    faults: dict[str, Fault] = field(default_factory=dict)
    reader_out_of_service: bool = False
    last_packet: tuple[str, int] | None = None
    service: ServiceMode = field(default_factory=ServiceMode)
    deck: Deck = field(default_factory=Deck)
    alerts: list[Alert] = field(default_factory=list)
    last_void: Phrase | None = None
    last_amendment: Phrase | None = None
    software: str | None = None
    """The fingerprint of the release that last started."""
    has_taken_up_a_round: bool = False
    """Whether the open round was worked out from another release's events. The next start alerts the pit to it."""

    @classmethod
    def new(cls, setup: Setup) -> "State":
        return cls(setup, Round(number=1, setup=setup, phase=Phase.CLOSED))

    @property
    def setup_in_force(self) -> Setup:
        """The set-up, with any limits that a supervisor has posted since."""
        if self.posted_limits is None:
            return self.setup
        rules = self.setup.rules.model_copy(update={"limits": self.posted_limits})
        return self.setup.model_copy(update={"rules": rules})

    @property
    def live_round(self) -> Round:
        """The round that the reader's cards belong to, even while a closed round is being amended."""
        return self.set_aside or self.round

    @property
    def takes_jackpot_wagers(self) -> bool:
        return self.round.rules.jackpot.offered and not (self.is_down("jackpot") or self.is_down("jackpot_rows"))

    def kept_rules(self, name: str | None, of_the_file: Rules, lone_rules: str | None) -> Rules | None:
        """The approved set of that name, if it is in force and the file has not changed in a way that outranks it."""
        rules = self.setup.rules
        still_fits = (rules.name, rules.wagers, self.lone_rules) == (name, of_the_file.wagers, lone_rules)
        return rules if self.rules_approved_at and still_fits else None

    def is_down(self, kind: str) -> bool:
        return any(fault.kind == kind for fault in self.faults.values())

    def raise_alert(self, alert: Alert) -> None:
        self.alerts = [*(other for other in self.alerts if other != alert), alert][-20:]
