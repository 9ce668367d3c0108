"""What is kept, reported and erased."""

import asyncio
import csv
import shutil
import sqlite3
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from handoff.test_access import SECRET, signed
from typer.testing import CliRunner

from rasa_attune.cli import app
from rasa_attune.desk import accounts, erasure
from rasa_attune.emotion.examples import read_examples
from rasa_attune.emotion.training.project import ProjectSettings
from rasa_attune.errors import AttuneError
from rasa_attune.escalation import schema
from rasa_attune.escalation.store import Store
from rasa_attune.settings import Settings
from stack import free_port


def everything_stored(office):
    with office.store.reading() as tx:
        rows = [tx.all(sa.select(table)) for table in schema.metadata.sorted_tables]
    files = [file.read_bytes() for file in office.settings.state.glob("attune.db*")]
    return repr([rows, files])


def test_the_migrations_build_the_schema(office):
    with office.store.reading() as tx:
        ours = {"include_name": lambda name, *_: name != "sqlite_sequence"}
        built = MigrationContext.configure(tx.connection, opts=ours)
        assert compare_metadata(built, schema.metadata) == []


def test_processes_that_start_together_migrate_once_and_make_one_supervisor(tmp_path):
    with ProcessPoolExecutor(3, get_context("spawn")) as pool:
        made = list(pool.map(accounts.first_supervisor, [Settings(state_dir=str(tmp_path))] * 3))
    assert made.count(None) == 2


def test_a_database_that_cannot_be_used_is_named_without_its_password(tmp_path):
    (tmp_path / "attune.db").write_text("not a database, and long enough to be read as one")
    for url in (
        None,
        f"postgresql://me:hunter2@127.0.0.1:{free_port()}/db",
        "mysql://me:hunter2@x",
    ):
        with pytest.raises(AttuneError, match="database_url") as refusal:
            Store(Settings(state_dir=str(tmp_path), database_url=url))
        assert "hunter2" not in str(refusal.value)


def test_charts(office):
    sue = office.staff("sue", "supervisor")
    office.customer("hello", "nlu_fallback").post("rating", {"score": 5})
    office.customer()
    office.wait(3600, sue)
    unhappy = office.customer("upset", "aggression")
    office.wait(40, sue)
    sue.do(sue.claim(unhappy.id), "needless")
    unhappy.post("rating", {"score": 2})
    figures = sue.ok("GET", "stats", days=1)
    assert figures["totals"] == {
        "chats": 2,
        "messages": 4,
        "escalations": 1,
        "needless": 1,
        "escalation_rate": 0.5,
        "fallback_rate": 0.25,
        "median_wait": 40,
        "p90_wait": 40,
        "mean_rating": 3.5,
    }
    assert [bucket["messages"] for bucket in figures["series"]] == [0] * 22 + [2, 2]
    assert figures["emotions"] == {"neutral": 3, "frustration": 1}
    assert (figures["reasons"], figures["ratings"]["2"]) == ({"aggression": 1}, 1)


def test_the_log_has_each_decision_and_action_but_no_words(office):
    sue, customer = (
        office.staff("sue", "supervisor"),
        office.customer("hi there", "aggression there"),
    )
    sue.do(sue.claim(customer.id), "messages", {"text": "hello there"})

    def actions(**filters):
        return [entry["action"] for entry in sue.ok("GET", "log", **filters)["entries"]]

    assert actions(chat_id=customer.id) == ["reply", "claim", "escalate", "answer"]
    assert actions(q="MODEL-1 scored") == ["escalate"]
    assert actions(q="there") == actions(q="%") == []
    last = sue.ok("GET", "log", kind="decision", limit=1)["entries"][0]
    assert actions(kind="decision", before=last["id"]) == ["answer"]


def test_exports_hold_no_formula(office):
    sue = office.staff("sue", "supervisor")
    office.rasa.turn("=1+1", "aggression")
    for name in ("log", "escalations"):
        rows = list(csv.DictReader(sue.call("GET", f"exports/{name}.csv").text.splitlines()))
        assert {row["chat_id"] for row in rows} - {""} == {"'=1+1"}
    assert rows[0]["opened_at"] == "2027-01-04T12:00:00+00:00"


