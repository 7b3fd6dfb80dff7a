"""Why the table says no."""

from enum import unique

from controller.game.wording.phrase import Wording
from controller.language import N_


@unique
class Refusal(Wording):
    NOT_NOW = N_("“{label}” is not possible now.")
    ON_HOLD = N_("The round is on hold ({hold}). Choose one of the ways out.")
    STALE = N_("The table has moved on. Look again.")
    PRESSED_TWICE = N_("NEXT was pressed twice.")
    CANNOT_STORE = N_("The table cannot store anything. Call a technician.")
    NOT_IN_SERVICE_MODE = N_("The counters are shown in service mode only.")
    SAME_LIMITS = N_("Those are the limits already.")
    ALERT_GONE = N_("That alert has been cleared.")

    WRONG_PIN = N_("Wrong id or PIN.")
    LOCKED_OUT = N_("Too many wrong PINs: this id is locked for {minutes} minutes.")
    SIGN_IN = N_("Sign in first.")
    NO_DEALER = N_("Nobody is dealing. Sign in first.")
    NOT_THE_DEALER = N_("{person} is not this table's dealer. Sign in to take the table.")
    CHOOSE_A_PIN = N_("That PIN works only once. Choose your own.")
    SAME_PIN = N_("That is the PIN that you have. Choose another.")
    NOT_A_PIN = N_("A PIN is 4 to 64 digits. One that a badge types may have letters too.")
    PIN_NEEDS_THE_LINK = N_("A PIN can be changed here only while the server answers. Try later, or at the console.")
    PRESSED_BY_ANOTHER = N_("Another dealer pressed that, so it was not done. Look at the table, and key it yourself.")
    FOR_A_TECHNICIAN = N_("That is for a technician or a supervisor.")
    NOT_FOR_A_TECHNICIAN = N_("A technician cannot run the game.")
    NOT_FOR_AN_AUDITOR = N_("An auditor may read the pit console, and change nothing.")
    NEEDS_APPROVAL = N_("A supervisor must approve this.")
    NOT_A_SUPERVISOR = N_("{person} is not a supervisor.")
    OWN_ROUND = N_("Nobody approves their own action or their own round. Ask another supervisor.")
    NEEDS_A_SECOND = N_("This award needs a second supervisor.")
    TWO_TO_REVERSE = N_("Two supervisors signed for that win, so two must take it back. Ask another supervisor.")

    DECK_CONDEMNED = N_("Take this deck out, then record the new one.")
    NO_READER = N_("Reconnect the reader, or a supervisor lets the table deal on without it.")
    NO_BETS = N_("No seat has an Ante and Blind.")
    BAD_BETS = N_("{sentences}")
    BAD_BET = N_("{Seats}: {fault}.")
    BAD_BETS_AT_FIRST_CARD = N_("{why} Put it right, or a supervisor sets the spots.")
    TOO_MANY_BOXES = N_("One player may have {most} boxes at most.")
    NO_SUCH_SEAT = N_("This table has no seat {seat}.")
    NOT_ON_THIS_FELT = N_("These rules have no {wager} wager.")
    NO_HAND = N_("Seat {seat} has no hand in this round.")
    NO_JACKPOT_NOW = N_("No jackpot wager can be taken now.")
    SPOT_MATCHES = N_("That spot matches its wager.")
    NEEDS_ANTE_AND_BLIND = N_("A hand in play has an Ante and a Blind. Fold the box, or a supervisor voids the round.")
    NO_SUCH_WAGER = N_("Seat {seat} has no {wager} wager.")
    NO_AMOUNT_TO_KEY = N_("{wager} has no amount of its own to key.")
    KEY_THE_ANTE = N_("Key the Ante too: Play is a multiple of it.")
    WRONG_PLAY = N_("Play {streets} must be {multiples} the Ante.")

    CARDS_OWED = N_("{count} more to deal first. The next card goes to: {place}.")
    UNCLEAR_CHIPS = N_("{Seats}: a Play chip, but no Ante or Blind. Set play or fold by key.")
    ALREADY_DECIDED = N_("Seat {seat} has already decided. A supervisor can correct its decision.")
    FOLD_ON_THE_RIVER = N_("These rules allow a fold on the river only.")
    NO_FOLD = N_("These rules allow no fold {street}.")
    UNDECIDED_AT_SHOWDOWN = N_("At showdown a box has either played or folded.")
    STREET_NOT_CLOSED = N_("Name a street that has closed.")

    COUNT_TOO_LOW = N_("The reader saw {count} cards. Count again, or a supervisor voids.")
    COUNT_TOO_HIGH = N_("This deal has only {count} cards. Count again, or a supervisor voids.")
    STILL_OFFLINE = N_("The reader is still offline. Wait for it, or a supervisor lets the table deal on without it.")
    CARD_ON_HOLD = N_("First decide about the card that is on hold.")
    STUB_UNFINISHED = N_("{count} cards have not been through the reader. Run the rest of the stub.")
    NO_CARD_CHANGED = N_("No card was changed.")
    CARD_TWICE = N_("{card} would be on the table twice. Check each card against the felt.")
    NOT_SO_MANY_EXTRA = N_("This round has {count} extra cards.")
    NOT_PRICED = N_("The amount is on its way from the jackpot controller.")

    NOT_CLOSED = N_("Round {round} has not been closed at this table.")
    NONE_CLOSED = N_("No round has closed yet.")
    UNREADABLE_ROUND = N_("Round {round} cannot be read from the journal. Run `uth verify`.")
    VOID_ROUND = N_("Round {round} is void, and its wagers were returned.")
    REKEY_THE_PLAY = N_("Seat {seat}: the Play must now be {multiples} the Ante. Key its amount again.")
    CHANGES_NOTHING = N_("It changes nothing.")
    OTHER_VERSION = N_("The table holds another version of that round. Look at it again.")
    AFTER_A_VOID = N_("A void takes no other correction.")
    LEAVES_AN_AWARD = N_("It leaves an award or a large win whose cards must be checked. Amend it at the table.")
    LEAVES_AN_UNREAD_CARD = N_("It turns over a card that was never read. Key that card too.")
    MAY_REACH_THE_CAP = N_("The win might be large, or reach the cap. Key that box's amounts too.")
    LEAVES_A_HOLD = N_("It puts the round on hold ({hold}).")

    FOR_A_SUPERVISOR = N_("That is for a supervisor.")
    NOT_FOR_A_DEALER = N_("The console is for supervisors and technicians.")
    NOT_PRIVATE = N_("This address serves the pit console to its own machine only. Set up [pit.web].")


@unique
class SeatFault(Wording):
    """Why one seat's chips cannot be locked as they lie."""

    SENSOR_OFFLINE = N_("sensor offline, so set its spots")
    NO_BLIND = N_("Ante without a Blind")
    NO_ANTE = N_("{wager} without an Ante")
    EARLY_PLAY = N_("Play chip before the deal")
    TOO_MANY_BOXES = N_("over {most} boxes for one player")
    SECOND_SEEN_BOX = N_("an extra box needs a Play chip")
    NO_SEEN_BOX = N_("one box must have no Play chip")
