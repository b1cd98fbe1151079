"""Prints an Anthropic request body for a cron job. With promptgate running: python3 examples/build.py"""

import json
import os
import sys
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


reply = build(
    {
        "agent": "assistant",
        "sessionKey": "agent:assistant:cron:briefing",
        "model": MODEL,
        "tools": [],
        "format": "anthropic",
        "context": {"now": datetime.now().astimezone().isoformat(timespec="minutes")},
    }
)

# The history's last block takes the same marker as the system text, and the turn goes after it.
content = [{"type": "text", "text": "Write today's briefing."}]
if marker := reply["request"]["system"][0].get("cache_control"):
    content[-1]["cache_control"] = marker
if reply["turn"]:
    content.append({"type": "text", "text": reply["turn"]})

messages = [{"role": "user", "content": content}]
print(json.dumps({"model": MODEL, "max_tokens": 1024, **reply["request"], "messages": messages}, indent=2))
