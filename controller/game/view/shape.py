"""What a screen is told."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from controller.game.moves import Menu
from controller.game.round.phases import Phase
from controller.game.rules import Limits
from controller.game.rules.printed import RuleChange
from controller.game.shapes import NO_STAKES, DealerResult, SeatResult, Stakes
from controller.game.terms import AwardName, Choice, Owner, Person, Street, WagerName
from controller.game.wording import Phrase

NOT_DEALT, BACK = "", "XX"

NoticeKind = Literal["alert", "fault", "reminder"]


@dataclass(frozen=True)
class HandView:
    """One hand, as a screen draws it. Each card is NOT_DEALT, BACK, `??` for unread, or its face."""

    cards: list[str]
    next_card: int | None


@dataclass(frozen=True)
class SpotView:
    chip: bool
    wagered: bool
    sensor: Literal["working", "keyed", "lost", "out_of_service"]


@dataclass(frozen=True)
class SeatView:
    seat: int
    hand: HandView | None
    spots: dict[WagerName, SpotView]
    choice: Choice | None
    street: Street | None
    provisional: bool
    multiples: tuple[int, ...]
    stakes: Stakes
    player: tuple[int, ...]
    remarks: list[str]
    remark_codes: list[str]
    fault: str | None
    result: SeatResult | None
    award: AwardName | None
    award_amount: int | None
    paid_before: int | None
    signatures: int
    has_a_large_win: bool
    large_wins: dict[WagerName, int]
    dropped_stakes: Stakes = NO_STAKES


@dataclass(frozen=True)
class ChangeLine:
    """One wager of a correction.

    `direction` is 1 where money goes to the player, -1 where it comes back, and 0 where that is not known.
    """

    name: str
    was: str
    now: str
    move: str
    direction: int


@dataclass(frozen=True)
class SeatCorrection:
    seat: int
    lines: list[ChangeLine]
    total: ChangeLine | None


@dataclass(frozen=True)
class CardCorrection:
    place: str
    was: str
    now: str


@dataclass(frozen=True)
class CorrectionView:
    """What a correction changes.

    `caution` says what the figures take for granted, and `total` adds up several seats.
    """

    cards: list[CardCorrection]
    seats: list[SeatCorrection]
    caution: str
    total: str = ""


@dataclass(frozen=True)
class Felt:
    number: int
    version: int
    seats: list[SeatView]
    board: HandView
    dealer: HandView
    dealer_result: DealerResult | None
    void: str | None
    correction: CorrectionView | None = None
    extra: HandView | None = None
    """The extra cards, in a round that has any."""

    @property
    def hands(self) -> dict[Owner, HandView]:
        given: list[tuple[Owner, HandView | None]] = [
            ("board", self.board),
            ("dealer", self.dealer),
            ("extra", self.extra),
        ]
        return {owner: hand for owner, hand in [*given, *((each.seat, each.hand) for each in self.seats)] if hand}


@dataclass(frozen=True)
class Action:
    type: str
    label: str
    menu: Menu | None
    needs_supervisor: bool


@dataclass(frozen=True)
class Prompt:
    """The one next thing to do. `next` is what NEXT would do, or None while it would be refused."""

    text: str
    detail: str = ""
    next: str | None = None
    hold: str | None = None
    ways_out: tuple[Action, ...] = ()


@dataclass(frozen=True)
class Notice:
    """A line beside the prompt. An alert chimes and stays until cleared. A fault or a reminder goes with its cause."""

    kind: NoticeKind
    text: str
    phrase: Phrase
    action: Action | None = None


@dataclass(frozen=True)
class Lamps:
    jackpot: list[int]
    alert: bool


@dataclass(frozen=True)
class NewRules:
    """The server's newer rules, while the dealer may confirm them."""

    name: str
    approved_by: Person
    approved_at: datetime
    changes: list[RuleChange]


@dataclass(frozen=True)
class View:
    table: str
    simulated: bool
    rules: str
    limits: Limits
    has_jackpot: bool
    boxes_per_player: int
    phase: Phase
    step: int
    last_closed: int
    dealer: Person | None
    felt: Felt
    is_by_eye: bool
    has_cards_to_confirm: bool
    cards_out: int
    cards_owed: int
    closed_streets: list[Street]
    prompt: Prompt
    notices: list[Notice]
    actions: list[Action]
    meters: dict[AwardName, int]
    lamps: Lamps
    service_cards: list[str]
    may_fold: bool = True
    fold_streets: tuple[Street, ...] = ()
    new_rules: NewRules | None = None
