import os

import pytest
import sqlalchemy as sa
from argon2 import PasswordHasher, profiles
from handoff.office import Office
from handoff.servers import Receiver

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
