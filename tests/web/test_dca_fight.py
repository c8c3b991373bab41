"""DCA in a browser, counting every tap."""

from contextlib import contextmanager

from playwright.sync_api import expect


def adding(*templates):
    return [{"do": "add", "template": template} for template in templates]


def play(table, *cards):
    """What the camera reads, or a seat's button says. Neither is a tap."""
    for card in cards:
        table.answer(**({"choice": card} if card == "pass" else {"cards": [card]}))


@contextmanager
def taps(screen, count):
    before = screen.taps
    yield
    assert screen.taps - before == count


def shows(screen, text):
    expect(screen.page.locator(".result")).to_contain_text(text, timeout=20_000)


def test_three_against_four(dashboard):
    foes = {"do": "build", "danger": "hard", "troops": ["native-warrior", "native-archer"]}
    table = dashboard("dca", [*adding("ines", "citlali", "yaotl"), foes])
    gm, tv = table.gm(), table.scoreboard("tv")

    with taps(gm, 1):
        gm.tap("Attack Native Warrior 1")
        play(table, "4S")
        expect(tv.page.get_by_role("img", name="a card, face down")).to_be_visible()
        gm.audit()
        play(table, "2H", "5D")
        shows(tv, "Citlali beats Native Warrior 1, 16 to 9: critical success.")
    gm.shot("dca-result")
    gm.audit()
    tv.audit()
    with taps(gm, 1):
        gm.tap("Double the damage")
        shows(tv, "Native Warrior 1 falls.")

    gm.tap("Attack Inés")
    play(table, "6S", "2S", "AH")
    shows(gm, "Native Warrior 2 beats Inés, 13 to 13")
    with taps(gm, 2):
        gm.tap(gm.page.locator(".dca-lanes").get_by_role("button", name="A♥"), "3♥")
        shows(tv, "Inés beats Native Warrior 2, 15 to 13: regular success.")

    with taps(gm, 2):
        gm.tap("Attack Yaotl", "Advantage for Yaotl")
    play(table, "3C", "2H", "pass")
    shows(gm, "Native Archer 1 falls.")

    with taps(gm, 3):
        gm.tap("Knife", "Dodge", "Attack Citlali")
    play(table, "AH", "6D")
    shows(gm, "Citlali takes no damage")
    gm.tap("Next Round")

    gm.tap("Attack Native Warrior 2")
    play(table, "AS", "3S", "pass")
    shows(gm, "Native Warrior 2 falls.")
    with taps(gm, 1):
        gm.tap("Undo")
    assert table.position.state.characters["native-warrior-2"].is_standing
    play(table, "pass")
    shows(gm, "Native Warrior 2 falls.")

    with taps(gm, 1):
        gm.tap("Attack Citlali")
        shows(gm, "attacks with Knife")
    play(table, "6H", "2C")
    shows(gm, "Citlali beats Native Archer 2")

    gm.tap("Attack Native Archer 2")
    play(table, "AD", "pass")
    shows(gm, "Native Archer 2 falls.")
    gm.tap("End the fight")
    shows(tv, "The party has won.")
    gm.shot("dca-over")
    assert gm.taps == 16


def test_the_rest_of_the_rules_are_a_few_taps_away(dashboard):
    table = dashboard("dca", adding("ines", "mateo", "shadow-demon"))
    gm = table.gm()

    def mateo():
        return table.position.state.characters["mateo"]

    with taps(gm, 4):
        gm.tap("Secret check", "Inés", "Hard +6", "Perception")
        shows(gm, "Difficulty: Hard 6")
    with taps(gm, 3):
        gm.tap("Open Mateo", "Spirit", "Transcend")
        shows(gm, "In truth")
    gm.shot("dca-transcend")

    gm.tap("Open Mateo", "Wounds", "Left arm")
    gm.audit()
    gm.tap("Unpreventable", "Deal it")
    assert (mateo().body.damage, mateo().body.injuries) == (1, ["left_arm"])

    gm.tap("Open Mateo", "Treat", "Mateo")
    play(table, "6S", "3C")
    shows(gm, "Mateo beats The wound")

    gm.tap("Open Mateo", "Miracles")
    gm.shot("dca-miracles")
    gm.tap("Expel Demon", "Shadow demon", "Use it", "Odds and points")
    gm.shot("dca-odds")
    gm.audit()
    gm.tap("+1 point", "Close")
    shows(gm, "the GM overrules")
    gm.tap("Cancel")

    gm.tap("Open Inés", "Attack", "Mateo", "Shadow demon", "Point attack", "Attack")
    gm.tap("Counteractions", "Mateo", "To stop it for all", "Dodge")
    assert [side.stops for side in table.position.state.confrontation.counters] == [True, True]
    shows(gm, "dodges")
    gm.shot("dca-three")
    gm.tap("Cancel")

    gm.tap("Open Inés", "Use a Skill", "Against an event", "Riding")
    shows(gm, "Inés uses Riding")
    gm.tap("Cancel", "Hazard", "Mateo", "Damage by the margin", "Athletic")
    play(table, "AS", "5S", "AC")
    shows(gm, "The event beats Mateo")

    gm.tap("Open Mateo", "Gear and hand", "Leather shield", "Wear Sword", "Close")
    assert (mateo().shield.value, mateo().deterioration) == (2, {"Sword": 1})

    table.apply(*[{"do": "cancel"}] * len(table.position.state.agenda))
    gm.tap("Scene", "Rest")
    shows(gm, "Mateo recovers 1 damage")
    gm.tap("Encounters", "Spanish Gunner", "Easy", "Inés Rushes", "4♣")
    shows(gm, "Initiative 2 + 4 = 6")


def test_twenty_combatants_fit(dashboard):
    party = adding("ines", "mateo", "citlali", "yaotl")
    foes = {"do": "add", "template": "spanish-conquistador", "count": 16}
    wounds = {"do": "afflict", "who": "ines", "poison": 2, "cursed": True}
    volley = {
        "do": "attack",
        "who": "citlali",
        "targets": [f"spanish-conquistador-{n}" for n in (1, 2, 3)],
    }
    tv = dashboard("dca", [*party, foes, wounds, {"do": "new_round"}, volley]).scoreboard()
    for size in ("tablet", "tv", "phone"):
        tv.resize(size)
        tv.shot(f"dca-crowd-{size}")
        tv.audit()
        assert size == "phone" or not tv.is_scrolled()
