import re
import shlex

import pytest

from controller.game.play.holds import Hold
from controller.game.results.record import Record
from controller.game.rules import JackpotRules, Rules
from controller.game.rules.progressive import Row
from controller.game.rules.side_wagers import SideWager
from controller.game.shapes import SeatResult
from controller.table.settings import TableFile
from controller.validation import Model
from tests.support import ROOT, uth

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text()


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_link_leads_somewhere(path):
    targets = re.findall(r"\]\(([^)#]+)", path.read_text())
    assert [target for target in targets if not (path.parent / target).exists()] == []


def test_the_dealers_guide_has_every_hold():
    assert re.findall(r"^\| (H\d+) ", page("dealer-guide.md"), re.MULTILINE) == list(Hold)


def test_every_key_of_the_table_file_is_explained():
    sections = {name: field.annotation for name, field in TableFile.model_fields.items()}
    models = {name: kind for name, kind in sections.items() if isinstance(kind, type) and issubclass(kind, Model)}
    keys = [f"`{name}.{key}`" for name, model in models.items() for key in model.model_fields]
    assert [key for key in keys if key not in page("configuration.md")] == []


@pytest.mark.parametrize(
    ("model", "name"),
    [
        *((model, "rules.md") for model in (Rules, JackpotRules, Row, SideWager)),
        *((model, "interfaces.md") for model in (Record, SeatResult)),
    ],
)
def test_every_published_key_is_explained(model, name):
    assert [key for key in model.model_fields if not re.search(rf"[`.]{key}[`.]", page(name))] == []


def test_the_examples_run():
    (dispute,) = re.findall(r"^uth (settle .*)$", PAGES[0].read_text(), re.MULTILINE)
    (line,) = re.findall(r'^\{"board".*$', page("interfaces.md"), re.MULTILINE)
    assert uth(*shlex.split(dispute), "--json").stdout == uth("settle", "--json", stdin=line).stdout != ""
