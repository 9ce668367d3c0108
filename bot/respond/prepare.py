"""The set-up that `attune up` does before it starts a server."""

from .settings import ResponderSettings


def prepare(settings: ResponderSettings) -> None:
    """Download and build what the generator needs, once. Raises AttuneError on a wrong set-up."""
    from .responder import Responder

    Responder(settings)
