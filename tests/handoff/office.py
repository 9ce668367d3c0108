"""The real desk and store in this process, on a clock that tests move, with a scripted bot.

Only Rasa, the voice models and the network are stood in for: test_rasa.py drives the real ones.
"""

import asyncio

import msgspec
from fastapi.testclient import TestClient
from handoff.people import Customer, Staff

from rasa_attune.desk.app import create_app
from rasa_attune.desk.hearing import Hearer
from rasa_attune.desk.hearing_worker import Note
from rasa_attune.desk.rasa_link import RasaFault
from rasa_attune.emotion.reading import DEFAULT_LABELS, DEFAULT_UPSET, FLAGS, make_reading
from rasa_attune.escalation import transcript, turns
from rasa_attune.escalation.decision import Heard, decide
from rasa_attune.escalation.store import Store
from rasa_attune.settings import Settings

THRESHOLDS = {"aggression": 0.5, "safety": 0.5, "requested": 0.5, "uncertain": 0.3}
MONDAY_NOON = 1_799_064_000.0


def reading(upset=0.0, **flags):
    scores = dict.fromkeys(DEFAULT_LABELS, 0.0) | {"neutral": 1 - upset, "frustration": upset}
    fired = [flags.get(flag, 0.0) for flag in FLAGS]
    return make_reading(scores, fired, DEFAULT_UPSET, THRESHOLDS, "model-1")


def tone(upset):
    scores = {"anger": upset, "neutral": 1 - upset}
    emotion = max(scores, key=scores.get)
    read = {"emotion": emotion, "confidence": scores[emotion], "scores": scores}
    return read | {"upset": upset, "model": "tone-1"}


def recorded(said):
    """What is stored of a scripted note. Like any audio, it is not valid text."""
    return b"\xff\0" + said[::-1]


class ScriptedHearer(Hearer):
    """A note's bytes are its words, and it is heated if they end with "!"."""

    def __init__(self, settings):
        super().__init__(settings)
        self.heard, self.may_answer = [], asyncio.Event()
        self.may_answer.set()

    async def hear(self, data):
        self.heard.append(data)
        await self.may_answer.wait()
        return Note(data.decode(), tone(0.99 if data.endswith(b"!") else 0.01), 2.0, recorded(data))


class ScriptedRasa:
    """Reads a message by the flags that it names, and answers "re: TEXT"."""

    def __init__(self, store):
        self.store, self.up = store, True

    async def check(self):
        if not self.up:
            raise RasaFault("Rasa is not answering.")

    async def faults(self):
        return [None if self.up else "Rasa is not answering."]

    async def revive(self):
        pass

    async def serve(self, chat_id):
        await self.check()
        while message := await self.store.read(transcript.next_to_do, chat_id):
            self.turn(chat_id, message.text, message.id, (message.extras or {}).get("tone"))

    async def aclose(self):
        pass

    def turn(self, chat_id, text, id=None, tone=None):
        with self.store.reading() as tx:
            outset = turns.look(tx, chat_id, 1)
        words = text.split()
        read = reading(0.9 * ("upset" in words), **{flag: 0.9 for flag in FLAGS if flag in words})
        read |= {"tone": tone} if tone else {}
        heard = Heard(text, words[0], read, listen_only=outset.listen_only)
        decision = decide(outset.standing, heard, self.store.settings)
        replies = [turns.Reply("bot", f"re: {text}")] if decision.bot_answers else []
        replies += [turns.Reply("system", notice) for notice in decision.notices]
        tracker = {"opening": [], "events": [{"event": "user", "text": text}]}
        exchange = turns.Exchange(chat_id, "rest", id, heard, decision, replies, tracker=tracker)
        with self.store.writing() as tx:
            return turns.record(tx, exchange, is_new=outset.chat is None)


class Office:
    def __init__(self, state, database_url=None, **sections):
        self.now = MONDAY_NOON
        given = {"state_dir": str(state), "database_url": database_url, **sections}
        usual = {"responder": {"generator": "none"}, "voice": {"enabled": True}}
        self.settings = msgspec.convert(usual | given, Settings)
        self.store = Store(self.settings, clock=lambda: self.now)
        self.rasa = ScriptedRasa(self.store)
        self.app = create_app(self.store)
        self.desk = self.app.state.desk
        self.desk.rasa = self.rasa
        self.hearer = self.desk.voice.hearer = ScriptedHearer(self.settings.voice)
        self.http = TestClient(self.app)
        self.notices = self.settings.escalation.notices

    def customer(self, *said, signed=None):
        customer = Customer(self.http, signed)
        for text in said:
            customer.say(text)
        return customer

    def staff(self, name, role="agent", online=True, **options):
        member = Staff(self.http, self.store, name, role, **options)
        if online:
            member.set(presence="online")
        return member

    def wait(self, seconds, *present):
        """Let time pass, with some staff keeping their consoles open."""
        for _ in range(4):
            self.now += seconds / 4
            for member in present:
                member.ok("GET", "changes")
        self.desk.keep_queue()
