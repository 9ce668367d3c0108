"""The one error that Attune shows to people."""


class AttuneError(Exception):
    """A fault that the user can mend. Its message is one line: the cause, then the remedy."""
