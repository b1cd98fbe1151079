"""Two messages of one chat over plain HTTP. With promptgate running: python3 examples/build.py

It prints each Anthropic request body on a line, and calls no provider. Between the two messages the recalled
memory changes. `after` makes that an update at the end, so the second request extends the first.
"""

import json
import os
import sys
from copy import deepcopy
from datetime import datetime
from urllib.error import HTTPError
from urllib.request import Request, urlopen

MODEL = "claude-sonnet-5-5"


def build(body: dict) -> dict:
    url = os.environ.get("PROMPTGATE_URL", "http://127.0.0.1:8484") + "/build"
    headers = {"Content-Type": "application/json"}
    if token := os.environ.get("PROMPTGATE_TOKEN"):
        headers["Authorization"] = f"Bearer {token}"
    try:
        with urlopen(Request(url, json.dumps(body).encode(), headers), timeout=5) as response:
            return json.load(response)
    except HTTPError as error:
        sys.exit("{code}: {message}".format_map(json.load(error)))


def text(*texts: str) -> list[dict]:
    return [{"type": "text", "text": each} for each in texts if each]


system, receipt = [], None
own, sent = [], []  # The chat's own messages, and the same with promptgate's turns and updates.

for question, memory in [("Plan my week.", "Works from home."), ("Add the dentist.", "The dentist is on Friday.")]:
    now = datetime.now().astimezone().isoformat(timespec="minutes")
    reply = build(
        {
            "agent": "assistant",
            "sessionKey": "agent:assistant:main",
            "model": MODEL,
            "tools": [],
            "format": "anthropic",
            "context": {"memory": memory, "now": now},
            "after": receipt,
        }
    )
    if not reply["continued"]:
        # New system text. Earlier updates are out of date, and so is any thinking block in the history.
        system, sent = reply["request"]["system"], list(own)

    placement, update = reply["placement"], reply["update"]
    as_user = placement["updateRole"] == "user"
    added = [{"role": "user", "content": text(question, update if as_user else "", reply["turn"])}]
    if update and not as_user:
        added.append({"role": "system", "content": text(update)})

    marked = deepcopy(added)
    marked[0]["content"][0] |= placement["markers"]["history"] or {}
    print(json.dumps({"model": MODEL, "max_tokens": 1024, "system": system, "messages": sent + marked}))

    # Keep the receipt only once the model has answered. After a failed call, the old one brings the update again.
    answer = {"role": "assistant", "content": text("Done.")}
    own += [{"role": "user", "content": text(question)}, answer]
    sent += [*added, answer]
    receipt = reply["receipt"]
