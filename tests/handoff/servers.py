"""A real Rasa, action server and desk for the bot in project/, each of which a test may kill."""

import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import sqlalchemy as sa

from rasa_attune.escalation.schema import tracker_turns
from rasa_attune.escalation.store import Store
from rasa_attune.settings import Settings
from stack import eventually, free_port

# Importing Rasa is most of its start-up, so one process both trains and serves.
RASA = """
import os, sys
from rasa.__main__ import main
serve = sys.argv
if not os.path.exists("models"):
    sys.argv = ["rasa", "train"]
    main()
sys.argv = serve
main()
"""


class Receiver(ThreadingHTTPServer):
    """Records what is posted to it, and answers with `status`."""

    def __init__(self):
        receiver, self.status, self.calls = self, 200, []

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body, status = self.rfile.read(int(self.headers["Content-Length"])), receiver.status
                if status == 200:
                    receiver.calls.append((self.headers, body))
                self.send_response(status)
                self.end_headers()

            def log_message(self, *_):
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    @property
    def bodies(self):
        return [json.loads(body) for _, body in self.calls]

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Servers:
    def __init__(self, folder, callback):
        self.folder, self.callback, self.processes = folder, callback, {}
        self.ports = {name: free_port() for name in ("rasa", "actions", "desk")}
        self.urls = {name: f"http://127.0.0.1:{port}" for name, port in self.ports.items()}
        shutil.copytree(Path(__file__).with_name("project"), folder, dirs_exist_ok=True)
        self._write(
            "attune.yml",
            rasa_url=self.urls["rasa"],
            responder={"generator": "none"},
            voice={"enabled": False},
            desk={"turn_seconds": 8},
            # So that nothing here depends on where the shipped model is unsure.
            escalation={"disabled": ["uncertain"]},
        )
        self._write(
            "endpoints.yml",
            action_endpoint={"url": f"{self.urls['actions']}/webhook"},
            tracker_store={"type": "rasa_attune.components.CareTrackerStore", "max_turns": 4},
        )
        channels = {
            "rasa_attune.components.DeskChannel": None,
            "rasa_attune.components.SocketChannel": {"session_persistence": True},
        }
        self._write("credentials.yml", rest=None, callback={"url": callback.url}, **channels)
        self.store = Store(Settings(state_dir=str(folder / ".attune")))
        self.desk = httpx.Client(base_url=self.urls["desk"], timeout=60, trust_env=False)
        self.rasa = httpx.Client(base_url=self.urls["rasa"], timeout=60, trust_env=False)

    def launch(self, *names):
        commands = {
            "rasa": ["-c", RASA, "run", "--interface", "127.0.0.1"],
            "actions": ["-m", "rasa_sdk", "--actions", "rasa_attune.actions"],
            "desk": ["-m", "uvicorn", "--ws=none", "--factory", "rasa_attune.desk.app:create_app"],
        }
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("ATTUNE_DATABASE")}
        for name in names:
            with (self.folder / f"{name}.log").open("a") as log:
                self.processes[name] = subprocess.Popen(
                    [sys.executable, *commands[name], "--port", str(self.ports[name])],
                    cwd=self.folder,
                    env={**inherited, "SANIC_HOST": "127.0.0.1"},
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                )

    def wait(self):
        for name in self.processes:
            eventually(lambda name=name: self._answers(name), 300)

    def kill(self, *names):
        for name in names:
            process = self.processes.pop(name)
            process.kill()
            process.wait()

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def rest(self, sender, text):
        """The texts of the replies on Rasa's REST channel."""
        answer = self.rasa.post("/webhooks/rest/webhook", json={"sender": sender, "message": text})
        return [message["text"] for message in answer.json()]

    def tracker(self, chat_id):
        """Every stored event."""
        query = sa.select(tracker_turns.c.events).where(tracker_turns.c.chat_id == chat_id)
        with self.store.reading() as tx:
            return [event for turn in tx.column(query.order_by("id")) for event in turn]

    def expire_session(self, chat_id):
        with self.store.writing() as tx:
            for turn in tx.all(sa.select(tracker_turns).where(tracker_turns.c.chat_id == chat_id)):
                aged = [event | {"timestamp": event["timestamp"] - 7200} for event in turn.events]
                tx.change(tracker_turns, turn, events=aged)

    def _answers(self, name):
        assert self.processes[name].poll() is None, self.log(name)
        path = {"rasa": "webhooks/attune/health", "actions": "health", "desk": "livez"}[name]
        try:
            return httpx.get(f"{self.urls[name]}/{path}", trust_env=False).is_success
        except httpx.HTTPError:
            return False

    def _write(self, name, **content):
        (self.folder / name).write_text(json.dumps(content))
