"""`attune init` on projects as people really lay them out."""

import os
import shutil
import sys
from importlib.metadata import requires

import pytest
from existing.bots import rasa_init
from hypothesis import given
from hypothesis import strategies as st

from rasa_attune import AttuneError
from rasa_attune.launch.launcher import require_rasa
from rasa_attune.project.fit import cautions
from rasa_attune.project.layout import why_no_project
from rasa_attune.project.plugin import edits, require_plugin
from rasa_attune.project.reference import write_files
from rasa_attune.project.slots import SLOTS
from rasa_attune.project.yaml_edits import with_items
from rasa_attune.yaml_files import dump_yaml, parse_yaml, read_yaml
from stack import NO_VOICE, ROOT, attune, free_port

CLASSIFIER = {"name": "rasa_attune.components.EmotionClassifier"}
POLICY = {"name": "rasa_attune.components.CarePolicy"}
STORE = "rasa_attune.components.CareTrackerStore"
ACTIONS = ["action_acknowledge", "action_escalate"]


@pytest.fixture
def project(tmp_path):
    return rasa_init(tmp_path / "bot")


def files(project):
    return {path: path.read_bytes() for path in project.rglob("*") if path.is_file()}


def add(project, slots=False):
    write_files(project, {edit.name: edit.after.encode() for edit in edits(project, slots)})
    assert not edits(project, slots)


def test_the_rasa_init_bot_only_gains_lines_and_a_second_run_changes_nothing(project):
    before = files(project)
    with pytest.raises(AttuneError, match="does not name EmotionClassifier"):
        require_plugin(project)
    shown = attune("init", project, "--dry-run").stdout
    assert files(project) == before
    assert attune("init", project).stdout.startswith(shown)
    assert "+  - name: rasa_attune.components.CarePolicy" in shown
    assert not [line for line in shown.splitlines() if line[0] == "-" and line[:3] != "---"]
    require_plugin(project)

    config = read_yaml(project / "config.yml")
    assert "DIETClassifier" in str(config["pipeline"][:-1])
    assert (config["pipeline"][-1], config["policies"][-1]) == (CLASSIFIER, POLICY)
    after = files(project)
    assert "Nothing changed" in attune("init", project).stdout
    assert files(project) == after


@pytest.mark.parametrize(
    "pipeline",
    [
        "pipeline:\n- name: A  # first\n  depth:\n",
        "pipeline:\n    -   name: A\n        note: |\n          two\n          lines\n\n# next\n",
        "pipeline: [{name: A}]\n",
        "pipeline: &steps\n  - name: A\n    sizes: [1, 2]\n",
        "\ufeffpipeline:\r\n  - name: A\r\n",
        "pipeline:\n  - name: Ä😀",
    ],
)
def test_a_pipeline_keeps_its_steps_in_any_layout(project, pipeline):
    (project / "config.yml").write_bytes(pipeline.encode())
    steps = read_yaml(project / "config.yml")["pipeline"]
    add(project)
    assert read_yaml(project / "config.yml")["pipeline"] == [*steps, CLASSIFIER]
    written = (project / "config.yml").read_bytes().decode()
    assert written.startswith(pipeline[:18])
    assert ("\r" in written) == ("\n" not in written.replace("\r\n", "")) == ("\r" in pipeline)


_WORDS = st.text("abc #:-'", max_size=6)
_VALUES = st.recursive(
    _WORDS | st.integers() | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_WORDS, inner, max_size=3),
    max_leaves=6,
)


@given(st.lists(st.dictionaries(st.just("name"), _VALUES, min_size=1), max_size=3), _VALUES)
def test_appending_changes_nothing_else(items, following):
    text = with_items(dump_yaml({"list": items, "next": following}), "list", [CLASSIFIER])
    assert parse_yaml(text, "") == {"list": [*items, CLASSIFIER], "next": following}


@pytest.mark.parametrize(
    "store",
    [
        "tracker_store:\n    type: redis  # ours\n    url: ${REDIS_HOST}\n",
        "tracker_store: {type: redis, url: '${REDIS_HOST}'}  # ours\n",
    ],
)
def test_a_tracker_store_of_its_own_is_kept_inside_ours(project, store):
    (project / "endpoints.yml").write_text(f"{store}action_endpoint:\n  url: http://a/webhook\n")
    add(project)
    assert read_yaml(project / "endpoints.yml") == {
        "tracker_store": {"type": STORE, "store": {"type": "redis", "url": "${REDIS_HOST}"}},
        "action_endpoint": {"url": "http://a/webhook"},
    }
    assert "# ours" in (project / "endpoints.yml").read_text()


