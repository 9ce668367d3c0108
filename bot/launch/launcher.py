"""Trains if needed, then keeps Rasa, the action server and the desk running."""

import os
import re
import shutil
import signal
import socket
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from importlib.util import find_spec
from pathlib import Path

import httpx
from filelock import Timeout

from ..desk.accounts import first_supervisor
from ..errors import AttuneError
from ..project.layout import current_model, domain, is_project, named_at
from ..project.plugin import credentials_with_desk, require_plugin
from ..project.reference import write_reference
from ..settings import Settings
from ..yaml_files import read_yaml, write_yaml
from .address import rasa_url_file, up_lock
from .child import Child
from .progress import say, step
from .service import Service

HOST = "127.0.0.1"
_PROGRESS = re.compile(
    r"^(?:Downloading|Preparing|Building|Training the|Epoch|Duplicate|Conflicting)\b.*"
    r"|Starting to train component.*"
)


def launch(settings: Settings, port: int) -> None:
    """Run until Ctrl-C or SIGTERM, and leave no process behind."""
    require_rasa()
    _require_free(port)
    stop = _Stop()
    with suppress(KeyboardInterrupt), ExitStack() as running:
        try:
            running.enter_context(up_lock(settings))
        except Timeout:
            raise AttuneError(
                f"Another `attune up` is using {settings.state}. Stop it, or pass --state-dir."
            ) from None
        _Launcher(settings, port, running, stop).run()
    say("Attune has stopped.")


class _Stop:
    """Takes a signal only at a pause. Raised anywhere, it could be swallowed, or orphan a child."""

    def __init__(self) -> None:
        self._asked = False
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            # A hang-up that nohup ignores stays ignored.
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._ask)

    def pause(self, seconds: float) -> None:
        time.sleep(seconds)
        if self._asked:
            raise KeyboardInterrupt

    def _ask(self, *_: object) -> None:
        self._asked = True


