"""The bots that are timed: ours, ours on transformers alone, and the one from `rasa init`."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from rasa_attune.emotion.reading import Reading
from rasa_attune.hub import built, fetch
from rasa_attune.project.reference import write_reference
from rasa_attune.respond.local import BASE_MODEL, SHIPPED_ADAPTER
from rasa_attune.yaml_files import read_yaml, write_yaml
from tests.stack import ROOT, Stack, answers, eventually, free_port

PEER_COMPONENT = "benchmarks.speed.peer_component.EmotionClassifier"
QUIET = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
os.environ["RASA_TELEMETRY_ENABLED"] = "false"


def rasa(*arguments: str, cwd: Path) -> None:
    subprocess.run([sys.executable, "-m", "rasa", *arguments], cwd=cwd, check=True, **QUIET)


@contextmanager
def ours() -> Iterator[Stack]:
    one_address = {"ATTUNE_DESK__CHATS_PER_MINUTE": "100000"}
    with TemporaryDirectory() as state, Stack(state, environment=one_address) as stack:
        yield stack


@contextmanager
def on_transformers(readings: Mapping[str, Reading]) -> Iterator[Stack]:
    """The same bot, prompt, guard and tuned weights. Its decoding is greedy, which is less work."""
    with TemporaryDirectory() as folder:
        write_reference(project := Path(folder) / "bot")
        (project / "readings.json").write_text(json.dumps(readings))
        config = read_yaml(project / "config.yml")
        config["pipeline"][-1] = {"name": PEER_COMPONENT}
        write_yaml(config, project / "config.yml")
        environment = {
            "PYTHONPATH": str(ROOT),
            "ATTUNE_RESPONDER__GENERATOR": "transformers",
            "ATTUNE_RESPONDER__MODEL": str(built("peer-generator", _merge)),
            "ATTUNE_RESPONDER__STRATEGY": "concatenation",
            "ATTUNE_RESPONDER__DEADLINE": "30",
        }
        with Stack(Path(folder) / "state", project, environment) as stack:
            yield stack


@contextmanager
def from_rasa_init() -> Iterator[str]:
    project = built("peer-rasa-init", lambda folder: rasa("init", "--no-prompt", cwd=folder))
    url = f"http://127.0.0.1:{(port := free_port())}"
    command = [sys.executable, "-m", "rasa", "run", "-i", "127.0.0.1", "-p", str(port)]
    server = subprocess.Popen(command, cwd=project, **QUIET)
    try:
        eventually(lambda: answers(url), 300)
        yield url
    finally:
        server.kill()
        server.wait()


def _merge(folder: Path) -> None:
    from peft import PeftModel
    from transformers import AutoModelForCausalLM, AutoTokenizer

    base = AutoModelForCausalLM.from_pretrained(fetch(BASE_MODEL), dtype="float32")
    PeftModel.from_pretrained(base, SHIPPED_ADAPTER).merge_and_unload().save_pretrained(folder)
    AutoTokenizer.from_pretrained(fetch(BASE_MODEL)).save_pretrained(folder)
