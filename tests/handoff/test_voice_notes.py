"""Voice notes at the desk, with the hearing itself scripted."""

import asyncio

import httpx
import pytest
from handoff.office import recorded, tone
from handoff.test_records import everything_stored

from rasa_attune.desk import voice_notes
from rasa_attune.desk.voice_notes import BACKLOG, BACKLOG_OF_A_CHAT


def own_audio(customer, seq=1):
    return customer.call("GET", f"chats/{customer.id}/messages/{seq}/audio")


def audio_for(member, customer, seq=1):
    return member.call("GET", f"conversations/{customer.id}/messages/{seq}/audio")


def test_a_note_is_answered_once_and_played_to_those_who_may_read_it(office):
    customer, ann, sue = office.customer(), office.staff("ann"), office.staff("sue", "supervisor")
    answer = customer.speak(b"hello there", "1").json()
    assert answer["note"]["text"] == "hello there"
    assert answer["note"]["voice"] == {"seconds": 2.0, "playable": True}
    assert [reply["text"] for reply in answer["messages"]] == ["re: hello there"]
    assert customer.speak(b"something else", "1").json() == answer
    assert office.hearer.heard == [b"hello there"]
    assert customer.view()["messages"] == [answer["note"], *answer["messages"]]
    assert "tone" not in str(customer.view())
    assert sue.read(customer.id)["messages"][0]["tone"] == tone(0.01)

    for played in (own_audio(customer), audio_for(sue, customer)):
        assert played.content == recorded(b"hello there")
        assert played.headers["Content-Type"] == "audio/mpeg"
        assert played.headers["Cache-Control"] == "no-store"
    assert own_audio(customer, 2).status_code == own_audio(office.customer("hi")).status_code == 404
    assert audio_for(ann, customer).status_code == 403
    customer.say("requested")
    assert audio_for(ann, customer).status_code == 200


def test_a_note_waits_for_rasa_and_is_only_read_once_an_agent_has_the_chat(office):
    customer, ann = office.customer(), office.staff("ann")
    office.rasa.up = False
    assert customer.speak(b"hello").json()["messages"][0]["text"] == office.notices.delayed
    office.rasa.up = True
    customer.say("requested")
    assert customer.texts("bot") == ["re: hello"]
    ann.claim(customer.id)
    assert customer.speak(b"hello again").json()["messages"] == []
    assert ann.case(customer.id)["unanswered"] == 1


def test_a_transcript_may_be_longer_than_a_typed_message(open_office):
    customer = open_office(desk={"max_message_characters": 5}).customer()
    # Over the limit on other requests' bodies too.
    said = "hello " * 5000
    assert customer.speak(said.encode()).json()["note"]["text"] == said


def test_audio_with_a_card_number_is_not_kept(open_office):
    office = open_office()
    customer = office.customer()
    note = customer.speak(b"card 411111111111111111 ragusa").json()["note"]
    assert (note["text"], note["voice"]["playable"]) == ("card ••••••••••••••1111 ragusa", False)
    assert own_audio(customer).status_code == 404
    assert "asugar" not in everything_stored(office)

    customer = open_office(escalation={"mask_cards": False}).customer()
    assert customer.speak(b"4111111111111111").json()["note"]["text"] == "4111111111111111"
    assert own_audio(customer).status_code == 200


def test_nothing_is_heard_that_would_be_refused(open_office):
    voice = {"enabled": True, "max_megabytes": 1}
    office = open_office(voice=voice, desk={"messages_per_minute": 3})
    customer, ended, stranger = office.customer(), office.customer(), office.customer()
    ended.post("close")
    stranger.id = customer.id
    large = b"a" * 1_000_001
    for sender, audio, status, cause in [
        (stranger, b"hello", 401, "not yours"),
        (ended, b"hello", 409, "has ended"),
        (customer, b"", 422, "empty"),
        (customer, large, 413, "at most 1 MB"),
        # With no Content-Length.
        (customer, iter([large]), 413, "at most 1 MB"),
        (customer, b"hello", 429, "Too many messages"),
    ]:
        answer = sender.speak(audio)
        assert answer.status_code == status and cause in answer.json()["detail"]
    assert office.hearer.heard == customer.texts() == []


def test_the_site_says_whether_voice_is_on(open_office):
    office = open_office(voice={"enabled": True, "max_seconds": 30})
    assert office.http.get("/api/site").json()["voice"] == {"max_seconds": 30, "max_megabytes": 25}
    policies = [office.http.get(page).headers["Permissions-Policy"] for page in ("/", "/console")]
    assert policies == ["microphone=(self)", "microphone=()"]

    office = open_office(voice={"enabled": False})
    assert office.http.get("/api/site").json()["voice"] is None
    refusal = office.customer().speak(b"hello")
    assert refusal.status_code == 409 and "type your message" in refusal.json()["detail"]


