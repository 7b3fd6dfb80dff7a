"""What goes on a round's record, and what the display tells of. None of it names a face-down card."""

from enum import unique

from controller.game.wording.phrase import Wording
from controller.language import N_


@unique
class Noted(Wording):
    MOVE = N_("{label}")
    RELIEVED = N_("{person} was relieved during the round")
    SIGNED_OUT = N_("{person} may no longer deal, and was signed out")
    CALLED = N_("A supervisor was called")
    ALERT_CLEARED = N_("Cleared at the table: {sentences}")
    LIMITS_CHANGED = N_("Limits changed")
    FELT_CONFIRMED = N_("The felt was confirmed for the {name} rules that {person} approved")
    SLIP_PRINTED = N_("The slip of round {round}, {seats}, was printed at the table")
    ALERTS_CLEARED = N_("Alert acknowledged")
    ALERT_ANSWERED = N_("Alert acknowledged: {alert}")
    SERVICE_MODE = N_("Service mode")

    BETTING_REOPENED = N_("Betting reopened")
    CHIP_ADDED = N_("Seat {seat}: {wager} chip added after its lock")
    CHIP_LIFTED = N_("Seat {seat}: {wager} chip lifted after its lock")
    CHIP_CAME_OFF = N_("Seat {seat}: the late {wager} chip came off")
    CHIP_STAYED = N_("Seat {seat}: the late {wager} chip was left on")
    CHIP_OFF_AT_SHOWDOWN = N_("Seat {seat}: the late {wager} chip came off at the showdown")
    CHIP_UNSEEN = N_("Seat {seat}: the table could not see what became of the {wager} chip")
    CHIP_PUT_BACK = N_("Seat {seat}: the lifted {wager} chip was put back")
    CHIP_STAYED_OFF = N_("Seat {seat}: the lifted {wager} chip was not put back")
    BET_MENDED = N_("{Seats}: the bet was put right after the first card")
    PLAY_UNSEEN = N_("Seat {seat} played {streets}: the table could not see which")
    STREET = N_("{street}")
    SPOT_SET_ON = N_("Seat {seat} {wager} set to a chip")
    SPOT_SET_OFF = N_("Seat {seat} {wager} set to empty")
    SPOT_HANDED_BACK = N_("Seat {seat} {wager} handed back to its sensor")
    SPOT_IN_SERVICE = N_("Seat {seat} {wager} put back in service")
    SPOT_OUT_OF_SERVICE = N_("Seat {seat} {wager} put out of service")
    SEAT_IN_SERVICE = N_("Seat {seat} put back in service")
    SEAT_OUT_OF_SERVICE = N_("Seat {seat} put out of service")
    STAKES = N_("Seat {seat}: {clauses}")
    OUTSIDE_LIMITS = N_("{wager} is outside the limits")
    REKEYED = N_("{wager} rekeyed, from {amount}")

    CHOICE_KEYED = N_("Seat {seat} set to {choice} by key {street}")
    CHOICE_CORRECTED = N_("Seat {seat} corrected to {choice} {street}")
    CHOICE_UNDONE = N_("Seat {seat} corrected to undecided")
    FOLDED_BY_KEY = N_("Folded by key at the river: {seats}")
    STREET_REOPENED = N_("Decisions {street} reopened. They stood: {items}")
    SEATS_CHOICE = N_("seat {seat} {choice}")
    NONE = N_("none")

    LOCKED_AT_FIRST_CARD = N_("A card came before NEXT: bets locked as they stood at that card")
    CARDS_DROPPED = N_("Cards drawn during betting were dropped, and the deck reshuffled")
    COUNT_CONFIRMED = N_("{count} cards confirmed out after a break in reading; {missed} missed")
    COUNT_UNDONE = N_("The count of cards was taken back")
    READER_SHORT = N_("The felt was fully dealt but the reader was short: every card is unread")
    DOUBLE_READ = N_("A duplicate card was ruled a double read")
    EXTRA_DISCARDED = N_("A card drawn when none was owed was discarded")
    BY_EYE = N_("Settled by eye")
    READER_RETIRED = N_("The reader was put out of service")
    READER_RESTORED = N_("The reader was put back in service")
    CARDS_KEYED = N_("Cards keyed: {clauses}")
    CARD_CHANGED = N_("{place}, from {was} to {card}")
    CARDS_CONFIRMED = N_("{count} cards were checked against the felt, after a fault in reading")
    SEAT = N_("seat {seat}")
    DEALER = N_("dealer")
    BURN = N_("burn")
    FLOP_LEFT = N_("flop, left")
    FLOP_MIDDLE = N_("flop, middle")
    FLOP_RIGHT = N_("flop, right")
    TURN = N_("turn")
    RIVER = N_("river")
    EXTRA_CARD = N_("extra card {number}")

    EXPOSED = N_("A card was exposed by {person}")
    WRONG_HAND = N_("A hand has the wrong number of cards")
    JAM = N_("The cards jammed during the deal")
    WRONG_DECK = N_("The deck is not of 52 cards")
    STUB_HAS_A_DEALT_CARD = N_("The stub holds a card that was also dealt")
    CARDS_MISSING = N_("Missing from the deck: {cards}")
    DECK_SHORT = N_("The deck is {count} short")
    SHUFFLER_COUNT = N_("The shuffler counted {count} cards")
    SHUFFLER_DOOR = N_("The shuffler's door was opened during round {round}")
    PLAYED_ON = N_("Play goes on after: {incident}")
    NEW_DECK = N_("New deck")

    AWARDS_CHECKED = N_("Cards checked for {items}")
    SEATS_AWARD = N_("seat {seat}: {award}")
    VOID = N_("Void: {reason}")
    AMENDED = N_("Amended: {reason}")
    AMENDMENT_CANCELLED = N_("An amendment of round {round} was opened, and cancelled")
    AMENDMENT_GIVEN_UP = N_("{note}. {person} had opened it")
    OPEN_IN_A_BACKUP = N_("Open when the backup was made. How it ended is not on this record")
    RECONCILED = N_("The meters were reconciled after a restore")


