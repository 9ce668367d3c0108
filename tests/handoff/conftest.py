import uuid
from importlib.util import find_spec

import pytest
from argon2 import PasswordHasher, profiles
from handoff.office import Office
from handoff.people import Customer, Staff
from handoff.servers import Receiver, Servers

from rasa_attune.desk import accounts

# The desk also runs where Rasa cannot be installed.
if not find_spec("rasa"):
    collect_ignore_glob = ["test_with_rasa*.py", "test_*_store.py"]


@pytest.fixture(autouse=True, scope="package")
def quick_password_hashes():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(accounts, "_hasher", PasswordHasher.from_parameters(profiles.CHEAPEST))
        yield


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def open_office(request, tmp_path_factory):
    """Opens an empty desk, on each kind of database."""
    server = request.getfixturevalue("postgresql") if request.param == "postgresql" else None
    opened = []

    def open_one(**settings):
        for earlier in opened:
            earlier.store.engine.dispose()
        url = server and server.new_database()
        opened[:] = [Office(tmp_path_factory.mktemp("office"), url, **settings)]
        return opened[0]

    yield open_one
    for office in opened:
        office.store.engine.dispose()


@pytest.fixture
def office(open_office):
    return open_office()


@pytest.fixture
def receiver():
    with Receiver() as listening:
        yield listening


@pytest.fixture(autouse=True, scope="package")
def starting_servers(request, tmp_path_factory):
    """Rasa is slow to start, so it does that while the tests that need none are running."""
    if not any("servers" in test.fixturenames for test in request.session.items):
        yield None
        return
    with Receiver() as callback:
        running = Servers(tmp_path_factory.mktemp("bot"), callback)
        try:
            running.launch("rasa", "actions", "desk")
            yield running
        finally:
            running.kill(*running.processes)


@pytest.fixture(scope="package")
def servers(starting_servers):
    starting_servers.wait()
    return starting_servers


@pytest.fixture
def sam(servers):
    """A supervisor who works through the API alone, and so is never online."""
    return Staff(servers.desk, servers.store, f"sam-{uuid.uuid4().hex[:6]}", "supervisor")


@pytest.fixture
def customer(servers):
    return Customer(servers.desk)


@pytest.fixture
def sender():
    return f"user/{uuid.uuid4().hex}"
