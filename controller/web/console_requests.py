"""What the pit console's routes are sent."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field, StrictBool, StringConstraints

from controller.game.money import MAX_AWARD, Stake
from controller.game.rules import Limits
from controller.game.terms import Seat, WagerName
from controller.pit.house_rules import RulesDraft
from controller.pit.pools import PoolOrder
from controller.pit.reports.sheet import SheetName
from controller.protocol.jackpot import Count
from controller.protocol.pit import Amendment, Verification
from controller.staff.orders import Change
from controller.validation import PRINTABLE, Label, Model, Remark


class Acknowledging(Model):
    subject: Annotated[str, Field(max_length=200)]
    remark: Annotated[str, StringConstraints(strip_whitespace=True, max_length=200, pattern=PRINTABLE)] = ""


class Signed(Model):
    """A request that has the PIN again, as whatever can move money must."""

    pin: Annotated[str, Field(max_length=64, repr=False)]


class Entering(Signed):
    """An entry in a box's account. The sender names it in `entry`, so that sending it again is harmless."""

    reason: Remark
    entry: Label | None = None


class Verifying(Signed):
    table: Label
    verification: Verification


class Amending(Signed):
    id: Count
    amendment: Amendment


class Paying(Entering):
    """A payment of what a hit is owed. `amount` is what the supervisor was shown as owed."""

    id: Count
    amount: Count | None = None


class Confirming(Entering):
    id: Count
    paid: Count


class WritingOff(Signed):
    table: Label
    reason: Remark


class Numbered(Model):
    id: Count


class OrderId(Model):
    id: Label


class Period(Model):
    day: date
    shift: Label | None = None
    until: date | None = None
    sheet: SheetName | None = None
    decimal: Literal["point", "comma"] = "point"


class Previewing(Model):
    id: Count
    amendment: Amendment


class Countersigning(Signed):
    id: Label


class Moving(Entering):
    """Money that moved at a box. `id` is the round's. `amount` went to the player, or came back if it is negative."""

    id: Count
    seat: Seat
    version: Count
    amount: Annotated[int, Field(strict=True, ge=-MAX_AWARD, le=MAX_AWARD)]
    is_all: StrictBool = False


class KeyingStakes(Entering):
    id: Count
    seat: Seat
    version: Count
    stakes: Annotated[dict[WagerName, Stake], Field(max_length=20)]


class Reversing(Signed):
    """The reversal of a box's entry. `id` is the round's, and `number` the entry's."""

    id: Count
    seat: Seat
    number: Count
    reason: Remark


class Recovering(Entering):
    id: Count
    amount: Count
    is_all: StrictBool = False


class Printing(Model):
    """A slip to print. `id` is a hit's, or with a `seat` a round's."""

    id: Count
    seat: Seat | None = None


class Counting(Signed):
    day: date
    chips: Annotated[dict[Label, Annotated[int, Field(strict=True, ge=0, le=10**7)]], Field(min_length=1)]
    reason: Remark


class SigningOff(Signed):
    day: date
    fingerprint: Label
    reason: Remark


class Ordering(Signed):
    reason: Remark


class ChangingStaff(Ordering):
    change: Change


class Answering(Ordering):
    """A second supervisor's answer. `proposal` names what waits for a second signature."""

    proposal: Annotated[str, Field(max_length=60)]


class ChangingAPool(Ordering):
    change: PoolOrder


class ApprovingRules(Ordering):
    rules: RulesDraft
    despite_warnings: StrictBool = False
    change_jackpot: StrictBool = False


class WithdrawingRules(Ordering):
    name: Label


class PostingLimits(Ordering):
    """New limits for one `table`, or with none for all."""

    table: Label | None = None
    limits: Limits


class Days(Model):
    day: date
    until: date | None = None