class _Launcher:
    def __init__(self, settings: Settings, port: int, running: ExitStack, stop: _Stop) -> None:
        self._pause = stop.pause
        self._settings = settings
        self._running = running
        self._project = Path.cwd()
        if not is_project(self._project):
            say("This folder is not a Rasa project, so the reference assistant will run.")
            self._project = settings.state / "assistant"
            write_reference(self._project)
        require_plugin(self._project)
        self._port = port
        self._logs = settings.state / "logs"
        self._logs.mkdir(exist_ok=True)
        self._http = running.enter_context(httpx.Client(timeout=2, trust_env=False))
        inherited = os.environ
        self._environment = {
            **inherited,
            "ATTUNE_STATE_DIR": str(settings.state),
            "PYTHONPATH": os.pathsep.join(
                filter(None, [str(self._project), inherited.get("PYTHONPATH")])
            ),
            "RASA_TELEMETRY_ENABLED": "false",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "SANIC_HOST": HOST,
            "TF_CPP_MIN_LOG_LEVEL": "3",
        }

    def run(self) -> None:
        self._job("Preparing the responder", "prepare", ["rasa_attune.launch.prepare"], Path.cwd())
        model = current_model(self._project) or self._train()
        with step("Starting Rasa, the actions and the desk"):
            services = self._start(model)
        self._welcome()
        while True:
            self._pause(0.5)
            for service in services:
                if news := service.tend(self._http):
                    say(news)

    def _train(self) -> Path:
        started, config = time.time(), read_yaml(self._project / "config.yml")
        scratch = self._settings.state / "training"
        arguments = ["rasa", "train", "--domain", domain(self._project), "--out", scratch]
        arguments += ["--fixed-model-name", "attune-up"]
        self._job("Training the assistant", "train", arguments, self._project)
        model = self._project / "models/attune-up.tar.gz"
        model.parent.mkdir(exist_ok=True)
        shutil.move(scratch / model.name, model)
        # An edit made while it trained leaves the model stale.
        started = named_at(self._project, config) or started
        os.utime(model, (started, started))
        return model

    def _job(self, title: str, name: str, arguments: Sequence[object], cwd: Path) -> None:
        with step(title) as report:
            child = Child(arguments, self._environment, self._logs / f"{name}.log", cwd)
            try:
                while child.exit_code is None:
                    self._pause(0.1)
                    for line in child.new_lines():
                        if found := _PROGRESS.search(line):
                            report(found[0])
            finally:
                child.stop()
            if child.exit_code:
                raise AttuneError(f"{title} failed: {child.failure()} (log: {child.log})")

    def _start(self, model: Path) -> list[Service]:
        rasa_port, actions_port = _spare_ports(2)
        rasa_url, actions_url = (f"http://{HOST}:{port}" for port in (rasa_port, actions_port))
        self._environment["ATTUNE_RASA_URL"] = rasa_url
        rasa_url_file(self._settings).write_text(rasa_url)
        rasa = ["rasa", "run", "--interface", HOST, "--port", rasa_port, "--model", model]
        rasa += ["--endpoints", self._endpoints(actions_url), "--credentials", self._credentials()]
        actions = ["rasa_sdk", "--actions", "actions", "--port", actions_port]
        desk = ["uvicorn", "--factory", "rasa_attune.desk.app:create_app", "--host", HOST]
        desk += ["--port", str(self._port), "--no-access-log", "--ws", "none"]
        desk += ["--timeout-graceful-shutdown", "6"]
        services = [
            self._service("The action server", "actions", actions, f"{actions_url}/health", 8),
            self._service("Rasa", "rasa", rasa, rasa_url, 60),
        ]
        # The desk comes last, so that it is healthy only when a whole turn can be served.
        self._await(services)
        services.append(self._service("The desk", "desk", desk, f"{self._url}/livez", 30))
        self._await(services)
        return services

    def _service(
        self, name: str, log: str, arguments: Sequence[object], health_url: str, patience: float
    ) -> Service:
        def start() -> Child:
            return Child(arguments, self._environment, self._logs / f"{log}.log", Path.cwd())

        service = Service(name, start, health_url, patience)
        self._running.callback(service.stop)
        return service

    def _await(self, services: Sequence[Service]) -> None:
        # Every service is asked each time, so that one's death shows while another is starting.
        while [service for service in services if not service.is_ready(self._http)]:
            self._pause(0.1)

    def _endpoints(self, actions_url: str) -> Path:
        """The project's endpoints, with the action server where this run has put it."""
        endpoints = read_yaml(self._project / "endpoints.yml")
        endpoints["action_endpoint"] = {"url": f"{actions_url}/webhook"}
        path = self._settings.state / "endpoints.yml"
        write_yaml(endpoints, path)
        return path

    def _credentials(self) -> Path:
        path = self._settings.state / "credentials.yml"
        path.write_text(credentials_with_desk(self._project), "utf-8")
        return path

    @property
    def _url(self) -> str:
        return f"http://{HOST}:{self._port}"

    def _welcome(self) -> None:
        if created := first_supervisor(self._settings):
            sign_in = "{}  password: {}  (shown only once)".format(*created)
        else:
            sign_in = "with your account; `attune user --help` adds one or resets a password"
        say(
            f"\nAttune is running. Ctrl-C stops it.\n"
            f"  Customer chat  {self._url}/\n"
            f"  Console        {self._url}/console\n"
            f"  Sign in        {sign_in}\n"
            f"  Logs           {self._logs}"
        )


def require_rasa() -> None:
    if sys.version_info[:2] != (3, 10):
        raise AttuneError(
            f"Rasa 3.6.21 needs Python 3.10, and this is {sys.version.split()[0]}. "
            "Install rasa-attune[rasa] in a Python 3.10 environment (`uv venv --python 3.10`)."
        )
    if not find_spec("rasa"):
        raise AttuneError("Rasa is not installed. Install Attune with its extra: rasa-attune[rasa]")


def _require_free(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        raise AttuneError(
            f"Cannot listen on port {port}: {os.strerror(error.errno or 0).lower()}. "
            "Choose another with --port."
        ) from None


def _spare_ports(count: int) -> list[int]:
    with ExitStack() as held:
        servers = [held.enter_context(socket.create_server((HOST, 0))) for _ in range(count)]
        return [server.getsockname()[1] for server in servers]
