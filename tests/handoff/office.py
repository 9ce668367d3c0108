"""The real desk and store in this process, on a clock that tests move, with a scripted bot.

Only Rasa and the network are stood in for: test_rasa.py drives the real ones.
"""

import msgspec
from fastapi.testclient import TestClient
from handoff.people import Customer, Staff

from rasa_attune.desk.app import create_app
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
            self.turn(chat_id, message.text, message.id)

    async def aclose(self):
        pass

    def turn(self, chat_id, text, id=None):
        with self.store.reading() as tx:
            outset = turns.look(tx, chat_id, 1)
        words = text.split()
        read = reading(0.9 * ("upset" in words), **{flag: 0.9 for flag in FLAGS if flag in words})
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
        self.settings = msgspec.convert({"responder": {"generator": "none"}, **given}, Settings)
        self.store = Store(self.settings, clock=lambda: self.now)
        self.rasa = ScriptedRasa(self.store)
        self.app = create_app(self.store)
        self.desk = self.app.state.desk
        self.desk.rasa = self.rasa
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
