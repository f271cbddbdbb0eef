import base64
import json

import pytest
from bs4 import BeautifulSoup

from lib.workbench import on_shipped


class Reader:
    """Uses a workbench by its events, and sees only the markup that comes back."""

    def __init__(self, app):
        self.app, self.parts = app, {}
        self.send("open")

    def send(self, kind, wait=True, **details):
        self.reply = json.loads(json.dumps(self.app.respond([{"type": kind, **details}])))
        self.parts |= self.reply["parts"]
        while wait and "next" in self.reply:
            self.send("work", wait=False)
        return self

    def drop(self, content, name="it's.csv", wait=True):
        content = content.encode() if isinstance(content, str) else content
        piece = {"start": 0, "content": base64.b64encode(content).decode()}
        return self.send("piece", wait, name=name, size=len(content), files=1, **piece)

    def set(self, name, value, wait=True):
        return self.send("set", wait, name=name, value=value)

    def press(self, name, value=""):
        return self.send("press", name=name, value=str(value))

    def page(self, part=None):
        return BeautifulSoup(
            self.parts[part] if part else "".join(self.parts.values()), "html.parser"
        )

    def sees(self, part=None):
        return " ".join(self.page(part).get_text(" ").split())

    def saved(self, what="labels"):
        download = self.press("save", what).reply.get("download")
        return download and base64.b64decode(download["content"])

    @property
    def result(self):
        return self.app.session.result


@pytest.fixture
def reader_of():
    return Reader


@pytest.fixture
def reader():
    return Reader(on_shipped("penguins.csv", {"k": 3}))
