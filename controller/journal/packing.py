"""How an entry's JSON lies in the file: as text in format 1, and from format 2 mostly deflated, to a third or less."""

import zlib

# Part of format 2. One changed byte would make every stored entry unreadable.
_DICTIONARY = (
    b'"no_pair":"ante_pushes","fold":"any_street","limits":{"ante_min":"straight_flush":"four_of_a_kind":"full_house"'
    b'{"origin":"","epoch":"","id":"follows":"change":{"kind":"wager","round":"seat":"amount":null,"remark":null}'
    b'"type":"key_stakes","type":"next"},"by":{"id":"","name":"","role":"dealer"},"meters":{"mega":"major":"minor":'
    b'"mark":["preflop","flop","river","dealing",null,{"event":{"type":"card_read","card":"'
    b'"mark":["showdown","play"],"trips"],"jackpot"],"blind"],"ante"]],"empty":[]},"stamp":{"at":"20'
    b'{"event":{"type":"sensed","covered":[],"empty":[[Z","tick":,"by":null,"approved_by":null,"meters":null,'
    b'"order":null},"mark":["betting",null,0,0,null]}'
)
_RAW = -13


def pack(text: str) -> bytes:
    packer = zlib.compressobj(wbits=_RAW, memLevel=4, zdict=_DICTIONARY)
    return packer.compress(text.encode()) + packer.flush()


def unpack(body: str | bytes) -> str:
    """Raises ValueError."""
    if isinstance(body, str):
        return body
    try:
        return zlib.decompressobj(_RAW, _DICTIONARY).decompress(body).decode()
    except (zlib.error, TypeError) as error:
        raise ValueError(error) from None
