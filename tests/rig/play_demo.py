"""Lays a card in a running demo, whose output is in the given file, and waits for its score."""

import json
import re
import sys
import time
from pathlib import Path
from urllib.request import urlopen


def eventually(find):
    for _ in range(600):
        if found := find():
            return found
        time.sleep(0.2)
    sys.exit("The demo did not get there.")


def get(path, body=None):
    with urlopen(address + path, body and json.dumps(body).encode()) as reply:
        return reply.read()


address = eventually(lambda: re.search(r"http://[^/]+", Path(sys.argv[1]).read_text()))[0]
for asset in re.findall(r'"(/static/[^"#]+)', get("/gm").decode()):
    get(asset)
eventually(lambda: b"demo-seen" in get("/gm"))
get("/api/demo/move", {"prompt": json.loads(get("/api/state"))["prompts"][0]["id"], "card": "5S"})
eventually(lambda: "plays 5♠" in str(json.loads(get("/api/state"))["result"]))
