import ast
import subprocess
import sys

import pytest

from stack import ROOT


def imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.split(".")[0]


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("bot", {"rasa", "rasa_sdk", "rasa_attune"}),
        ("components", {"rasa_sdk", "bot", "actions"}),
        ("actions", {"rasa", "bot", "components"}),
    ],
)
def test_a_layer_imports_only_what_it_may(folder, forbidden):
    paths = list((ROOT / folder).rglob("*.py"))
    assert paths
    assert not [(path, name) for path in paths for name in imported(path) if name in forbidden]


def modules_after(code):
    code = f"import sys; {code}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", code], text=True).split())


def test_the_command_line_starts_without_heavy_libraries():
    assert not modules_after("import rasa_attune.cli") & {"numpy", "torch", "sqlalchemy", "fastapi"}


def test_serving_on_a_cpu_needs_no_torch(emotion_model):
    code = "from rasa_attune import EmotionModel; EmotionModel.load(device='cpu').predict(['hi'])"
    assert not modules_after(code) & {"torch", "transformers", "rasa"}


def test_a_text_desk_loads_nothing_of_voice():
    heavy = {"av", "ctranslate2", "faster_whisper", "librosa"}
    assert not modules_after("import rasa_attune.cli, rasa_attune.desk.app") & heavy
