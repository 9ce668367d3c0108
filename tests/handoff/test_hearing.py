"""The process that hears voice notes: its priority, its faults and its end."""

import asyncio
import os
import re
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import pytest
from handoff.people import Customer

from rasa_attune.desk import hearing
from rasa_attune.desk.hearing import Hearer
from rasa_attune.escalation.errors import Busy, Conflict, Invalid, TooLarge
from rasa_attune.voice.settings import VoiceSettings, has_voice
from stack import WITH_VOICE, answers, attune, eventually, free_port

SCRIPTED = str(Path(__file__).with_name("scripted_worker.py"))


@asynccontextmanager
async def running(model):
    hearer = Hearer(VoiceSettings(enabled=True, model=str(model)), [SCRIPTED])

    async def keep():
        while True:
            await hearer.keep()

    keeping = asyncio.create_task(keep())
    try:
        yield hearer
    finally:
        keeping.cancel()
        with suppress(asyncio.CancelledError):
            await keeping


def test_the_worker_gives_way_survives_bad_notes_and_is_replaced(tmp_path, monkeypatch):
    async def scene():
        async with running(tmp_path) as hearer:
            said = [b"one", b"two" * 1_000_000, b"three"]
            notes = await asyncio.gather(*map(hearer.hear, said))
            assert [note.mp3 for note in notes] == said
            first = notes[0].tone
            assert first["nice"] == 19 and first["pid"] != os.getpid()
            for data, error, cause in [
                (b"silent", Invalid, "It is silent"),
                (b"long", TooLarge, "It is long"),
                (b"odd", Invalid, "could not be heard"),
            ]:
                with pytest.raises(error, match=cause):
                    await hearer.hear(data)
            assert (await hearer.hear(b"four")).tone == first

            both = map(hearer.hear, [b"crash", b"five"])
            faults = await asyncio.gather(*both, return_exceptions=True)
            assert list(map(type, faults)) == [Conflict, Busy]
            second = (await hearer.hear(b"five")).tone
            with monkeypatch.context() as patch, pytest.raises(Conflict):
                patch.setattr(hearing, "_HUNG_SECONDS", 0.1)
                await hearer.hear(b"hang")
            last = await hearer.hear(b"six")
            assert last.text == "six"
        return {first["pid"], second["pid"], last.tone["pid"]}

    workers = asyncio.run(scene())
    assert len(workers) == 3 and not any(map(psutil.pid_exists, workers))


def test_models_that_cannot_load_are_logged_and_tried_again(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(hearing, "_RELOAD_SECONDS", 0)

    async def scene():
        async with running(tmp_path / "model") as hearer:
            with pytest.raises(Conflict, match="type your message"):
                await hearer.hear(b"hello")
            assert not hearer.available
            (tmp_path / "model").mkdir()
            while not hearer.available:
                await asyncio.sleep(0.05)
            assert (await hearer.hear(b"hello")).text == "hello"

    asyncio.run(asyncio.wait_for(scene(), 120))
    assert caplog.text.count("Cannot download the model.") == 1


def test_the_worker_ends_when_its_desk_is_gone(tmp_path):
    command = [sys.executable, SCRIPTED, f'{{"model": "{tmp_path}"}}']
    assert subprocess.run(command, input=b"", capture_output=True, timeout=120).returncode == 0


def test_the_desk_imports_no_voice_model():
    code = "import sys, rasa_attune.desk.app, rasa_attune.launch.checks; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"av", "torch", "faster_whisper", "rasa_attune.voice.listener"}


@contextmanager
def desk_process(folder, environment):
    port = free_port()
    url, log = f"http://127.0.0.1:{port}", folder / "desk.log"
    command = [sys.executable, "-m", "uvicorn", "--factory", "rasa_attune.desk.app:create_app"]
    with log.open("w") as output:
        desk = subprocess.Popen(
            [*command, "--port", str(port), "--ws", "none"],
            cwd=folder,
            env={**os.environ, "ATTUNE_RASA_URL": f"http://127.0.0.1:{free_port()}", **environment},
            stderr=output,
        )
    try:
        eventually(lambda: answers(f"{url}/readyz"), 120)
        yield httpx.Client(base_url=url, timeout=60, trust_env=False), log
    finally:
        desk.kill()
        desk.wait()


@pytest.mark.slow
def test_with_no_network_or_no_extra_a_real_desk_still_takes_text(tmp_path):
    offline = {"HF_HOME": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    with desk_process(tmp_path, WITH_VOICE | offline) as (http, log):
        eventually(lambda: http.get("/api/site").json()["voice"] is None, 300)
        customer = Customer(http)
        assert customer.speak(b"audio").status_code == 409
        assert customer.send("hello").status_code == 200
    cause = "Cannot download" if has_voice() else "rasa-attune[voice]"
    assert cause in log.read_text()
    found = attune("doctor", cwd=tmp_path, env=os.environ | WITH_VOICE | offline).stdout
    assert re.search(rf"FAULT +Voice .*{re.escape(cause)}", found)
