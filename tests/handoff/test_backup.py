"""Backups, between both kinds of database and from earlier schemas."""

import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa
from handoff.office import recorded

from rasa_attune.errors import AttuneError
from rasa_attune.escalation import schema
from rasa_attune.escalation.backup import back_up, restore
from stack import attune


def rows(office):
    with office.store.reading() as tx:
        tables = schema.metadata.sorted_tables
        return {t.name: tx.all(sa.select(t).order_by(*t.primary_key)) for t in tables}


@pytest.fixture
def saved(office, tmp_path):
    customer, sam = office.customer("hello ☃ \\", "aggression"), office.staff("sam")
    sam.do(sam.claim(customer.id), "messages", {"text": "I am here."})
    customer.speak(b"thank you")
    office.store.save_meter()
    file = tmp_path / "desk.backup"
    assert back_up(office.store, file) == 1
    return file, rows(office), customer, sam


def test_a_restored_desk_is_the_same_and_goes_on(saved, open_office):
    file, before, customer, sam = saved
    assert file.stat().st_mode & 0o077 == 0
    office = open_office()
    assert restore(office.store, file, replace=False) == 1
    assert rows(office) == before
    customer.http = sam.http = office.http
    assert customer.texts("agent") == ["I am here."]
    note = customer.view()["messages"][-1]
    assert sam.call("GET", f"conversations/{customer.id}/messages/{note['seq']}/audio").content == (
        recorded(b"thank you")
    )
    assert sam.case(office.customer("aggression").id)["id"] == 2


@pytest.mark.parametrize(
    ("version", "lacks"), [("0001", ["counters", "recordings"]), ("0002", ["recordings"])]
)
def test_a_backup_from_an_earlier_schema_restores(saved, open_office, version, lacks):
    file, before, *_ = saved
    with closing(sqlite3.connect(file)) as old:
        dropped = "".join(f"DROP TABLE {table}; " for table in lacks)
        old.executescript(f"{dropped}UPDATE alembic_version SET version_num = '{version}'")
    unchanged, office = file.read_bytes(), open_office()
    restore(office.store, file, replace=False)
    assert rows(office) == before | {table: [] for table in lacks}
    assert file.read_bytes() == unchanged


def test_nothing_is_overwritten_unasked(saved, office):
    file, before, *_ = saved
    office.customer("later")
    with pytest.raises(AttuneError, match="exists"):
        back_up(office.store, file)
    with pytest.raises(AttuneError, match="--replace"):
        restore(office.store, file, replace=False)
    assert len(rows(office)["chats"]) == 2
    restore(office.store, file, replace=True)
    assert rows(office) == before


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda whole: b"", "not a backup"),
        (lambda whole: b"text,emotion\n" * 20, "not a database"),
        (lambda whole: whole[: len(whole) // 2], "malformed|damaged"),
    ],
)
def test_a_bad_backup_changes_nothing(saved, office, spoil, cause):
    file, before, *_ = saved
    file.write_bytes(spoil(file.read_bytes()))
    with pytest.raises(AttuneError, match=cause):
        restore(office.store, file, replace=True)
    assert rows(office) == before


def test_the_commands_move_a_desk_to_another_folder(tmp_path):
    old, new, file = tmp_path / "old", tmp_path / "new", tmp_path / "desk.backup"
    assert "holds no database" in attune("backup", file, "--state-dir", old).stderr
    attune("user", "add", "ann", "--state-dir", old, input="")
    assert attune("backup", file, "--state-dir", old).returncode == 0
    assert attune("restore", file, "--state-dir", new).returncode == 0
    assert "ann" in attune("user", "list", "--state-dir", new).stdout
