"""The shipped weights on rendered tables, in fonts that training never saw."""

from collections import Counter

import cv2
import numpy as np
import pytest

from vision.errors import PictureError
from vision.reader import Reader
from vision.reading import CARDS
from vision.render.table import DIE_COLOURS, LaidCard, RenderedTable, ThrownDie


@pytest.fixture(scope="module")
def reader():
    return Reader()


@pytest.fixture(scope="module")
def table():
    return RenderedTable((960, 640))


@pytest.fixture
def read(reader, table):
    return lambda *pieces: reader.read(table.draw(pieces), 4, overhead=table.overhead)


def sure_cards(reading):
    return Counter(card.card for card in reading.cards if card.sure)


@pytest.mark.parametrize("card", CARDS)
def test_every_card_is_one_sure_piece(read, card):
    n = CARDS.index(card)
    reading = read(LaidCard(card, 120, 80, angle_deg=47 * n, deck=n % 5))
    assert [(seen.card, seen.sure) for seen in reading.cards] == [(card, True)]
    assert reading.cards[0].centre_xy == pytest.approx((480, 320), abs=20)
    assert not reading.dice


@pytest.mark.parametrize(("kind", "shape"), [("d6", "pips"), ("d6", "d6"), ("d10", "d10")])
def test_every_face_is_read(read, kind, shape):
    values = range(1, int(kind[1:]) + 1)
    dice = [
        ThrownDie(kind, n, 22 * n, 50 + n % 2 * 50, "white", 71 * n, shape=shape) for n in values
    ]
    assert [(d.kind, d.value, d.sure) for d in read(*dice).dice] == [
        (kind, n, True) for n in values
    ]


def test_colours_are_named(read):
    dice = [ThrownDie("d6", 5, 25 + 26 * n, 80, colour) for n, colour in enumerate(DIE_COLOURS)]
    assert [die.colour for die in read(*dice).dice] == list(DIE_COLOURS)


@pytest.mark.parametrize("apart_mm", [22, 64, 110], ids=["overlapped", "touching", "apart"])
def test_two_identical_cards_are_two_cards(read, apart_mm):
    reading = read(LaidCard("4H", 60, 80), LaidCard("4H", 60 + apart_mm, 80))
    assert sure_cards(reading) == {"4H": 2}


def test_a_fan_is_read_by_its_indices(read):
    fan = [LaidCard(card, 70 + 24 * n, 80, 6 * n) for n, card in enumerate(["AS", "6D", "3C"])]
    assert [card.card for card in read(*fan).cards] == ["AS", "6D", "3C"]


def test_thirty_touching_dice_are_thirty(read):
    dice = [
        ThrownDie("d6", n % 6 + 1, 75 + n % 6 * 17, 45 + n // 6 * 17, list(DIE_COLOURS)[n % 7])
        for n in range(30)
    ]
    assert Counter(die.value for die in read(*dice).dice) == dict.fromkeys(range(1, 7), 5)


@pytest.mark.parametrize("shape", ["d4", "d8", "d12", "d20", "d100"])
def test_other_dice_have_no_value(read, shape):
    (die,) = read(ThrownDie("other", 3, 120, 80, "blue", shape=shape)).dice
    assert (die.kind, die.value) == ("other", None)


@pytest.mark.parametrize("kind", ["d6", "d10"])
def test_a_cocked_die_is_not_sure(read, kind):
    (die,) = read(ThrownDie(kind, 4, 120, 80, lean_deg=25)).dice
    assert die.cocked
    assert not die.sure


def test_a_stacked_die_is_not_sure(read):
    reading = read(ThrownDie("d6", 2, 125, 84, "red"), ThrownDie("d6", 4, 120, 80, angle_deg=30))
    assert reading.dice
    assert not any(die.sure for die in reading.dice)


def test_a_row_of_printed_boxes_holds_no_sure_die(reader):
    sheet = np.full((400, 800, 3), (95, 55, 85), np.uint8)
    for n, mark in enumerate("W5g303KH4v2j"):
        cv2.rectangle(sheet, (40 + 58 * n, 170), (92 + 58 * n, 222), (50, 50, 50), 5)
        cv2.putText(sheet, mark, (55 + 58 * n, 207), cv2.FONT_HERSHEY_DUPLEX, 1, (190,) * 3, 2)
    assert not any(die.sure for die in reader.read(cv2.blur(sheet, (3, 3)), 4).dice)


def test_a_steep_face_is_not_sure_on_a_mere_guess_at_the_lens(reader):
    table = RenderedTable((800, 640))
    # Seen from far to its left, at the right of a picture that does not say so.
    table.overhead = table.overhead._replace(x_px=-550, y_px=320)
    dice = [ThrownDie("d10", n, 185, 25 * n, angle_deg=70 * n) for n in range(1, 6)]
    reading = reader.read(table.draw(dice), 4)
    assert len(reading.dice) == len(dice)
    assert not any(die.sure and die.value == round(die.centre_xy[1] / 100) for die in reading.dice)


def test_the_top_of_a_d10_is_found_in_the_corner_of_the_view(reader):
    table = RenderedTable((640, 320))
    table.overhead = table.overhead._replace(x_px=1152, y_px=648)
    dice = [ThrownDie("d10", n, 14 * n, 20 + n % 2 * 35, angle_deg=36 * n) for n in range(1, 11)]
    reading = reader.read(table.draw(dice), 4, overhead=table.overhead)
    assert [die.value for die in reading.dice] == list(range(1, 11))


@pytest.mark.parametrize("px_per_mm", [2.25, 4, 9, 20])
def test_the_scale_is_found(reader, table, px_per_mm):
    frame = table.draw([LaidCard("5S", 60, 80, 15), ThrownDie("d6", 3, 130, 80)])[:, :640]
    reading = reader.read(cv2.resize(frame, None, fx=px_per_mm / 4, fy=px_per_mm / 4))
    assert reading.px_per_mm == pytest.approx(px_per_mm, rel=0.15)
    assert ([c.card for c in reading.cards], [d.value for d in reading.dice]) == (["5S"], [3])


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (300, 300)])
@pytest.mark.parametrize("px_per_mm", [None, 4, 400])
def test_an_empty_picture_has_no_pieces_and_no_scale(reader, size, px_per_mm):
    reading = reader.read(np.full((*size, 3), 90, np.uint8), px_per_mm)
    assert (reading.px_per_mm, reading.cards, reading.dice) == (None, (), ())


def test_a_scale_that_makes_the_table_vast_is_refused(reader):
    with pytest.raises(PictureError, match="square metres"):
        reader.read(np.zeros((2000, 2000, 3), np.uint8), 0.5)
