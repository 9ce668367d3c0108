"""Checks on every request, and protective headers on every answer."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .settings import DeskSettings
from .web import Json

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: https:; "
    "media-src blob:; font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors "
)
# JSON may spell one character as two escapes of six bytes.
_BYTES_FOR_A_CHARACTER = 12
_VOICE_NOTE = re.compile(r"/api/chats/[^/]+/voice")


class Guard:
    def __init__(self, app: ASGIApp, settings: DeskSettings) -> None:
        self._app = app
        self._embedders = " ".join(["'self'", *settings.embed_origins])
        self._max_bytes = 16_384 + _BYTES_FOR_A_CHARACTER * settings.max_message_characters

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self._headers(scope["path"]))
            await send(message)

        # The CSRF token cannot cover signing in, which comes before it.
        if scope["method"] != "GET" and Headers(scope=scope).get("sec-fetch-site") == "cross-site":
            refusal = Json({"detail": "Other sites may not call this API from a browser."}, 403)
            return await refusal(scope, receive, send_guarded)

        # The static files' lookup would raise on it.
        if "\0" in scope["path"]:
            return await Json({"detail": "Not Found"}, 404)(scope, receive, send_guarded)

        # Its route reads the body, under its own limit, once it knows who is sending.
        if _VOICE_NOTE.fullmatch(scope["path"]):
            return await self._app(scope, receive, send_guarded)

        body, more = b"", True
        while more:
            message = await receive()
            if message["type"] == "http.disconnect":
                return None
            body, more = body + message.get("body", b""), message.get("more_body", False)
            if len(body) > self._max_bytes:
                refusal = Json({"detail": f"The request is over {self._max_bytes} bytes."}, 413)
                return await refusal(scope, receive, send_guarded)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, receive_again, send_guarded)

    def _headers(self, path: str) -> dict[str, str]:
        return {
            "Content-Security-Policy": _POLICY + (self._embedders if path == "/" else "'none'"),
            "Permissions-Policy": "microphone=(self)" if path == "/" else "microphone=()",
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "no-referrer",
            "Cache-Control": "no-store" if path.startswith("/api/") else "no-cache",
        }
