"""Why the store refuses a request. The desk maps each to an HTTP status."""

from ..errors import AttuneError


class Invalid(AttuneError):
    pass


class NotSignedIn(AttuneError):
    pass


class Forbidden(AttuneError):
    pass


class NotFound(AttuneError):
    pass


class Conflict(AttuneError):
    pass


class TooLarge(AttuneError):
    pass


class TooFast(AttuneError):
    pass


class Busy(AttuneError):
    pass
