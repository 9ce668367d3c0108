"""Training in two processes."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from safetensors.numpy import load_file

from rasa_attune import EmotionModel
from stack import ATTUNE, attune, free_port
from tiny_models import write_messages

pytestmark = pytest.mark.slow


def test_two_processes_learn_what_one_would(tiny_settings, tmp_path):
    # Dropout would be drawn differently. An odd batch size gives the two unequal shares.
    values = tiny_settings("ensemble") | {"dropout": 0, "recurrent_size": 16, "augment": []}
    values |= {"epochs": 1, "batch_size": 401, "learning_rate": 0.003}
    options = [f"--set={name}={json.dumps(value)}" for name, value in values.items()]
    command = ["train", write_messages(tmp_path / "own.csv"), *options, "--out"]
    one, two = tmp_path / "one", tmp_path / "two"
    assert attune(*command, one).returncode == 0

    torchrun = [Path(sys.executable).with_name("torchrun"), "--nproc-per-node=2", "--no-python"]
    torchrun += ["--master-addr=127.0.0.1", f"--master-port={free_port()}"]
    done = subprocess.run([*torchrun, ATTUNE, *command, two], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("in 2 processes") == done.stdout.count("Wrote the model") == 1

    alone, shared = (load_file(folder / "weights.safetensors") for folder in (one, two))
    for name, value in alone.items():
        assert abs(shared[name] - value).mean() < 1e-3, name
    readings = [EmotionModel.load(f, "torch-cpu").predict(["awful sofa"])[0] for f in (one, two)]
    assert readings[1]["scores"] == pytest.approx(readings[0]["scores"], abs=0.01)
