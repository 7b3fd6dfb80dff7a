"""Where the next batch of jackpot messages starts."""

from controller.journal.reader import JournalReader
from controller.protocol.jackpot import MOST_MESSAGES, Batch, LedgerHistory


class ResendCursor:
    """The entry after which the next batch starts.

    That is the last with a receipt, `through`, unless a ledger that has lost history needs earlier messages again.
    """

    def __init__(self) -> None:
        self._after: int | None = None
        self._stride = MOST_MESSAGES

    def start(self, through: int) -> int:
        return through if self._after is None else self._after

    def move_on(self, journal: JournalReader, batch: Batch, theirs: LedgerHistory, through: int) -> bool:
        """Moves on after a reply, and returns whether there is more to send at once.

        It steps back, twice as far each time, until the ledger can follow.
        """
        start = self.start(through)
        is_partial = not batch.history.is_complete
        if theirs.lacks_earlier:
            self._after = journal.message_before(start, self._stride)
            self._stride = 2 * self._stride
            return True
        self._stride = MOST_MESSAGES
        reached = max([start, *(message.id for message in batch.messages)])
        if theirs.is_suspended or reached < through:
            self._after = reached if theirs.is_suspended or is_partial else None
            return is_partial
        self._after = None
        return is_partial or start > through
