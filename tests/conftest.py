import os

import pytest
from hypothesis import settings

from engines import PostgreSQL, Redis
from stack import Stack

os.environ["RASA_TELEMETRY_ENABLED"] = "false"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A busy test machine must not turn a generated sentence into a late one, and every test's
# customers share one address.
STACK_SETTINGS = {
    "ATTUNE_RESPONDER__DEADLINE": "10",
    "ATTUNE_DESK__MESSAGES_PER_MINUTE": "100000",
    "ATTUNE_DESK__CHATS_PER_MINUTE": "100000",
    "ATTUNE_DESK__CUSTOMER_SECRET": "what the shop signs customer ids with, in tests",
}


@pytest.fixture(scope="session")
def stack(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("state"), environment=STACK_SETTINGS) as running:
        yield running


@pytest.fixture(scope="session")
def postgresql():
    with PostgreSQL() as server:
        yield server


@pytest.fixture
def redis():
    with Redis() as server:
        yield server


@pytest.fixture(scope="session")
def emotion_model():
    from rasa_attune import EmotionModel

    return EmotionModel.load(device="cpu")
