"""`tableside read` and `tableside evaluate`."""

import json

import pytest
from click.testing import CliRunner

from pi.cli import main
from vision.pictures import load_picture, save_picture
from vision.render.table import LaidCard, RenderedTable, ThrownDie


def run(*arguments):
    return CliRunner().invoke(main, [str(word) for word in arguments], catch_exceptions=False)


@pytest.fixture
def photo(tmp_path):
    pieces = [LaidCard("4H", 50, 60, 10), ThrownDie("d10", 10, 125, 60, "red", 40)]
    path = tmp_path / "mesa ñ & 'co'.jpg"
    save_picture(RenderedTable((640, 480)).draw(pieces), path)
    return path


def test_json_follows_the_contract(photo):
    line = json.loads(run("read", "--json", "--px-per-mm", 4, photo).stdout)
    assert (line["file"], line["px_per_mm"]) == (str(photo), 4)
    (card,), (die,) = line["cards"], line["dice"]
    assert card.keys() == {"card", "sure", "confidence", "box", "candidates"}
    assert card["candidates"][0] == {"card": "4H", "probability": card["confidence"]}
    assert (die["kind"], die["value"], die["colour"], die["sure"]) == ("d10", 10, "red", True)
    x, y, width, height = die["box"]
    assert x < 500 < x + width
    assert y < 240 < y + height


def test_plain_output_names_each_piece(photo):
    assert run("read", photo).stdout == f"{photo}: 4H, red d10 10\n"


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path, _: None, "No such file"),
        (lambda path, _: path.mkdir(), "Is a directory"),
        (lambda path, _: path.touch(), "empty"),
        (lambda path, _: path.write_text("Aapo passes"), "not a JPEG"),
        (lambda path, good: path.write_bytes(good[: len(good) // 2]), "truncated"),
    ],
    ids=["missing", "folder", "empty", "text", "truncated"],
)
def test_a_bad_file_gets_one_line_and_the_others_are_read(photo, spoil, cause):
    bad = photo.with_name("bad.jpg")
    spoil(bad, photo.read_bytes())
    result = run("read", "--json", bad, photo)
    first, second = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 1
    assert cause in first["error"]
    assert second["cards"][0]["card"] == "4H"
    plain = run("read", bad)
    assert (plain.exit_code, plain.stderr) == (1, f"Error: {bad}: {first['error']}\n")


@pytest.mark.parametrize("scale", ["0", "-4", "nan", "inf", "four"])
def test_a_bad_scale_is_refused(photo, scale):
    result = run("read", "--px-per-mm", scale, photo)
    assert result.exit_code == 2
    assert result.stderr.count("\n") == 1
    assert "--px-per-mm" in result.stderr


def test_annotating_overwrites_nothing(photo):
    before = photo.read_bytes()
    run("read", "--annotate", photo.parent, photo, photo)
    drawn = sorted(photo.parent.glob("*-read*.jpg"))
    assert len(drawn) == 2
    assert (load_picture(drawn[0]) != load_picture(photo)).any()
    assert photo.read_bytes() == before


def test_evaluate_counts_a_misread_and_pictures_it(photo):
    rows = [
        {"file": photo.name, "cards": ["5h"], "dice": [{"kind": "D10", "value": "0"}]},
        {"file": "never opened.jpg", "use": "train"},
    ]
    text = "\ufeff" + "\r\n\r\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    photo.with_name("labels.jsonl").write_bytes(text.encode())
    sheet = photo.with_name("misses.png")
    result = run("evaluate", photo.parent, "--json", "--sheet", sheet)
    counts = json.loads(result.stdout)
    assert (counts["table card"]["right"], counts["table card"]["silently_wrong"]) == (0, 1)
    assert counts["table d10"]["hands_free"] == 1
    assert "SURE AND WRONG 4H; missed 5H" in result.stderr
    assert load_picture(sheet).any()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "no labels.jsonl"),
        ("{file", "line 1"),
        ('{"file": "a.jpg", "cards": ["1X"]}', "'1X' is no card"),
        ('{"file": "a.jpg", "dice": [{"kind": "d6", "value": 7}]}', "from 1 to 6"),
        ('{"file": "a.jpg"}', "a.jpg: No such file"),
    ],
)
def test_evaluate_names_a_mistake_in_the_labels(tmp_path, line, cause):
    (tmp_path / "labels.jsonl").write_text(line)
    result = run("evaluate", tmp_path)
    assert result.exit_code == 1
    assert cause in result.stderr
