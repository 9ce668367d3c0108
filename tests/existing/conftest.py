import pytest


@pytest.fixture(scope="session")
def rasa_cache(tmp_path_factory):
    """One training cache, so that a bot's second training reuses what Attune leaves alone."""
    return tmp_path_factory.mktemp("rasa-cache")
