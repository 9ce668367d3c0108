"""Customers and staff, as callers of the desk's API."""

import json
import uuid

from rasa_attune.desk import accounts


class Caller:
    def __init__(self, http, token):
        self.http, self.token = http, token
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    def call(self, method, path, body=None, **params):
        # httpx's own `json` cannot carry a lone surrogate, as a browser's can.
        content = None if body is None else json.dumps(body)
        headers = self.headers | ({"Content-Type": "application/json"} if content else {})
        url = f"/api/{path}"
        return self.http.request(method, url, content=content, params=params, headers=headers)

    def ok(self, method, path, body=None, **params):
        answer = self.call(method, path, body, **params)
        assert answer.status_code == 200, answer.text
        return answer.json()


class Customer(Caller):
    def __init__(self, http, signed=None):
        chat = Caller(http, None).ok("POST", "chats", signed and {"customer": signed})
        super().__init__(http, chat["token"])
        self.id = chat["id"]

    def send(self, text, id=None, **more):
        body = {"id": id or uuid.uuid4().hex, "text": text, **more}
        return self.call("POST", f"chats/{self.id}/messages", body)

    def say(self, text, id=None, **more):
        """The texts of the replies."""
        answer = self.send(text, id, **more)
        assert answer.status_code == 200, answer.text
        return [message["text"] for message in answer.json()["messages"]]

    def speak(self, audio, id=None):
        """Send a voice note."""
        url, params = f"/api/chats/{self.id}/voice", {"id": id or uuid.uuid4().hex}
        return self.http.post(url, content=audio, params=params, headers=self.headers)

    def view(self, **params):
        return self.ok("GET", f"chats/{self.id}/messages", **params)

    def texts(self, sender=None):
        return [m["text"] for m in self.view()["messages"] if sender in (None, m["sender"])]

    def post(self, what, body=None):
        return self.call("POST", f"chats/{self.id}/{what}", body)


class Staff(Caller):
    def __init__(self, http, store, name, role="agent", **options):
        self.name = name
        self.password = accounts.add(store, None, name, role, **options)
        with store.writing() as tx:
            super().__init__(http, accounts.issue(tx, name, accounts.API))

    def set(self, **changes):
        return self.ok("PATCH", "session", changes)

    def queue(self):
        return self.ok("GET", "escalations")["escalations"]

    def case(self, chat_id):
        """The chat's open escalation, if it has one."""
        return next((case for case in self.queue() if case["chat_id"] == chat_id), None)

    def act(self, case, action, body=None):
        return self.call("POST", f"escalations/{case['id']}/{action}", body)

    def do(self, case, action, body=None):
        return self.ok("POST", f"escalations/{case['id']}/{action}", body)

    def claim(self, chat_id):
        return self.do(self.case(chat_id), "claim")

    def read(self, chat_id):
        return self.ok("GET", f"conversations/{chat_id}")