@unique
class Alerted(Wording):
    CALL = N_("A supervisor has been called.")
    LATE_CHIP = N_("{note}. The wager stands as locked.")
    SHUFFLER = N_("{note}.")
    FACTORY_ORDER = N_("Round {round} came out in factory order. Tell the pit.")
    REPEATED_DECK = N_("Round {round} repeated the cards of round {first}. Tell the pit.")
    STARTED = N_("The table was started.")
    DOOR_OPENED = N_("The cabinet was opened.")
    SOFTWARE_CHANGED = N_("The software changed, to {fingerprint}.")
    RULES_CHANGED = N_("The rules changed, to {fingerprint}.")
    TAKEN_UP = N_("Round {round} was open when the software changed. Check it against the felt.")
    SLIP_PRINTED = N_("{note}. Pay one slip only.")
    AWARD_ROSE = N_("The award at seat {seat} has gone up. Pay the new amount.")
    SIGNED_AWARD_ROSE = N_("The award at seat {seat} has gone up. Pay it as it was signed. The pit pays the rest.")
    PAID_BEFORE = N_("Seat {seat} has been paid more than this table knew. Pay only what is left.")
    LEDGER_REMARK = N_("Round {round}: {remark} Tell the pit.")
    AMENDMENT_DROPPED = N_("An amendment of round {round} was open in this copy, and was dropped. Check how it ended.")


@unique
class Faulted(Wording):
    CONNECTING = N_("Connecting.")
    DAMAGE = N_("Call a technician. {cause}")
    SUSPENDED = N_("The ledger was restored, and its pools are suspended. Tell the pit.")
    UNRECONCILED = N_("This table was restored or copied. A supervisor must reconcile the meters.")
    REPLACED = N_("Another machine has taken this table's place. If that is gone, a supervisor reconciles here.")
    OTHER_ROWS = N_("The link's jackpot has another stake or other awards than this table's rules.")
    NOISE = N_("It sends noise, and is ignored. Check its cable and baud rate.")
    ENDLESS_CARDS = N_("It sends cards without end, and is ignored. Clear it, or switch it off and on.")
    KEEPS_DROPPING = N_("It keeps dropping out, and is ignored. Check its cable and power.")
    SPOT_CHATTERS = N_("Seat {seat} {wager}: the sensor keeps changing, and is ignored. Set the spot by key.")
    NEXT_CHATTERS = N_("The NEXT button keeps changing, and is ignored. Use NEXT on the screen.")
    CLOCK_BEHIND = N_("It is behind {time} UTC, so records are misdated. Call a technician.")

    CARD_IN_AN_AMENDMENT = N_("A card came during the amendment. Draw no more: the table asks about it next.")
    OF_A_DEVICE = N_("{device}: {cause}")
    OF_SENSORS = N_("Set spots marked ? by key. {device}: {cause}")
    OF_THE_JACKPOT = N_("No new jackpot wagers. {cause}")


@unique
class Remarked(Wording):
    """A reminder, or a line at one seat. It goes with its cause."""

    VOID = N_("Round {round} is void. Return every wager.")
    VOID_WITH_JACKPOT = N_("Round {round} is void. Return every wager, and the jackpot stake of {seats}.")
    VOID_AFTER_SIGNING = N_(
        "{void} Take back any chips paid for the win at {seats}. The pit recovers what is on a slip."
    )
    AMENDED = N_("Round {round} was amended. {sentences}")
    VOID_AFTER_PAYING = N_("Round {round} is void, and had been settled. {sentences}")
    HAND_BACK = N_("Hand back the jackpot chip at {seats}.")
    WITHOUT_READER = N_("Dealing without the reader.")
    STUB_READ = N_("Stub: {count} of {size} read. A new deal? Close this round first.")
    STUB_DUE = N_("Count the stub before you gather the cards: it should hold {size}.")
    NEW_RULES = N_("New rules have been approved. Check the felt.")
    SLIP_DUE = N_("The link is down, so print the slip here.")
    DECK_DUE = N_("The deck is due for a change.")

    TUCK = N_("Tuck the cards")
    UNSEEN = N_("Unseen")
    OUTSIDE_LIMITS = N_("Outside the limits")
    PAID_ON = N_("{wager}: {hand}")
    CAPPED = N_("Capped")
    KEY_AMOUNTS = N_("Key the amounts")
    AMOUNTS_DROPPED = N_("A chip moved: key the amounts again")
    PLAY_OR_FOLD = N_("Play or fold?")
    NO_FOLD_YET = N_("No fold before the river")
    KEYED_CARD = N_("Award rests on a keyed card")
    AT_LEAST = N_("At least: the link is down")


@unique
class Moved(Wording):
    """The money that a correction moves."""

    PAY = N_("pay {amount}")
    TAKE = N_("take {amount}")
    PAY_TIMES = N_("pay {times}× the wager")
    TAKE_TIMES = N_("take {times}× the wager")
    MORE = N_("{amount} more")
    LESS = N_("{amount} less")
    MORE_TIMES = N_("{times}× the wager more")
    LESS_TIMES = N_("{times}× the wager less")
    NOTHING = N_("nothing to move")
    UNKNOWN = N_("not known yet")
    AT_SEAT = N_("Seat {seat}: {clauses}.")
    ON_WAGER = N_("{wager}, {move}")
    BY_THE_PIT = N_("Move no money: the pit settles this round.")
    NO_MONEY = N_("No money moves.")
