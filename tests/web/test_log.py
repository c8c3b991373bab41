import csv
import io

import pytest
from markdown_it import MarkdownIt
from markupsafe import escape

from web.rolls import charts

NAMES = ["=SUM(A1:A9)", "<b>Bo</b> & *Al*", "[a](b) `c` #1", '-2, "Doña"', "1. First", "@home"]


@pytest.fixture
def played(dashboard, toy_game):
    def play(name, *faces):
        table = dashboard(toy_game, [{"do": "save_character", "sheet": {"name": name}}])
        for face in faces:
            table.answer(dice=[face])
        return table

    return play


@pytest.mark.parametrize("name", NAMES)
def test_a_name_stays_text_in_markdown_csv_and_pages(played, name):
    client = played(name, 6).client()

    tokens = MarkdownIt().parse(client.get("/api/log.md").text)
    inline = [child for token in tokens for child in token.children or ()]
    assert f"{name} joins." in [child.content for child in inline]
    assert {child.type for child in inline} == {"text", "strong_open", "strong_close"}

    rows = csv.DictReader(io.StringIO(client.get("/api/log.csv").data.decode("utf-8-sig")))
    texts = [row["text"] for row in rows]
    assert texts[0].removeprefix("'") == f"{name} joins."
    assert not any(text.startswith(tuple("=+-@")) for text in texts)

    for path in ("/", "/gm", "/gm/party", "/gm/log", "/gm/log/rolls"):
        page = client.get(path).text
        assert escape(name) in page
        assert "<b>Bo" not in page


def test_the_chart_counts_each_face_and_forgets_what_was_undone(played):
    table = played("Hare", 6, 6, 3, 1)
    table.campaign.undo()
    [chart] = charts(table.campaign.entries())
    assert chart.counts == {"1": 0, "2": 0, "3": 1, "4": 0, "5": 0, "6": 2}
    assert (chart.owner, chart.mean, chart.fair_mean) == ("hare", 5, 3.5)


def test_the_log_pages_back_to_its_first_entry(played):
    client = played("Hare", *[1] * 70).client()
    newest = client.get("/gm/log").text
    assert "/gm/log?before=12" in newest
    assert "Hare joins" not in newest
    assert "Hare joins" in client.get("/gm/log?before=12").text
