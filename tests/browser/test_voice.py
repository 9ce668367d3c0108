"""Really spoken notes, through a browser's microphone, Whisper and Rasa."""

import re

import numpy as np
import psutil
import pytest
from browser.people import PHONE, admin_client, chromium, microphone
from browser.phrases import ASKS_FOR_PERSON, CALM, INSULT
from browser.test_accessibility import check
from browser.test_widget import opened
from handoff.people import Customer as Caller
from playwright.sync_api import expect

from spoken import RATE, encoded, spoken
from stack import WITH_VOICE, Stack, eventually

pytestmark = pytest.mark.slow

LONGEST = 12
QUESTION, ANSWER = "Which payment methods do you accept?", "PayPal"
HEARD = re.compile("payment methods", re.IGNORECASE)


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    limits = {"ATTUNE_VOICE__MAX_SECONDS": str(LONGEST), "ATTUNE_VOICE__MAX_MEGABYTES": "1"}
    with Stack(tmp_path_factory.mktemp("state"), environment=WITH_VOICE | limits) as running:
        # A note is put off while the models are loading.
        eventually(lambda: Caller(running.http).speak(b"not audio").status_code == 422, 600)
        yield running


@pytest.fixture(scope="module")
def admin(stack):
    with admin_client(stack) as client:
        yield client


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    wav = tmp_path_factory.mktemp("microphone") / "question.wav"
    # The microphone opens a moment before the recording starts.
    wav.write_bytes(encoded(np.pad(spoken(QUESTION), RATE)))
    with chromium(*microphone(wav)) as launched:
        yield launched


def plays(person):
    person.root.get_by_role("button", name="Play voice note").first.press("Enter")
    audio = person.log.locator("audio")
    expect(audio).to_be_focused()
    assert eventually(lambda: audio.evaluate("audio => audio.currentTime"))
    return audio.evaluate("audio => audio.duration")


def test_a_spoken_question_is_answered_and_reaches_the_console(customer, member, admin):
    alice = customer(PHONE)
    expect(alice.page.get_by_text("the words and the tone")).to_be_visible()
    alice.record(4)
    check(alice)
    expect(alice.button("Send voice note")).to_be_focused()
    alice.page.keyboard.press("Enter")
    expect(alice.messages("customer")).to_have_text([HEARD])
    expect(alice.messages("bot").last).to_contain_text(ANSWER)
    expect(alice.page.locator("[aria-live=polite]")).to_contain_text("You: ")
    assert plays(alice) > 3
    check(alice)

    alice.say(ASKS_FOR_PERSON)
    reading = admin.get(f"/api/conversations/{alice.chat_id}").json()["messages"][0]["reading"]
    maya = member("Maya")
    maya.claim(alice)
    for part in ("Words", "Tone"):
        shown = maya.log.locator(".part", has_text=part)
        expect(shown).to_contain_text(reading[part.lower()]["emotion"].capitalize())
    expect(maya.log).to_contain_text("Spoken, 0:")
    assert plays(maya) > 3
    check(maya)

    alice.attach("insult.mp3", encoded(spoken(INSULT), ".mp3"))
    expect(maya.log).to_contain_text("Abusive message hidden")
    expect(maya.log.locator(".player")).to_have_count(1)
    card = "four five three nine, one four eight eight, zero three four three, six four six seven"
    alice.attach("card.ogg", encoded(spoken(f"My card number is {card}."), ".ogg"))
    expect(maya.messages("customer").last).to_have_text(re.compile(r"^\D*•\D*6467\D*$"))
    expect(maya.log).to_contain_text("Audio not kept")


def test_a_note_crosses_a_fault_and_a_reload_ahead_of_what_was_typed_after_it(customer):
    alice = customer()
    alice.page.route("**/voice?*", lambda route: route.abort())
    alice.attach("question.m4a", encoded(spoken(QUESTION), ".m4a"))
    expect(alice.log).to_contain_text("Not sent yet")
    alice.type("thank you")
    alice.page.reload()
    expect(alice.log).to_contain_text("question.m4a")
    alice.page.unroute("**/voice?*")
    expect(alice.messages("customer")).to_have_text([HEARD, "thank you"])


def test_a_bad_note_or_a_refused_microphone_is_explained_and_blocks_nothing(customer):
    alice = customer()
    alice.button("Record a voice note").click()
    expect(alice.page.get_by_role("alert")).to_contain_text("The microphone is blocked")
    alice.attach("large.wav", bytes(1_000_001))
    expect(alice.page.get_by_role("alert")).to_contain_text("at most 1 MB")
    for audio, cause in [
        (b"not audio", "not audio that we can read"),
        (encoded(np.zeros(RATE)), "no speech"),
        (encoded(np.zeros(RATE * (LONGEST + 5))), f"at most {LONGEST} seconds"),
    ]:
        alice.attach("note.wav", audio)
        expect(alice.log).to_contain_text(cause)
        alice.button("Discard").click()
    alice.say(CALM)
    expect(alice.messages("customer")).to_have_text([CALM])


def test_the_widget_records_until_cancelled_minimised_or_at_the_limit(shop, open_page):
    alice = opened(open_page(shop("home.html")))
    alice.record(0)
    alice.page.keyboard.press("Escape")
    expect(alice.button("Record a voice note")).to_be_focused()

    alice.record(0)
    alice.button("Minimise chat").click()
    alice.page.get_by_role("button", name="Support chat").click()
    expect(alice.root.get_by_role("timer")).to_have_text(re.compile("Stopped at 0:0"))
    alice.button("Cancel recording").click()

    alice.record(LONGEST)
    expect(alice.root.get_by_role("timer")).to_contain_text(f"Stopped at 0:{LONGEST}")
    alice.button("Send voice note").click()
    expect(alice.messages("customer")).to_have_text([HEARD])


def test_only_the_worker_holds_whisper_and_it_ends_with_a_desk_that_is_killed(stack):
    desk = stack.child("uvicorn")
    [worker] = desk.children()

    def holds_whisper(process):
        return any("ctranslate2" in mapped.path for mapped in process.memory_maps())

    assert list(map(holds_whisper, (worker, desk, stack.child("rasa")))) == [True, False, False]
    desk.kill()
    eventually(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
