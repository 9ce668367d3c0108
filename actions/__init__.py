"""Attune's actions. Importing them registers them with the action server."""

from .acknowledge import ActionAcknowledge
from .escalate import ActionEscalate

__all__ = ["ActionAcknowledge", "ActionEscalate"]
