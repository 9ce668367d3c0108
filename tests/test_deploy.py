"""The Compose file, as Docker Compose itself reads it. No image is built."""

import json
import os
import re
import shutil
import subprocess

import pytest

from rasa_attune.settings import load_settings
from stack import ROOT

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("docker-compose"), reason="needs docker-compose"),
]
SECRETS = dict.fromkeys(["POSTGRES_PASSWORD", "ATTUNE_SECRET", "METRICS_TOKEN"], "0123456789abcdef")


def compose(secrets):
    command = ["docker-compose", "--env-file", os.devnull, "config", "--format", "json"]
    environment = {"PATH": os.environ["PATH"], **secrets}
    return subprocess.run(
        command, cwd=ROOT / "deploy", env=environment, capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def services():
    done = compose(SECRETS)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["services"]


def test_only_the_desk_is_published(services):
    published = {name: s["ports"][0]["host_ip"] for name, s in services.items() if "ports" in s}
    assert published == {"desk": "127.0.0.1"}
    assert "--enable-api" not in (ROOT / "deploy/rasa.Dockerfile").read_text().split("\nCMD")[-1]


@pytest.mark.parametrize("missing", SECRETS)
def test_no_secret_has_a_default(missing):
    done = compose({name: value for name, value in SECRETS.items() if name != missing})
    assert done.returncode and missing in done.stderr


@pytest.mark.parametrize("name", ["desk", "rasa-a", "rasa-b", "actions"])
def test_each_service_has_its_stage_valid_settings_and_a_route_to_what_it_names(
    services, name, monkeypatch
):
    service = services[name]
    dockerfile = (ROOT / service["build"]["dockerfile"]).read_text()
    assert "target" not in service["build"] or f" AS {service['build']['target']}\n" in dockerfile
    for variable, value in service.get("environment", {}).items():
        monkeypatch.setenv(variable, value)
        for host in re.findall(r"://(?:[^@/,]*@)?([\w-]+)", value):
            assert set(services[host]["networks"]) & set(service["networks"])
    assert bool(load_settings().redis_url) == (name != "actions")


def test_voice_is_built_into_the_desk_only_when_asked_for(services):
    asked = json.loads(compose(SECRETS | {"VOICE": "true"}).stdout)["services"]
    assert [s["desk"]["build"]["args"]["VOICE"] for s in (services, asked)] == ["false", "true"]
    assert "\nARG VOICE=false\n" in (ROOT / "deploy/server.Dockerfile").read_text()
