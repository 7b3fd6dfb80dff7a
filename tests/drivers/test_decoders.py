"""Every decoder takes bytes split anywhere, recovers after rubbish and has a bounded buffer."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from controller.game.cards import DECK
from drivers.beetek import BeeTekDecoder
from drivers.code_reader import CodeDecoder
from drivers.reports import CardSeen, Garbled
from drivers.shuffler_frames import Frame, FrameDecoder
from drivers.sim.readers import barcode, beetek_record
from tests.support import ROOT


def packet(card):
    return Frame("0A1B2C3D", 7, "CARDS", card)


CODECS = {
    "beetek": (BeeTekDecoder, beetek_record, CardSeen),
    "codes": (lambda: CodeDecoder(-1), lambda card: f"{barcode(card)}\r\n".encode(), barcode),
    "shuffler": (FrameDecoder, lambda card: packet(card).encode(), packet),
}
each_codec = pytest.mark.parametrize(("decoder", "encode", "meaning"), CODECS.values(), ids=CODECS)
cards = st.sampled_from(DECK)
fragments = st.sampled_from(
    [encode("Th")[cut:] for _, encode, _ in CODECS.values() for cut in (0, 3, 9)] + [b"x" * 300]
)
rubbish = st.lists(st.binary(max_size=40) | fragments | fragments.map(lambda each: each[:-4]), max_size=8).map(b"".join)


@pytest.mark.slow
@each_codec
@settings(max_examples=300)
@given(wire=rubbish, cuts=st.lists(st.integers(0, 400)))
def test_any_bytes_split_anywhere_read_the_same(decoder, encode, meaning, wire, cuts):
    split, reports = decoder(), []
    for start, end in pairwise([0, *sorted(cuts), None]):
        reports += split.feed(wire[start:end])
        assert len(split.buffer) < 200
    assert reports == list(decoder().feed(wire))


@each_codec
@given(noise=rubbish, dealt=st.lists(cards, min_size=1, max_size=5))
def test_cards_read_true_from_the_line_after_any_rubbish(decoder, encode, meaning, noise, dealt):
    reports = list(decoder().feed(noise + b"\n" + b"".join(map(encode, dealt))))
    assert reports[-len(dealt) :] == [meaning(card) for card in dealt]


def test_no_flipped_bit_gets_past_a_shufflers_crc():
    wire = packet("As Kd").encode()
    for bit in range(8 * len(wire)):
        damaged = (int.from_bytes(wire) ^ 1 << bit).to_bytes(len(wire))
        assert set(FrameDecoder().feed(damaged + b"\n")) <= {None, packet("As Kd")}


def test_the_frames_in_the_protocols_page_are_sound():
    examples = [
        line.split("$", 1)[1] for line in (ROOT / "docs/shuffler-protocol.md").read_text().splitlines() if "$5F" in line
    ]
    assert len(examples) >= 5
    assert all(FrameDecoder().feed("".join(f"${line}\n" for line in examples).encode()))


@pytest.mark.parametrize("ending", [b"\r", b"\n", b"\r\n"])
def test_a_code_reader_drops_only_an_immediate_repeat(ending):
    decoder = CodeDecoder(repeat_seconds=1.5, no_read="NoRead")
    passing = [(b"ab1", 0), (b"\x02AB1\x03", 1), (b"2100", 2), (b"AB1", 2.1), (b"2100", 2.2)]
    later = [(b"AB1", 60), (b"NOREAD", 61), (b"NOREAD", 61.5), (b"A\xffB", 62)]
    seen = [report for code, at in passing + later for report in decoder.feed(code + ending, at)]
    assert seen == ["AB1", "2100", "AB1", "NOREAD", "NOREAD", Garbled()]
