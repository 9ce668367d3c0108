"""Each architecture, from config.yml through `rasa train` to a live bot that answers."""

import os
import shutil
import subprocess
import sys

import httpx
import pytest

from rasa_attune.emotion.architectures import FOR_TEXT
from rasa_attune.emotion.training import dataset
from rasa_attune.emotion.training.corpus import shipped_corpus
from rasa_attune.yaml_files import write_yaml
from stack import answers, eventually, free_port
from tiny_models import write_messages

pytestmark = pytest.mark.slow

BOT = {
    "version": "3.1",
    "nlu": [{"intent": "report", "examples": "- sofa\n- lamp\n"}],
    "rules": [{"rule": "answer", "steps": [{"intent": "report"}, {"action": "utter_noted"}]}],
}
DOMAIN = {"version": "3.1", "intents": ["report"], "responses": {"utter_noted": [{"text": "Ok."}]}}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One `rasa run` for all, with no hub and an empty cache. It starts while the first trains."""
    folder, port = tmp_path_factory.mktemp("server"), free_port()
    alone = {"HF_HUB_OFFLINE": "1", "ATTUNE_CACHE_DIR": str(folder / "cache")}
    (folder / "credentials.yml").write_text("rest:\n")
    command = [sys.executable, "-m", "rasa", "run", "--enable-api", "-i", "127.0.0.1", "-p", port]
    with (
        subprocess.Popen(list(map(str, command)), cwd=folder, env=os.environ | alone) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=300, trust_env=False) as client,
    ):
        yield client
        process.kill()


@pytest.mark.parametrize("architecture", FOR_TEXT)
def test_it_trains_and_then_serves_from_the_archive_alone(
    architecture, server, tiny_settings, tmp_path, monkeypatch
):
    import rasa

    # Our whole corpus would add minutes.
    sample = [rows[:: len(rows) // 10] for rows in shipped_corpus()]
    monkeypatch.setattr(dataset, "shipped_corpus", lambda: sample)
    project = tmp_path / "project"
    (project / "data/emotion").mkdir(parents=True)
    monkeypatch.chdir(project)
    monkeypatch.setenv("ATTUNE_CACHE_DIR", str(project / "cache"))
    write_messages(project / "data/emotion/own.csv")
    classifier = {"name": "rasa_attune.components.EmotionClassifier", **tiny_settings(architecture)}
    classifier |= {"labels": ["joy", "anger"], "epochs": 8, "patience": 8, "batch_size": 8}
    config = {"recipe": "default.v1", "language": "en", "assistant_id": "test"}
    config["pipeline"] = [{"name": "KeywordIntentClassifier"}, classifier]
    config["policies"] = [{"name": "RulePolicy"}]
    for name, values in {"config.yml": config, "domain.yml": DOMAIN, "data/bot.yml": BOT}.items():
        write_yaml(values, project / name)
    archive = rasa.train("domain.yml", "config.yml", ["data"], str(tmp_path / "models")).model

    monkeypatch.chdir(tmp_path)
    shutil.rmtree(project)
    eventually(lambda: answers(server.base_url), 300)
    server.put("/model", json={"model_file": archive}).raise_for_status()
    assert archive.endswith(server.get("/status").json()["model_file"])
    assert not project.exists()

    def turn(text):
        message = {"sender": architecture, "message": text}
        [reply] = server.post("/webhooks/rest/webhook", json=message).json()
        tracker = server.get(f"/conversations/{architecture}/tracker").json()
        return reply["text"], tracker["latest_message"]["emotion"]["emotion"]

    assert turn("the sofa is lovely") == ("Ok.", "joy")
    assert turn("the sofa is awful") == ("Ok.", "anger")