def export_corrections(supervisor):
    """Into the working folder's project."""
    exported = Path("data/emotion/corrections.jsonl")
    exported.parent.mkdir(parents=True)
    exported.write_bytes(supervisor.call("GET", "exports/corrections.jsonl").content)


def test_corrections_export_without_personal_data(open_office, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    office = open_office(desk={"customer_secret": SECRET})
    said = "aggression ada@example.com, ask for lovelace, card 4111 1111 1111 1111"
    sue = office.staff("sue", "supervisor")
    customer = office.customer(said, signed=signed(name="Ada Lovelace"))

    def correct(seq=1, **labels):
        return sue.call("PUT", f"conversations/{customer.id}/messages/{seq}/correction", labels)

    assert correct(emotion="smug").status_code == correct(safety="yes").status_code == 422
    assert correct(2, emotion="joy").status_code == 409
    correct(emotion="anger", safety=True)
    assert not correct(aggressive=False, safety=None).json()["abusive"]
    export_corrections(sue)
    (example,) = read_examples(ProjectSettings().files())
    assert example.text == "aggression [EMAIL], ask for [NAME], card [CARD]"
    assert (example.emotion, example.flags) == ("anger", (0.0, None, None))


@pytest.mark.slow
@pytest.mark.parametrize("open_office", ["sqlite"], indirect=True)
def test_rasa_train_learns_from_exported_corrections(office, tmp_path, monkeypatch, emotion_model):
    pytest.importorskip("rasa")
    from rasa.core.agent import Agent
    from rasa.model_training import train_nlu

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ATTUNE_CACHE_DIR", str(tmp_path / "cache"))
    shutil.copytree(Path(__file__).with_name("project"), tmp_path, dirs_exist_ok=True)
    sue = office.staff("sue", "supervisor")
    said = [f"the {part} is on amber" for part in ("pump", "valve", "boiler", "press", "lathe")]
    for text in said:
        path = f"conversations/{office.customer(text).id}/messages/1/correction"
        sue.ok("PUT", path, {"emotion": "fear"})
    export_corrections(sue)

    agent = Agent.load(train_nlu("config.yml", "data", "models"))
    for text, before in zip(said, emotion_model.predict(said), strict=True):
        after = asyncio.run(agent.parse_message(text))["emotion"]
        assert after["scores"]["fear"] > before["scores"]["fear"] + 0.1


def test_a_reading_is_explained_once_by_the_model_that_made_it(office, monkeypatch):
    asked = []

    def explain(model, text, target, state):
        asked.append((model, target))
        return [(word, len(word)) for word in text.split()]

    sue, customer = office.staff("sue", "supervisor"), office.customer("aggression here")
    path = f"conversations/{customer.id}/messages/1/explanation"
    assert sue.call("GET", path).status_code == 409
    monkeypatch.setattr("rasa_attune.emotion.explain.explain", explain)
    for target in ({}, {}, {"target": "upset"}):
        assert sue.ok("GET", path, **target)["words"][1] == {"word": "here", "weight": 4}
    assert asked == [("model-1", "aggression"), ("model-1", "upset")]


def test_canned_replies(office):
    sue, ann = office.staff("sue", "supervisor"), office.staff("ann")
    reply = sue.ok("POST", "canned", {"title": "Hello", "text": "Hello, I am here to help."})
    assert ann.ok("GET", "canned") == {"replies": [reply]}
    sue.ok("DELETE", f"canned/{reply['id']}")
    assert ann.ok("GET", "canned") == {"replies": []}


def test_erasing_a_customer_leaves_no_trace_of_them(open_office):
    hook = {"webhook_url": f"http://127.0.0.1:{free_port()}", "webhook_secret": "s"}
    office = open_office(desk={"customer_secret": SECRET}, escalation=hook)
    sue, ada = office.staff("sue", "supervisor"), signed(sub="ada-77", name="Lovelace")
    chats = [office.customer(f"{first} zanzibar", signed=ada) for first in ("hello", "requested")]
    chats[1].post("contact", {"contact": "ada@example.com"})
    chats[0].speak(b"hello ragusa")
    other = office.customer("hello timbuktu")
    traces = ["zanzibar", "ada-77", "Lovelace", "ada@example.com", chats[0].id, chats[1].id]
    # The transcript, and the scripted audio.
    traces += ["ragusa", "asugar"]
    assert all(trace in everything_stored(office) for trace in traces)

    assert sue.ok("DELETE", "customers/ada-77") == {"chats": 2}
    left = everything_stored(office)
    assert [trace for trace in traces if trace in left] == []
    assert chats[0].send("hello").status_code == 401
    assert other.texts("customer") == ["hello timbuktu"]
    assert sue.call("DELETE", "customers/ada-77").status_code == 404


def test_erasing_fails_loudly_while_another_program_pins_the_text(office):
    if office.store.engine.name != "sqlite":
        pytest.skip("Only SQLite has a write-ahead log of its own to empty.")
    sue, customer = office.staff("sue", "supervisor"), office.customer("hello")

    @sa.event.listens_for(office.store.engine, "checkout")
    def wait_for_nobody(connection, *_):
        connection.execute("PRAGMA busy_timeout = 0")

    with closing(sqlite3.connect(office.settings.state / "attune.db")) as backup:
        backup.executescript("BEGIN; SELECT * FROM messages")
        refusal = sue.call("DELETE", f"conversations/{customer.id}")
    assert refusal.status_code == 409 and "-wal" in refusal.json()["detail"]


def test_a_turn_costs_the_database_no_more_in_a_long_chat_among_many(open_office):
    office = open_office(desk={"messages_per_minute": 1000})
    if office.store.engine.name != "sqlite":
        pytest.skip("It counts the steps of SQLite's virtual machine.")
    customer, steps = office.customer("hello"), []

    @sa.event.listens_for(office.store.engine, "checkout")
    def count_steps(connection, *_):
        connection.set_progress_handler(lambda: steps.append(1), 1)

    def cost():
        after = customer.view()["messages"][-1]["seq"]
        steps.clear()
        customer.say("hello")
        customer.view(after=after)
        office.rasa.turn("rest", "hello")
        return len(steps)

    cost()
    early = cost()
    for number in range(40):
        for chat_id in (customer.id, "rest"):
            office.rasa.turn(chat_id, "hello")
        office.rasa.turn(f"other {number}", "aggression")
    assert cost() < early * 1.05


def test_retention_spares_recent_chats_and_open_cases(open_office):
    office = open_office(escalation={"retention_days": 30})
    old, waiting = office.customer("hello"), office.customer("requested")
    old.speak(b"hello ragusa")
    office.now += 31 * 86400
    recent = office.customer("hello")
    asyncio.run(erasure.erase_expired(office.store, office.rasa))
    assert [chat.send("hi").status_code for chat in (old, waiting, recent)] == [401, 200, 200]
    assert "asugar" not in everything_stored(office)


def test_the_user_and_erase_commands(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        done = CliRunner().invoke(app, [*arguments, "--state-dir", str(tmp_path)])
        return str(done.exception) if done.exit_code else done.stdout.strip()

    store = Store(Settings(state_dir=str(tmp_path)))
    first = run("user", "add", "ann", "--role", "agent")
    assert accounts.password_matches(store, "ann", first, "here")
    assert accounts.identify(store, run("user", "token", "ann")).role == "agent"
    assert accounts.password_matches(store, "ann", run("user", "password", "ann"), "here")
    assert run("user", "list") == "ann\tagent\toffline"
    assert run("user", "remove", "ann") == "Removed ann."
    assert run("user", "token", "ann") == "There is no account named 'ann'."
    assert run("erase", "--chat", "x") == "There is no such chat. Nothing was erased."
