"""Rasa's door for the desk, and the way that staff's messages reach Rasa's other channels."""

import asyncio
import hmac
import logging
from collections.abc import Awaitable, Callable
from typing import Any
from weakref import WeakValueDictionary

from rasa.core.agent import Agent
from rasa.core.channels.callback import CallbackInput
from rasa.core.channels.channel import CollectingOutputChannel, InputChannel, UserMessage
from rasa.core.channels.socketio import SocketIOInput
from rasa.core.lock_store import InMemoryLockStore
from sanic import Blueprint, Sanic, response
from sanic.request import Request
from sanic.response import HTTPResponse

from rasa_attune.desk.rasa_link import KEY_PURPOSE
from rasa_attune.emotion.reading import TONE_KEY
from rasa_attune.errors import AttuneError
from rasa_attune.escalation import transcript, turns
from rasa_attune.escalation.schema import messages
from rasa_attune.escalation.store import DATABASE_FAULTS, Record, Store, Transaction

from .tracker_store import CareTrackerStore

logger = logging.getLogger(__name__)

_PUSH_SECONDS = 10


class _DatabaseDown(Exception):
    """A turn failed through no fault of its message, which stays for the desk's next call."""


class DeskChannel(InputChannel):
    """The desk names a chat, and Rasa works through what the database holds for it.

    So no text crosses this door, and asking twice or from two desks does nothing twice.
    """

    def __init__(self) -> None:
        self._serving: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @classmethod
    def name(cls) -> str:
        return "attune"

    def blueprint(self, on_new_message: Callable[[UserMessage], Awaitable[Any]]) -> Blueprint:
        routes = Blueprint("attune")

        @routes.get("/health")
        async def health(request: Request) -> HTTPResponse:
            return await _answer(request, "Authorization" in request.headers, _nothing)

        @routes.post("/serve")
        async def serve(request: Request) -> HTTPResponse:
            # Sanic cancels a handler whose caller has gone, and half a turn must not be lost.
            return await _answer(
                request, True, lambda care: asyncio.shield(self._serve(request, care))
            )

        @routes.post("/forget")
        async def forget(request: Request) -> HTTPResponse:
            return await _answer(request, True, lambda care: care.forget(request.json["chat_id"]))

        @routes.get("/messages")
        async def fetch(request: Request) -> HTTPResponse:
            sender, after = request.args.get("sender"), request.args.get("after")
            if not sender or not (after is None or (after.isdecimal() and len(after) < 10)):
                return response.json({"detail": "Give `sender`, and `after` as a number."}, 422)

            agent, number = request.app.ctx.agent, None if after is None else int(after)
            return await _answer(
                request, False, lambda care: _fetch(agent, care.database, sender, number)
            )

        @routes.listener("after_server_stop")
        async def close(app: Sanic, _: Any) -> None:
            if care := _care(app.ctx.agent):
                await care.close()

        return routes

    async def _serve(self, request: Request, care: CareTrackerStore) -> None:
        app, chat_id = request.app, request.json["chat_id"]
        agent, store, tried, faults = app.ctx.agent, care.database, None, care.faults
        # Rasa's lock is polled, so callers in this process queue on a quicker one first.
        async with self._serving.setdefault(chat_id, asyncio.Lock()):
            while True:
                async with _between_turns(agent, chat_id):
                    message = await store.read(transcript.next_to_do, chat_id)
                    if message is None:
                        return
                    if message.todo == transcript.PUSH:
                        await _push(app.ctx.input_channels, store, message)
                    elif message.seq != tried:
                        tried = message.seq
                        await _run_turn(agent, store, message)
                    elif care.faults != faults:
                        raise _DatabaseDown
                    else:
                        # The turn failed. Read the message without running any action, so that
                        # it can still escalate, and then stop it from blocking the chat.
                        await store.write(turns.stop_answering, message)
                        await _run_turn(agent, store, message)
                        if care.faults != faults:
                            raise _DatabaseDown
                        await store.write(turns.give_up, message)


def _care(agent: Agent) -> CareTrackerStore | None:
    # Rasa wraps the configured store in a FailSafeTrackerStore.
    store = agent.tracker_store._tracker_store
    return store if isinstance(store, CareTrackerStore) else None


