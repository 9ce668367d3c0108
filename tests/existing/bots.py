"""Other people's bots, trained and served by Rasa's own commands."""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path

import httpx

from stack import attune, eventually, free_port

# Importing Rasa is most of its start-up, so one process runs several of its commands.
_RASA = """
import json, sys
from rasa.__main__ import main
for arguments in json.loads(sys.argv[1]):
    sys.argv = ["rasa", *arguments]
    main()
"""
TRAIN = ["train", "--fixed-model-name", "bot"]
_PYCACHE = shutil.ignore_patterns("__pycache__")


def rasa_init(folder):
    """What `rasa init` writes."""
    source = Path(find_spec("rasa").origin).parent / "cli/initial_project"
    return shutil.copytree(source, folder, ignore=_PYCACHE)


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", int(port))) == 0


class Bot:
    def __init__(self, folder, cache):
        self.folder, self.domain = folder, []
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("ATTUNE_")} | {
            "RASA_CACHE_DIRECTORY": str(cache),
            # Rasa's reports list labels in the order of a set.
            "PYTHONHASHSEED": "0",
            "SANIC_HOST": "127.0.0.1",
            "ATTUNE_RESPONDER__GENERATOR": "none",
        }
        self._actions_port = free_port()
        self._http = None

    @classmethod
    def moodbot(cls, folder, cache):
        """The `rasa init` bot, with a pipeline and policies that train in seconds."""
        bot = cls(rasa_init(folder), cache)
        steps = ["WhitespaceTokenizer", "CountVectorsFeaturizer", "LogisticRegressionClassifier"]
        lists = {"pipeline": steps, "policies": ["MemoizationPolicy", "RulePolicy"]}
        for key, names in lists.items():
            listed = "".join(f"  - name: {name}\n" for name in names)
            bot.edit("config.yml", f"\n{key}:\n", f"\n{key}:\n{listed}")
        bot.edit("config.yml", "placeholder_default", "moodbot")
        return bot

    @classmethod
    def restaurant(cls, folder, cache):
        shutil.copytree(Path(__file__).with_name("restaurant"), folder, ignore=_PYCACHE)
        # Under their real names, the checkout's own `rasa test` would find these stories.
        for stories in list(folder.rglob("*.in")):
            stories.rename(stories.with_suffix(""))
        bot = cls(folder, cache)
        bot.domain = ["--domain", "domain"]
        return bot

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / name).write_text(text.replace(old, new, 1))

    def add_attune(self, *options):
        done = attune("init", *options, cwd=self.folder)
        assert done.returncode == 0, done.stderr

    def command(self, *commands):
        return [sys.executable, "-c", _RASA, json.dumps(commands)]

    def rasa(self, *commands):
        return subprocess.run(
            self.command(*commands),
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
        )

    @contextmanager
    def actions(self, package="actions"):
        port = str(self._actions_port)
        command = [sys.executable, "-m", "rasa_sdk", "--actions", package, "--port", port]
        with self._server("actions", command, port):
            yield

    @contextmanager
    def serving(self, *first):
        """`rasa run`, after the commands in `first`."""
        port = str(free_port())
        run = ["run", "--enable-api", "--interface", "127.0.0.1", "--port", port]
        url = f"http://127.0.0.1:{port}"
        with ExitStack() as running:
            command = self.command(*first, run + self.endpoints())
            running.enter_context(self._server("rasa", command, port))
            client = httpx.Client(base_url=url, timeout=120, trust_env=False)
            self._http = running.enter_context(client)
            yield self

    def endpoints(self):
        """Rasa's option for the project's endpoints, with the action server on a spare port."""
        if not (own := self.folder / "endpoints.yml").exists():
            return []
        moved = own.read_text().replace(":5055/", f":{self._actions_port}/")
        (self.folder / "endpoints.local").write_text(moved)
        return ["--endpoints", "endpoints.local"]

    def send(self, sender, text):
        turn = {"sender": sender, "message": text}
        return self._http.post("/webhooks/rest/webhook", json=turn).raise_for_status().json()

    def say(self, sender, text):
        return [reply["text"] for reply in self.send(sender, text) if "text" in reply]

    def tracker(self, sender):
        return self._http.get(f"/conversations/{sender}/tracker").raise_for_status().json()

    @contextmanager
    def _server(self, name, command, port):
        log = self.folder.with_name(f"{self.folder.name}-{name}.log")
        with log.open("a") as output:
            process = subprocess.Popen(
                command,
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        try:
            eventually(lambda: process.poll() is not None or _listens(port), 900)
            assert process.poll() is None, log.read_text()[-3000:]
            yield
        finally:
            process.kill()
            process.wait()