def at_once(office, scene):
    """Run `scene(speak)`, whose requests can overlap, with the hearing held up at first."""

    async def run():
        transport = httpx.ASGITransport(office.app)
        async with httpx.AsyncClient(transport=transport, base_url="http://desk") as http:

            def speak(customer, id, audio=b"hello"):
                url = f"/api/chats/{customer.id}/voice?id={id}"
                return asyncio.create_task(http.post(url, content=audio, headers=customer.headers))

            await asyncio.wait_for(scene(speak), 120)

    office.hearer.may_answer.clear()
    asyncio.run(run())


async def until_heard(office, count):
    while len(office.hearer.heard) < count:
        await asyncio.sleep(0.01)


def test_the_backlog_is_bounded_and_one_chat_cannot_fill_it(office):
    first, late = office.customer(), office.customer()
    others = [office.customer() for _ in range(BACKLOG - BACKLOG_OF_A_CHAT)]

    async def scene(speak):
        sent = [speak(first, id) for id in range(BACKLOG_OF_A_CHAT)]
        await until_heard(office, BACKLOG_OF_A_CHAT)
        assert (await speak(first, "more")).status_code == 429
        sent += [speak(other, 1) for other in others]
        await until_heard(office, BACKLOG)
        assert (await speak(late, 1)).status_code == 503
        assert late.say("hello") == ["re: hello"]
        sent.append(speak(first, 0))
        office.hearer.may_answer.set()
        answers = await asyncio.gather(*sent)
        assert {answer.status_code for answer in answers} == {200}
        assert answers[0].json() == answers[-1].json()
        assert (await speak(late, 1)).status_code == 200

    at_once(office, scene)
    assert len(office.hearer.heard) == BACKLOG + 1
    assert first.texts("customer") == ["hello"] * BACKLOG_OF_A_CHAT


def test_a_note_outlives_the_end_of_its_chat_but_not_its_erasure(office):
    leaving, erased, sue = office.customer(), office.customer(), office.staff("sue", "supervisor")

    async def scene(speak):
        sent = [speak(leaving, 1, b"safety"), speak(erased, 1, b"hello ragusa")]
        await until_heard(office, 2)
        leaving.post("close")
        sue.ok("DELETE", f"conversations/{erased.id}")
        office.hearer.may_answer.set()
        assert [answer.status_code for answer in await asyncio.gather(*sent)] == [200, 401]

    at_once(office, scene)
    assert sue.case(leaving.id)["reason"] == "safety"
    assert "asugar" not in everything_stored(office)


def test_an_upload_that_stalls_gives_up_its_place(office, monkeypatch):
    monkeypatch.setattr(voice_notes, "_UPLOAD_SECONDS", 0.01)
    customer = office.customer()

    async def stalling():
        yield b"hel"
        await asyncio.Event().wait()

    async def scene(speak):
        for id in range(BACKLOG_OF_A_CHAT + 1):
            assert "must arrive within" in (await speak(customer, id, stalling())).json()["detail"]

    at_once(office, scene)


def test_a_heated_tone_opens_no_case_but_opens_one_higher(office):
    sue = office.staff("sue", "supervisor")
    calm, heated = office.customer("requested"), office.customer()
    for _ in range(3):
        heated.speak(b"thank you !")
    assert sue.case(heated.id) is None

    [told] = heated.speak(b"requested !").json()["messages"]
    assert told["text"].endswith(office.notices.place.format(place=1))
    assert [customer.view()["position"] for customer in (heated, calm)] == [1, 2]
    case = sue.case(heated.id)
    assert (case["reasons"], case["priority"], case["due_at"]) == (
        ["requested"],
        1,
        office.now + 120,
    )
    assert "voice sounded upset" in case["evidence"]["tone"]
    assert "tone anger 0.99, heated" in sue.ok("GET", "log")["entries"][0]["detail"]


def test_a_heated_tone_raises_an_open_case_once(office):
    sue = office.staff("sue", "supervisor")
    customer = office.customer("nlu_fallback", "nlu_fallback")

    def priority_after(said):
        customer.speak(said)
        return sue.case(customer.id)["priority"]

    assert [priority_after(said) for said in (b"hello", b"hello !", b"hello !")] == [3, 2, 2]
    assert sue.case(customer.id)["due_at"] == office.now + 300
    actions = [entry["action"] for entry in sue.ok("GET", "log", kind="decision")["entries"]]
    assert actions[:3] == ["listen", "raise", "listen"]
    customer.say("requested")
    assert {"tone", "detail"} <= set(sue.case(customer.id)["evidence"])


@pytest.mark.parametrize(("reason", "priority"), [("aggression", 1), ("safety", 0)])
def test_tone_lifts_nothing_to_the_level_of_safety(office, reason, priority):
    sue, customer = office.staff("sue", "supervisor"), office.customer()
    for said in (f"{reason} !", "hello !"):
        customer.speak(said.encode())
        case = sue.case(customer.id)
        assert case["priority"] == priority and "tone" not in case["evidence"]
