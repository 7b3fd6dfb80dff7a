"""What a Bee-Tek shoe sends."""


def beetek_record(card: str | None) -> bytes:
    """For a card drawn in the free-dealing mode, or a misread (None)."""
    if card is None:
        return b" [Game]<Game> \r\n [GameAlarm]<Alarm:E3 Card Not Read> \r\n"
    return f" [Manual Burn Cards]<Card:{card.upper()}> \r\n".encode()
