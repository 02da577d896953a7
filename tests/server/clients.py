"""Short ways to call the service, and to use the console as a browser without scripts would."""

import html
import re
from html.parser import HTMLParser

from starlette.testclient import TestClient

QUESTION = "Where does Ana live?"
FACTS = {"home": "Ana lives in Lisbon.", "dog": "Ana has a dog called Bolo.", "job": "Ana works as a nurse."}


def candidates(facts=FACTS, **fields):
    return [{"id": memory_id, "text": text, **fields} for memory_id, text in facts.items()]


def code(reply):
    return reply.status_code, reply.json()["error"]["code"]


def text_of(page):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", page.text)).split())


class Client(TestClient):
    def __init__(self, app, token=None, prefix=""):
        headers = {"authorization": f"Bearer {token}"} if token else {}
        super().__init__(app, base_url=f"http://testserver{prefix}", headers=headers)
        self.token, self.prefix = token, prefix

    def attempt(self, route, **body):
        return self.post(f"/v1/{route}", json=body)

    def ok(self, route, **body):
        reply = self.attempt(route, **body)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def rank(self, **body):
        return self.ok(
            "rank", **{"query": QUESTION, "candidates": candidates(), "scope": "ana", "k": 2} | body
        )

    def shown(self, **body):
        return [item["id"] for item in self.rank(**body)["items"]]

    def narrowed(self, **grant):
        return Client(self.app, self.ok("tokens", **grant)["token"], self.prefix)

    def signed_in(self):
        browser = Client(self.app, prefix=self.prefix)
        assert browser.post("/sign-in", data={"token": self.token}).status_code == 200
        return browser

    def press(self, page, label, nth=0, **typed):
        """Submits the form of the nth button with this label, and gives the page that follows."""
        action, fields = Forms(page.text).buttons[label][nth]
        return self.post(f"http://testserver{action}", data=fields | typed)

    def act(self, action, **fields):
        """Sends a form that no page offered, with this session's valid key."""
        _, signing_out = Forms(self.get("/find").text).buttons["Sign out"][0]
        return self.post(f"/actions/{action}", data=signing_out | fields)


class Forms(HTMLParser):
    """For each button's label, the action and fields that each such button sends."""

    def __init__(self, page):
        super().__init__()
        self.buttons, self._button, self._typed = {}, None, None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        field = {attributes["name"]: attributes.get("value", "")} if "name" in attributes else {}
        if tag == "form":
            self._action, self._fields = attributes["action"], {}
        elif tag == "input" and attributes.get("type") == "checkbox":
            ticked = [attributes["value"]] * ("checked" in attributes)
            self._fields[attributes["name"]] = [*self._fields.get(attributes["name"], []), *ticked]
        elif tag == "input" and (attributes.get("type") != "radio" or "checked" in attributes):
            self._fields |= field
        elif tag == "textarea":
            self._typed = attributes.get("name")
        elif tag == "button":
            self._button = field

    def handle_data(self, data):
        if self._typed:
            self._fields[self._typed], self._typed = data, None
        if self._button is not None:
            self.buttons.setdefault(data.strip(), []).append((self._action, self._fields | self._button))
            self._button = None
