"""A game that brings no templates can still be played to the full."""

from jinja2 import ChoiceLoader, DictLoader
from playwright.sync_api import expect


def test_a_third_game_is_played_corrected_and_undone(dashboard, toy_game):
    table = dashboard(toy_game)
    gm, scoreboard = table.gm(), table.scoreboard()
    verdict = scoreboard.page.locator(".result .verdict")

    gm.tap("5")
    expect(verdict).to_have_text("Hare throws 5: 0")
    assert gm.taps == 1

    gm.tap(gm.page.locator(".result .piece"))
    gm.audit()
    gm.tap("6")
    expect(verdict).to_have_text("Hare throws 6: 1")
    assert gm.taps == 1 + 2

    gm.tap("Undo")
    expect(verdict).to_have_text("Hare throws 5: 0")
    gm.tap("Redo")
    expect(verdict).to_have_text("Hare throws 6: 1")
    assert gm.taps == 1 + 2 + 2
    for name, screen in {"toy-gm": gm, "toy-scoreboard": scoreboard}.items():
        screen.audit()
        screen.shot(name)


def test_a_page_that_cannot_be_drawn_still_offers_undo(dashboard, toy_game, caplog):
    table = dashboard(toy_game)
    table.app.testing = False
    slip = DictLoader({"games/sixes/stage.html": "{{ board.no_such_value }}"})
    table.app.jinja_loader = ChoiceLoader([slip, table.app.jinja_loader])
    page = table.client().get("/gm").text
    assert "This moment cannot be shown" in page
    assert 'data-post="/api/undo"' in page
    assert "no_such_value" in caplog.text
