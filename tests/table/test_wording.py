"""No logic reads English."""

import re
from gettext import NullTranslations
from string import Formatter

import pytest

from controller.game.wording import Alerted, Noted, Phrase, Refusal, verbatim
from controller.game.wording.phrase import Wording
from controller.language import LANGUAGE, Language
from hil.soak.session import soak
from tests.pit.support import Console
from tests.support import ROOT


class Backwards(NullTranslations):
    def gettext(self, english):
        return "".join(text[::-1] + (f"{{{name}}}" if name else "") for text, name, *_ in Formatter().parse(english))


@pytest.fixture
def backwards():
    token = LANGUAGE.set(Language("de_DE", Backwards()))
    yield
    LANGUAGE.reset(token)


def test_a_sentence_is_made_in_the_language_of_the_moment(backwards):
    rekeyed = Noted.REKEYED(wager="ante", amount=123_450, currency="EUR")
    assert str(Phrase.model_validate_json(rekeyed.model_dump_json())) == "etnA morf ,deyeker 1.234,50\xa0€"


@pytest.mark.slow
def test_the_soak_goes_the_same_way_in_another_language(request):
    in_english = soak(3, 40)
    request.getfixturevalue("backwards")
    assert (soak(3, 40), in_english.failure) == (in_english, None)


def test_the_pit_clears_an_alert_that_the_table_now_words_differently(table, request):
    table.start(1)
    table.place(1, "trips")
    (item,) = (console := Console(table)).now().items
    request.getfixturevalue("backwards")
    console.actions().acknowledge(item, "Seen")
    assert table.view.notices[0].phrase.says(Alerted.LATE_CHIP)
    console.hear()
    assert table.view.notices == []


def test_a_stored_sentence_shows_as_it_is():
    assert str(verbatim("Odd {words}.")) == "Odd {words}."


def test_seats_and_sizes_are_spoken():
    assert str(Refusal.UNCLEAR_CHIPS(seats=[4, 1, 3])).startswith("Seats 1, 3 and 4: a Play chip")
    wrong = Refusal.WRONG_PLAY(streets=[Noted.STREET(street="preflop")], multiples=(3, 4))
    assert str(wrong) == "Play pre-flop must be 3x or 4x the Ante."


def test_every_code_is_used():
    source = "".join(path.read_text() for path in (ROOT / "controller").rglob("*.py"))
    names = [f"{family.__name__}.{each.name}" for family in Wording.__subclasses__() for each in family]
    assert [name for name in names if not re.search(rf"{name}\b", source)] == []
