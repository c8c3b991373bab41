import cv2
import numpy as np
import pytest

from hardware.camera import FolderCamera, open_camera
from hardware.errors import CameraError


def plain(level, width=64):
    return np.full((width * 9 // 16, width, 3), level, np.uint8)


def level(frame):
    return int(frame.large[0, 0, 0])


def test_a_folder_plays_in_natural_order_by_its_own_clock(tmp_path):
    for name, shade in ("10.png", 30), ("2.PNG", 20), ("1.png", 10):
        cv2.imwrite(str(tmp_path / name), plain(shade, 1600))
    (tmp_path / "notes.txt").write_text("not a picture")
    (tmp_path / "._1.png").write_text("left by macOS")
    frames = list(iter(FolderCamera(tmp_path, live=False, hold_s=0.2).capture, None))
    assert [level(frame) for frame in frames] == [10, 10, 20, 20, 30, 30]
    assert [frame.time for frame in frames] == [0, 0.1, 0.2, 0.3, 0.4, 0.5]
    assert frames[0].small.shape == (360, 640, 3)


def test_a_live_folder_keeps_its_last_picture_until_another_arrives(tmp_path):
    camera = FolderCamera(tmp_path, hold_s=0.1)
    with pytest.raises(CameraError, match="holds no pictures"):
        camera.capture()
    cv2.imwrite(str(tmp_path / "b.png"), plain(10))
    assert [level(camera.capture()) for _ in range(2)] == [10, 10]
    cv2.imwrite(str(tmp_path / "a.png"), plain(20))
    assert level(camera.capture()) == 20


@pytest.mark.parametrize("kept", [0, 0.6])
def test_a_broken_picture_is_named_and_the_next_still_plays(tmp_path, kept):
    noise = np.random.default_rng(0).integers(0, 255, (90, 160, 3), np.uint8)
    whole = cv2.imencode(".jpg", noise)[1].tobytes()
    (tmp_path / "1.jpg").write_bytes(whole[: int(len(whole) * kept)])
    cv2.imwrite(str(tmp_path / "2.png"), plain(20))
    camera = open_camera(str(tmp_path), live=False)
    with pytest.raises(CameraError, match=r"1\.jpg is not a whole picture"):
        camera.capture()
    assert level(camera.capture()) == 20


def test_a_video_is_thinned_to_ten_frames_a_second(tmp_path):
    file = str(tmp_path / "table.avi")
    video = cv2.VideoWriter(file, cv2.VideoWriter.fourcc(*"MJPG"), 30, (64, 36))
    for index in range(30):
        video.write(plain(8 * index))
    video.release()
    camera = open_camera(file, live=False)
    frames = list(iter(camera.capture, None))
    assert camera.is_mock
    assert [frame.time for frame in frames] == pytest.approx(np.arange(10) / 10)
    assert [level(frame) for frame in frames] == pytest.approx(np.arange(10) * 24, abs=3)


def test_a_bad_source_is_refused_at_once(tmp_path):
    (tmp_path / "empty.mp4").touch()
    with pytest.raises(CameraError, match="not a video"):
        open_camera(str(tmp_path / "empty.mp4"))
    for source in "usb:x", str(tmp_path / "missing"), "":
        with pytest.raises(CameraError, match="not picamera, usb:N"):
            open_camera(source)
    assert open_camera("none") is None
