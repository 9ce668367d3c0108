import os
import uuid

import pytest
import sqlalchemy as sa
from argon2 import PasswordHasher, profiles
from handoff.office import Office
from handoff.people import Customer, Staff
from handoff.servers import Receiver, Servers

from rasa_attune.desk import accounts


@pytest.fixture(autouse=True, scope="package")
def quick_password_hashes():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(accounts, "_hasher", PasswordHasher.from_parameters(profiles.CHEAPEST))
        yield


@pytest.fixture
def open_office(tmp_path_factory):
    """Opens an empty desk on SQLite, or on TEST_POSTGRESQL_URL, whose tables it drops."""
    opened = []

    def open_one(**settings):
        for earlier in opened:
            earlier.store.engine.dispose()
        if url := os.environ.get("TEST_POSTGRESQL_URL"):
            with sa.create_engine(url, future=True, poolclass=sa.pool.NullPool).begin() as database:
                database.exec_driver_sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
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
