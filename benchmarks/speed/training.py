"""`rasa train` with nothing to fine-tune, and nothing in Rasa's cache."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.bots import rasa
from benchmarks.speed.messages import Messages
from benchmarks.speed.timing import seconds
from rasa_attune import EmotionModel
from rasa_attune.embedding import SentenceEncoder
from rasa_attune.project.reference import write_reference
from rasa_attune.yaml_files import read_yaml, write_yaml


def run(_: Messages) -> None:
    # The base models are downloaded and built first.
    EmotionModel.load()
    SentenceEncoder.load()
    ours = _train({})
    # With no pipeline Rasa takes its default. It is spared its default policies.
    theirs = _train({"pipeline": None, "policies": [{"name": "RulePolicy"}]})
    print(f"rasa train: {ours:.0f} s; Rasa's default pipeline {theirs:.0f} s; {theirs / ours:.1f}x")


def _train(changes: dict[str, object]) -> float:
    with TemporaryDirectory() as folder:
        write_reference(project := Path(folder) / "bot")
        write_yaml(read_yaml(project / "config.yml") | changes, project / "config.yml")
        return seconds(rasa, "train", cwd=project)