async def _answer(
    request: Request, needs_key: bool, work: Callable[[CareTrackerStore], Awaitable[Any]]
) -> HTTPResponse:
    agent = request.app.ctx.agent
    if (care := _care(agent)) is None:
        return response.json({"detail": "endpoints.yml does not name CareTrackerStore."}, 503)
    if care.database.redis and type(agent.lock_store) is InMemoryLockStore:
        return response.json({"detail": "With redis_url, endpoints.yml needs CareLockStore."}, 503)
    given = request.headers.get("Authorization", "").encode(errors="replace")
    expected = f"Bearer {care.database.settings.key(KEY_PURPOSE)}".encode()
    if needs_key and not hmac.compare_digest(given, expected):
        return response.json({"detail": "Rasa and the desk do not share a secret."}, 401)
    if not agent.is_ready():
        return response.json({"detail": "Rasa has no model. Run `rasa train`."}, 503)
    try:
        return response.json(await work(care) or {})
    except AttuneError as error:
        return response.json({"detail": str(error)}, 409)
    except (_DatabaseDown, *DATABASE_FAULTS):
        return response.json({"detail": "Rasa cannot reach the database."}, 503)


async def _nothing(care: CareTrackerStore) -> None:
    return None


def _between_turns(agent: Agent, chat_id: str) -> Any:
    return agent.lock_store.lock(chat_id, wait_time_in_seconds=0.05)


async def _fetch(agent: Agent, store: Store, sender: str, after: int | None) -> dict[str, Any]:
    # Most polls find nothing, and must not hold up a turn.
    if found := await store.read(turns.fetchable, sender, after):
        # A turn in progress is about to relay the same messages.
        async with _between_turns(agent, sender):
            found = await store.write(turns.fetch, sender, after)
    return {"messages": [transcript.public(message) for message in found]}


async def _run_turn(agent: Agent, store: Store, message: Record) -> None:
    # Rasa reads a leading slash as an intent with slots, which only a button may send.
    typed = "／" + message.text[1:] if message.text.startswith("/") else message.text
    extras = message.extras or {}
    turn = UserMessage(
        extras.get("payload", typed),
        sender_id=message.chat_id,
        input_channel=transcript.DESK,
        message_id=message.id,
        metadata={TONE_KEY: extras["tone"]} if "tone" in extras else None,
    )
    try:
        handled = agent.processor.handle_message(turn)
        await asyncio.wait_for(handled, store.settings.desk.turn_seconds)
    # A bot's own components may raise anything, and may quote the message when they do.
    except Exception as error:
        logger.error("A turn failed: %s", type(error).__name__)


async def _push(channels: list[InputChannel], store: Store, message: Record) -> None:
    chat = await store.read(transcript.get, message.chat_id)
    channel = next((channel for channel in channels if channel.name() == chat.channel), None)
    if channel is None or channel.get_output_channel() is None:
        # It stays pending until the customer fetches it or writes again.
        await store.write(Transaction.change, messages, message, todo=None)
        return
    try:
        await asyncio.wait_for(_send(channel, message), _PUSH_SECONDS)
        delivery = transcript.DELIVERED
    # Each channel's client library has errors of its own.
    except Exception as error:
        logger.warning("Cannot deliver on %s: %s", chat.channel, type(error).__name__)
        delivery = transcript.FAILED
    await store.write(transcript.mark_delivery, chat.id, [message.seq], delivery)


async def _send(channel: Any, message: Record) -> None:
    """Send, and raise where Rasa's own channels would report success."""
    content = {"text": message.text, **(message.extras or {})}
    if isinstance(channel, CallbackInput):
        output = CollectingOutputChannel()
        await output.send_response(message.chat_id, content)
        for part in output.messages:
            await channel.callback_endpoint.request("post", json=part)
        return
    if isinstance(channel, SocketIOInput):
        listeners = channel.sio.manager.get_participants("/", message.chat_id)
        if not any(listeners):
            raise ConnectionError
    await channel.get_output_channel().send_response(message.chat_id, content)
