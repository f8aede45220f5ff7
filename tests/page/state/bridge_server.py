"""Answers the page's calls for the tests under Node.js, with a line of JSON for each line that it reads."""

import gc
import json
import sys
from base64 import b64decode, b64encode

from pctdiff.page.bridge.calls import answer
from pctdiff.page.bridge.options import described


def reply_to(message):
    def read(kind, index):
        return b64decode(message[kind][index])

    text, content = answer(message["call"], message["text"], read, lambda share: None)
    return {**json.loads(text), "content": b64encode(content).decode()}


gc.freeze()  # as the worker does, since each call starts with a collection
print(json.dumps(described()), flush=True)
for line in sys.stdin:
    print(json.dumps(reply_to(json.loads(line))), flush=True)
