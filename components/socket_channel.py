"""Rasa's socket.io channel, with sessions that survive a reconnect."""

import uuid
from collections.abc import Awaitable, Callable
from typing import Any

from rasa.core.channels.channel import UserMessage
from rasa.core.channels.socketio import SocketIOInput
from sanic import Blueprint


class SocketChannel(SocketIOInput):
    """Takes the settings of `socketio`.

    Since python-socketio 5.10, joining a room must be awaited. Rasa 3.6 does not await it, so
    with `session_persistence` its own channel sends every message to an empty room.
    """

    def blueprint(self, on_new_message: Callable[[UserMessage], Awaitable[Any]]) -> Blueprint:
        routes = super().blueprint(on_new_message)
        server: Any = self.sio

        @server.on("session_request", namespace=self.namespace)
        async def session_request(sid: str, data: dict[str, Any] | None = None) -> None:
            session = (data or {}).get("session_id") or uuid.uuid4().hex
            if self.session_persistence:
                await server.enter_room(sid, session)
            await server.emit("session_confirm", session, room=sid)

        return routes
