import pytest

from rasa_attune import AttuneError
from rasa_attune.settings import load_settings


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_environment_overrides_the_file(folder, monkeypatch):
    (folder / "attune.yml").write_text("rasa_url: http://a\ndesk:\n  chats_per_minute: 3\n")
    monkeypatch.setenv("ATTUNE_DESK__CHATS_PER_MINUTE", "7")
    monkeypatch.setenv("ATTUNE_PORT", "injected by a platform")
    settings = load_settings()
    assert (settings.rasa_url, settings.desk.chats_per_minute) == ("http://a", 7)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("desk:\n  chats_per_minit: 3\n", "attune.yml: .*unknown field `chats_per_minit`"),
        ("desk:\n  chats_per_minute: many\n", "desk.chats_per_minute"),
        ("desk: 1\nrasa_url: [\n", r"attune.yml, line \d"),
        ("rasa_url: a\nrasa_url: b\n", "line 2.*duplicate"),
        ("- a list\n", "key: value"),
    ],
)
def test_a_bad_setting_is_named(folder, content, cause):
    (folder / "attune.yml").write_text(content)
    with pytest.raises(AttuneError, match=cause):
        load_settings()


def test_keys_are_generated_once_for_an_installation_and_kept_private(folder):
    one, other = load_settings(folder / "one"), load_settings(folder / "other")
    assert one.key("chat") == load_settings(folder / "one").key("chat")
    assert len({one.key("chat"), one.key("rasa"), other.key("chat")}) == 3
    assert (folder / "one/secret").stat().st_mode & 0o077 == 0
