"""Two replicas of each of the reference assistant's processes, on one PostgreSQL and Redis."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from types import SimpleNamespace

import psutil

from rasa_attune.escalation.store import Store
from rasa_attune.project.layout import current_model
from rasa_attune.settings import Settings
from stack import NO_VOICE, ROOT, answers, eventually, free_port

REPLICAS = [f"{kind}-{side}" for kind in ("rasa", "actions", "desk") for side in "ab"]
METRICS_TOKEN = "what Prometheus would send"
# The actions and desk run on this interpreter, which in production has no Rasa.
PYTHON = os.environ.get("TEST_SERVER_PYTHON", sys.executable)
_HEALTH = {"rasa": "webhooks/attune/health", "actions": "health", "desk": "readyz"}


class Cluster:
    """Nothing but environment variables ties the replicas together: each has its own folder."""

    def __init__(self, folder, postgresql, redis):
        self.folder, self.postgresql, self.redis, self.processes = folder, postgresql, redis, {}
        self.ports = {name: free_port() for name in REPLICAS}
        self.urls = {name: f"http://127.0.0.1:{port}" for name, port in self.ports.items()}
        database = postgresql.new_database()
        self.environment = {
            **os.environ,
            **NO_VOICE,
            "ATTUNE_DATABASE_URL": database,
            "ATTUNE_REDIS_URL": redis.url,
            "ATTUNE_SECRET": "shared by every replica",
            "ATTUNE_RASA_URL": f"{self.urls['rasa-a']},{self.urls['rasa-b']}",
            "ATTUNE_DESK__METRICS_TOKEN": METRICS_TOKEN,
            # All customers share one address, and never pause to read.
            "ATTUNE_DESK__CHATS_PER_MINUTE": "100000",
            "SANIC_HOST": "127.0.0.1",
            "OMP_NUM_THREADS": "1",
            "ATTUNE_RESPONDER__THREADS": "1",
        }
        self.store = Store(Settings(state_dir=str(folder), database_url=database))
        self.model = current_model(ROOT) or self._train()

    def __enter__(self):
        try:
            self.start(*REPLICAS)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.kill(*self.processes)
        self.store.engine.dispose()

    def start(self, *names):
        for name in names:
            self._launch(name)
        for name in names:
            eventually(lambda name=name: self._answers(name), 600)

    def kill(self, *names):
        for name in names:
            # A current action server has worker processes.
            process = self.processes.pop(name)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def stop(self, name):
        """As a rolling update would."""
        process = self.processes.pop(name)
        process.terminate()
        process.wait(60)

    def usage(self):
        """Each process's megabytes and seconds of CPU, with its children's."""
        found, engines = {}, {"postgresql": self.postgresql.process, "redis": self.redis.process}
        for name, process in (self.processes | engines).items():
            parent, megabytes, seconds = psutil.Process(process.pid), 0, 0
            for member in [parent, *parent.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    megabytes += member.memory_info().rss / 1e6
                    seconds += sum(member.cpu_times()[:4])
            found[name] = SimpleNamespace(megabytes=megabytes, seconds=seconds)
        return found

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def _launch(self, name):
        kind, side = name.split("-")
        command = {
            "rasa": [sys.executable, "-m", "rasa", "run", "-i", "127.0.0.1", "--model", self.model],
            "actions": [PYTHON, "-m", "rasa_sdk", "--actions", "actions"],
            "desk": [PYTHON, "-m", "uvicorn", "--factory", "rasa_attune.desk.app:create_app"],
        }[kind]
        options = {
            "rasa": ["--endpoints", "deploy/endpoints.yml"],
            "desk": ["--ws", "none", "--no-access-log"],
        }
        own = {
            "ATTUNE_STATE_DIR": str(self.folder / name),
            "ACTIONS_URL": f"{self.urls[f'actions-{side}']}/webhook",
        }
        with (self.folder / f"{name}.log").open("a") as log:
            self.processes[name] = subprocess.Popen(
                [*command, *options.get(kind, []), "--port", str(self.ports[name])],
                cwd=ROOT,
                env=self.environment | own,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def _answers(self, name):
        assert self.processes[name].poll() is None, self.log(name)
        return answers(f"{self.urls[name]}/{_HEALTH[name.split('-')[0]]}")

    def _train(self):
        subprocess.run([sys.executable, "-m", "rasa", "train"], cwd=ROOT, check=True)
        return current_model(ROOT)
