import json
import subprocess
import sys

from tests.fuzz.parsers import PARSERS


def test_spoilt_input_is_refused_clearly_and_changes_nothing(pytestconfig):
    command = [sys.executable, "-m", "tests.fuzz.parsers", "30"]
    run = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    counts = json.loads(run.stdout)
    assert all(counts[f"{name} accepted"] and counts[f"{name} refused"] for name in PARSERS)