def test_a_split_domain_gets_a_file_and_a_single_actions_module_an_import(project):
    (project / "domain").mkdir()
    (project / "domain.yml").rename(project / "domain/main.yml")
    shutil.rmtree(project / "actions")
    (project / "actions.py").write_text("OURS = 1")
    (project / "credentials.yml").unlink()
    add(project)
    assert read_yaml(project / "domain/attune.yml") == {"version": "3.1", "actions": ACTIONS}
    assert (project / "actions.py").read_text().startswith("OURS = 1\n\nimport rasa_attune.actions")
    assert (project / "credentials.yml").read_text().startswith("rest:\n")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("domain.yml", b"actions: [a\n", r"domain.yml, line 2: not valid YAML"),
        ("domain.yml", b"actions: action_a\n", "`actions` should be a list"),
        ("endpoints.yml", b"{lock_store: {type: redis}}\n", "cannot edit safely"),
        ("credentials.yml", "# caf\xe9\nrest:\n".encode("cp1252"), "is not UTF-8"),
        ("endpoints.yml", b"action_endpoint:\n  url:\n", "has no `url`"),
        ("config.yml", b"recipe: graph.v1\n", "uses the recipe graph.v1"),
        ("config.yml", b"pipeline: [{name: ours.EmotionClassifier}]\n", "Rename that class"),
        ("actions/own.py", b"def name(self):\n  return 'action_escalate'", "Rename yours"),
    ],
)
def test_a_file_that_cannot_be_edited_leaves_all_as_they_were(project, name, content, cause):
    (project / name).write_bytes(content)
    before = files(project)
    assert cause in attune("init", project).stderr
    assert files(project) == before


def test_lists_left_to_rasa_get_what_rasa_would_have_used(project):
    from rasa.engine.recipes.default_recipe import DefaultV1Recipe

    add(project)
    ours = read_yaml(project / "config.yml")
    for key, steps in DefaultV1Recipe.complete_config({}, {"pipeline", "policies"}).items():
        assert ours[key][:-1] == steps


def test_a_classifier_with_a_like_name_is_not_taken_for_ours(project):
    (project / "config.yml").write_text("pipeline: [{name: ours.MyEmotionClassifier}]")
    add(project)
    assert read_yaml(project / "config.yml")["pipeline"][1:] == [CLASSIFIER]


@pytest.mark.parametrize(
    "slots",
    [
        "",
        "slots:\n",
        "slots: {}\n",
        "slots: {city: {type: text}}\n",
        "slots:\r\n    city:\r\n        type: text  # ours\r\n\r\n# next\r\n",
        "slots:\n  attune_trend: {type: text}\n",
    ],
)
def test_slots_are_declared_on_request_beside_the_bots_own(project, slots):
    (project / "domain.yml").write_bytes(f"{slots}intents: [greet]\n".encode())
    own = read_yaml(project / "domain.yml").get("slots", {})
    add(project)
    assert read_yaml(project / "domain.yml").get("slots", {}) == own
    add(project, slots=True)
    assert read_yaml(project / "domain.yml")["slots"] == SLOTS | own


@pytest.mark.parametrize(
    ("usual", "moved"),
    [
        ("config.yml", "config.yaml"),
        ("config.yml", "configs/live.yml"),
        ("domain.yml", "data/domain.yml"),
    ],
)
def test_a_file_under_another_name_is_pointed_out_and_a_link_will_do(project, usual, moved):
    (project / moved).parent.mkdir(exist_ok=True)
    (project / usual).rename(project / moved)
    assert f"has no {usual}, only {moved}." in why_no_project(project)
    (project / usual).symlink_to(moved)
    add(project)
    assert (project / usual).is_symlink()


def test_another_language_and_data_outside_data_are_warned_of(project):
    assert not list(cautions(project))
    (project / "config.yml").write_text("language: de")
    (project / "faq").mkdir()
    (project / "data/nlu.yml").rename(project / "faq/questions.yml")
    language, data = attune("init", project).stderr.splitlines()
    assert "`language: de`, and Attune reads and writes English only" in language
    assert "`rasa train --data data faq`" in data


def test_an_empty_folder_gets_the_reference_assistant_and_no_other_is_touched(tmp_path):
    assert attune("init", tmp_path / "shop").returncode == 0
    for name in ["domain.yml", "attune.yml", "data/nlu.yml", "actions/shop/orders.json"]:
        assert (tmp_path / "shop" / name).read_bytes() == (ROOT / name).read_bytes()
    assert not edits(tmp_path / "shop")
    assert "is not empty" in attune("init", tmp_path).stderr


def test_the_doctor_gives_a_remedy_for_each_fault(project, emotion_model):
    (project / "attune.yml").write_text(
        f"rasa_url: http://127.0.0.1:{free_port()}\nresponder: {{generator: none}}"
    )
    # What pip picks, without a word, on a Python that is too new for Rasa 3.
    (old := project / "site/rasa-1.10.2.dist-info").mkdir(parents=True)
    (old / "METADATA").write_text("Name: rasa\nVersion: 1.10.2\n")
    environment = {**os.environ, **NO_VOICE, "PYTHONPATH": str(old.parent)}
    done = attune("doctor", "--servers", cwd=project, env=environment)
    found = {line.split()[1]: line for line in done.stdout.splitlines()}
    assert done.returncode == 1
    assert [subject for subject, line in found.items() if line.startswith("FAULT")] == [
        "Versions",
        "Project",
        "Model",
        "Rasa",
        "Actions",
    ]
    assert "CarePolicy in config.yml" in found["Project"]
    assert "rasa is 1.10.2, and Attune needs ==3.6.21. Install" in found["Versions"]
    assert emotion_model.spec.version in found["Classifier"]


def test_an_unsupported_python_gets_an_error_and_never_an_older_rasa(monkeypatch):
    assert 'rasa==3.6.21; extra == "rasa"' in requires("rasa-attune")
    monkeypatch.setattr(sys, "version_info", (3, 12, 0))
    with pytest.raises(AttuneError, match=r"needs Python 3\.10"):
        require_rasa()
