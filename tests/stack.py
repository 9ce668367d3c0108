"""A real `attune up`, for tests and benchmarks."""

import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import psutil

ATTUNE = str(Path(sys.executable).with_name("attune"))
ROOT = Path(__file__).parent.parent
# Whisper takes a gigabyte and seconds of CPU to load, so only those who need it turn it on.
NO_VOICE, WITH_VOICE = ({"ATTUNE_VOICE__ENABLED": on} for on in ("false", "true"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def eventually(check, seconds=30):
    """The first true result of `check`."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.1)
    return result


def answers(url):
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.TransportError:
        return False


def attune(*arguments, **options):
    return subprocess.run(
        [ATTUNE, *map(str, arguments)], capture_output=True, text=True, check=False, **options
    )


class Stack:
    """Runs the project in `cwd` (the checkout, whose trained model is then reused)."""

    def __init__(self, state, cwd=ROOT, environment=None, command=ATTUNE):
        self.state = Path(state)
        self.state.mkdir(parents=True, exist_ok=True)
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False)
        given = {**NO_VOICE, **(environment or {})}
        self.environment = {**os.environ, **given, "ATTUNE_STATE_DIR": str(state)}
        self._output = self.state / "up.txt"
        with self._output.open("w") as output:
            self.process = subprocess.Popen(
                [command, "up", "--port", str(port), "--state-dir", str(state)],
                cwd=cwd,
                env=self.environment,
                stdout=output,
                stderr=subprocess.STDOUT,
            )

    def __enter__(self):
        try:
            eventually(lambda: "is running" in self.output or self.process.poll() is not None, 900)
            assert self.process.poll() is None, self.output
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self.http.close()
        self.process.send_signal(signal.SIGINT)
        self.process.wait(60)

    @property
    def output(self):
        return self._output.read_text()

    def child(self, module):
        """The live process of "rasa", "rasa_sdk" (the actions) or "uvicorn" (the desk), if any."""
        for child in psutil.Process(self.process.pid).children():
            try:
                if child.cmdline()[3:4] == [module]:
                    return child
            except psutil.Error:
                continue
        return None

    @property
    def rasa_url(self):
        return self.child("uvicorn").environ()["ATTUNE_RASA_URL"]

    def add_user(self, name, role="agent"):
        """Add an account, and return its password."""
        return self._user("add", name, "--role", role).split()[-1]

    def token(self, name):
        return self._user("token", name).strip()

    def _user(self, *arguments):
        done = attune("user", *arguments, env=self.environment, stdin=subprocess.DEVNULL)
        assert done.returncode == 0, done.stderr
        return done.stdout
