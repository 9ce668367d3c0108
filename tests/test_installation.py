"""Attune as a user installs it, and Rasa's own commands in the checkout."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx
import pytest

from stack import ROOT, Stack, answers, eventually, free_port

pytestmark = pytest.mark.slow

RASA = Path(sys.executable).with_name("rasa")
WORRIED = "I'm really worried, I forgot my password and I can't get into my account"


def run(*command, cwd=ROOT, **options):
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, capture_output=True, text=True, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run("uv", "build", "--out-dir", folder)
    return next(folder.glob("*.whl"))


def test_the_wheel_has_one_top_level_package(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in names if "dist-info" not in name} == {"rasa_attune"}
    assert not [name for name in names if name.startswith("rasa_attune/actions/shop")]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_attune_holds_a_conversation(source, wheel, tmp_path):
    url = wheel.as_uri() if source == "wheel" else f"git+{ROOT.as_uri()}"
    # Installing from the checkout's folder keeps its `exclude-newer`.
    run("uv", "venv", "--python", sys.executable, tmp_path / "venv")
    run("uv", "pip", "install", "--python", tmp_path / "venv", f"rasa-attune[rasa] @ {url}")
    command = tmp_path / "venv/bin/attune"
    with Stack(
        tmp_path / "state", tmp_path, {"ATTUNE_RESPONDER__DEADLINE": "10"}, command
    ) as stack:
        chat = stack.http.post("/api/chats").json()

        def say(text):
            customer = {"Authorization": f"Bearer {chat['token']}"}
            path = f"/api/chats/{chat['id']}/messages"
            turn = stack.http.post(
                path, json={"id": str(hash(text)), "text": text}, headers=customer
            )
            return [message["text"] for message in turn.json()["messages"]]

        assert "cast-iron skillet" in say("Track order 10482")[-1]
        _acknowledgement, answer = say(WORRIED)
        assert "example.com/reset" in answer
        children = [stack.child(module) for module in ("rasa", "rasa_sdk", "uvicorn")]
    assert stack.process.returncode == 0
    assert not [child for child in children if child.is_running()]


def test_rasas_own_commands_work_in_the_checkout(tmp_path):
    environment = {**os.environ, "ATTUNE_STATE_DIR": str(tmp_path), "SANIC_HOST": "127.0.0.1"}
    environment["ATTUNE_RESPONDER__DEADLINE"] = "10"
    model = ["--model", tmp_path / "models"]
    run(RASA, "data", "validate")
    run(RASA, "train", "--out", tmp_path / "models")
    strictly = ["--stories", "tests", "--no-plot", "--fail-on-prediction-errors"]
    run(RASA, "test", *model, *strictly, "--out", tmp_path, env=environment)
    assert json.loads((tmp_path / "story_report.json").read_text())["accuracy"] == 1

    shell = [RASA, "shell", *model, "--port", free_port(), "--interface", "127.0.0.1"]
    assert "Visa" in run(*shell, input="Which cards do you accept?\n/stop\n", env=environment)

    ports = free_port(), free_port()
    rasa_url, actions_url = (f"http://127.0.0.1:{port}" for port in ports)
    endpoints = (ROOT / "endpoints.yml").read_text().replace("http://127.0.0.1:5055", actions_url)
    (tmp_path / "endpoints.yml").write_text(endpoints)
    commands = [
        [
            RASA,
            "run",
            *model,
            "-i",
            "127.0.0.1",
            "-p",
            ports[0],
            "--endpoints",
            tmp_path / "endpoints.yml",
        ],
        [RASA, "run", "actions", "-p", ports[1]],
    ]
    servers = [subprocess.Popen(list(map(str, c)), cwd=ROOT, env=environment) for c in commands]
    try:
        eventually(lambda: answers(rasa_url) and answers(f"{actions_url}/health"), 300)
        turn = {"sender": "a", "message": WORRIED}
        _acknowledgement, answer = httpx.post(
            f"{rasa_url}/webhooks/rest/webhook", json=turn, timeout=60
        ).json()
        assert "example.com/reset" in answer["text"]
    finally:
        for server in servers:
            server.kill()
            server.wait()
