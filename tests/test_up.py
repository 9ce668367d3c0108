import os
import socket
import time

import psutil
import pytest

from rasa_attune.launch.address import with_running_rasa
from rasa_attune.project.layout import current_model, named_at
from rasa_attune.project.reference import write_reference
from rasa_attune.settings import load_settings
from stack import answers, attune, eventually, free_port


def test_it_prints_where_to_go(stack):
    assert f"{stack.url}/console" in stack.output
    assert "password: " in stack.output
    assert stack.http.get("/healthz").status_code == 200


def test_everything_listens_on_loopback_with_telemetry_off(stack):
    for child in map(stack.child, ["rasa", "rasa_sdk", "uvicorn"]):
        listening = [c for c in child.net_connections() if c.status == psutil.CONN_LISTEN]
        assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}
        assert child.environ()["RASA_TELEMETRY_ENABLED"] == "false"


def test_a_child_that_dies_is_restarted(stack):
    killed = stack.child("uvicorn")
    killed.kill()
    eventually(lambda: (child := stack.child("uvicorn")) and child != killed)
    assert eventually(lambda: answers(f"{stack.url}/healthz"))
    assert "The desk stopped; restarting it" in stack.output


def test_other_commands_find_its_rasa(stack, tmp_path):
    assert with_running_rasa(load_settings(stack.state)).rasa_url == stack.rasa_url
    assert with_running_rasa(idle := load_settings(tmp_path)) == idle


def one_line_of(done):
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    return line


def test_a_taken_port_is_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = attune("up", "--port", taken.getsockname()[1], cwd=tmp_path)
    assert one_line_of(done).endswith("already in use. Choose another with --port.")


def test_a_state_folder_in_use_is_one_line(stack):
    done = attune("up", "--port", free_port(), "--state-dir", stack.state)
    assert "Another `attune up`" in one_line_of(done)


def test_a_failed_download_is_one_line(tmp_path):
    empty = {"HF_HOME": str(tmp_path / "hub"), "ATTUNE_CACHE_DIR": str(tmp_path / "cache")}
    done = attune(
        "up",
        "--port",
        free_port(),
        cwd=tmp_path,
        env={**os.environ, **empty, "HF_HUB_OFFLINE": "1"},
    )
    assert "Cannot download HuggingFaceTB/" in one_line_of(done)


@pytest.mark.parametrize(
    "change",
    [
        lambda project: (project / "domain.yml").write_text("intents: []"),
        lambda project: (project / "data/rules.yml").unlink(),
        lambda project: (project / "data/emotion").mkdir(),
    ],
)
def test_a_model_is_stale_after_any_change_to_its_sources(tmp_path, change):
    write_reference(tmp_path)
    assert current_model(tmp_path) is None
    (tmp_path / "models").mkdir()
    (model := tmp_path / "models/a.tar.gz").touch()
    # File times move in ticks of some milliseconds.
    time.sleep(0.03)
    write_reference(tmp_path)
    (tmp_path / "attune.yml").write_text("# needs no retraining")
    assert current_model(tmp_path) == model
    change(tmp_path)
    assert current_model(tmp_path) is None


@pytest.mark.parametrize(
    ("now", "by_rasa"),
    [
        ("language: en\nassistant_id: new", True),
        ("language: en", False),
        ("language: de\nassistant_id: new", False),
    ],
)
def test_the_name_that_rasa_gives_a_bot_is_told_from_an_edit(tmp_path, now, by_rasa):
    (config := tmp_path / "config.yml").write_text(now)
    assert named_at(tmp_path, {"language": "en"}) == (config.stat().st_ctime if by_rasa else None)
