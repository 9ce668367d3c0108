"""`attune erase`."""

from typing import Annotated

import typer

from ..errors import AttuneError
from .options import StateDir


def erase(
    customer: Annotated[str | None, typer.Option(help="A signed customer id.")] = None,
    chat: Annotated[str | None, typer.Option(help="A chat id, or a Rasa sender id.")] = None,
    state_dir: StateDir = None,
) -> None:
    """Erase a customer or a chat from the desk, the log and Rasa's tracker store."""
    if bool(customer) == bool(chat):
        raise AttuneError("Say what to erase with either --customer ID or --chat ID.")
    import asyncio
    from contextlib import aclosing

    from ..desk import erasure
    from ..desk.rasa_link import RasaLink
    from ..escalation.store import Store
    from ..launch.address import with_running_rasa
    from ..settings import load_settings

    store = Store(load_settings(state_dir))

    async def run() -> int:
        async with aclosing(RasaLink(with_running_rasa(store.settings))) as rasa:
            return await erasure.erase(store, rasa, None, customer=customer, chat=chat)

    count = asyncio.run(run())
    print(f"Erased {count} {'chat' if count == 1 else 'chats'}.")
