"""The log of model decisions and staff actions. It never holds what anyone wrote."""

from .schema import log
from .store import EVERYTHING, Transaction


def decision(tx: Transaction, action: str, chat_id: str, model: str | None, detail: str) -> None:
    tx.add(
        log, at=tx.now, kind="decision", action=action, chat_id=chat_id, model=model, detail=detail
    )


def staff_action(
    tx: Transaction, actor: str | None, action: str, chat_id: str | None = None, detail: str = ""
) -> None:
    """With no `actor`, it was done by a command or by the desk itself."""
    tx.add(log, at=tx.now, kind="staff", action=action, actor=actor, chat_id=chat_id, detail=detail)
    tx.changed.add(EVERYTHING)
