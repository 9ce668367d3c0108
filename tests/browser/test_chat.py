"""The customer's page."""

import re

from browser.phrases import ASKS_FOR_PERSON, CALM, INSULT, REFUND_POLICY, WORRIED
from playwright.sync_api import expect


def test_from_a_calm_question_to_an_agent_and_back(customer, member, admin):
    agent, alice = member("Maya"), customer()
    expect(alice.log).to_contain_text("bot")
    # This stack has voice off.
    expect(alice.page.locator(".composer button")).to_have_count(1)
    expect(alice.page.locator(".composer")).not_to_contain_text("voice")

    alice.say(CALM)
    expect(alice.messages("bot")).to_have_count(1)
    answer = alice.messages("bot").inner_text()
    assert answer.startswith(REFUND_POLICY)

    alice.say(WORRIED)
    expect(alice.messages("bot")).to_have_count(3)
    _, sentence, again = alice.messages("bot").all_inner_texts()
    stored = admin.get(f"/api/conversations/{alice.chat_id}").json()["messages"]
    assert [m["text"] for m in stored if m["acknowledgement"] == "generated"] == [sentence]
    assert again == answer

    alice.say(INSULT)
    expect(alice.page.get_by_text("You are next in the queue.")).to_be_visible()
    expect(agent.row(alice, "Waiting")).to_contain_text("Abuse")

    agent.claim(alice)
    expect(alice.page.get_by_text(f"Chatting with {agent.name}")).to_be_visible()
    agent.type_until(alice.page.get_by_label(f"{agent.name} is typing"))
    agent.type("Hello, I can help with that refund.")
    expect(alice.messages("agent")).to_have_text(["Hello, I can help with that refund."])
    expect(agent.log).to_contain_text("Delivered")

    answers = alice.messages("bot").count()
    alice.say("Which payment methods do you accept?")
    agent.button("Hand back").click()
    expect(alice.page.get_by_text("Automated assistant", exact=True)).to_be_visible()
    alice.say(CALM)
    expect(alice.messages("bot")).to_have_count(answers + 1)
    expect(alice.messages("bot").last).to_have_text(answer)


def test_buttons_work_and_a_reload_keeps_the_history_and_the_draft(customer):
    alice = customer()
    alice.say("hello")
    alice.button("Track an order").click()
    expect(alice.log).to_contain_text("What is your order number?")
    alice.editor.fill("1048")

    alice.page.reload()
    expect(alice.messages("customer")).to_have_text(["hello", "Track an order"])
    expect(alice.editor).to_have_value("1048")
    expect(alice.editor).to_be_focused()
    alice.page.keyboard.press("End")
    alice.page.keyboard.type("2\n")
    expect(alice.log).to_contain_text("cast-iron skillet")


def test_a_reader_who_has_looked_away_is_led_to_what_is_new(customer):
    alice = customer({"viewport": {"width": 320, "height": 360}})
    alice.say(CALM)
    alice.log.press("Home")
    alice.button("Newest").click()
    expect(alice.button("Newest")).to_be_hidden()

    alice.page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")
    alice.say("Which payment methods do you accept?")
    expect(alice.page).to_have_title(re.compile(r"^\(1\)"))
    expect(alice.page.locator("[aria-live=polite] p").last).to_contain_text("Bot: ")


def test_messages_cross_a_dropped_connection_once_and_in_order(customer, member):
    agent, alice = member("Maya"), customer()
    alice.say(ASKS_FOR_PERSON)
    agent.claim(alice)

    alice.page.context.set_offline(True)
    expect(alice.page.get_by_text("Reconnecting.")).to_be_visible()
    alice.type("first")
    alice.type("second")
    expect(alice.log).to_contain_text("Not sent yet")
    agent.type("while you were away")
    expect(agent.messages("agent")).to_have_count(1)

    # The first retry arrives, but its answer is lost.
    def lose_answer(route):
        route.fetch()
        route.abort()

    alice.page.route("**/messages", lose_answer, times=1)
    alice.page.context.set_offline(False)
    for person in (alice, agent):
        expect(person.messages("customer")).to_have_text([ASKS_FOR_PERSON, "first", "second"])
        expect(person.messages("agent")).to_have_text(["while you were away"])
    expect(alice.page.get_by_text("Reconnecting.")).to_be_hidden()

    # An agent's unsent reply outlives a reload.
    agent.page.route("**/messages", lambda route: route.abort())
    agent.type("held up")
    expect(agent.log).to_contain_text("Not sent yet")
    agent.page.reload()
    expect(agent.log).to_contain_text("held up")
    agent.page.unroute("**/messages")
    expect(alice.messages("agent")).to_have_text(["while you were away", "held up"])


def test_with_nobody_online_a_customer_leaves_details_then_a_rating(customer, member, admin):
    alice = customer()
    alice.say(ASKS_FOR_PERSON)
    alice.button("Leave details").click()
    alice.page.keyboard.type("alice@example.com")
    alice.say(CALM)
    expect(alice.log.locator(".lines > :last-child")).to_contain_text(REFUND_POLICY)
    alice.page.reload()
    alice.button("Send details").click()
    expect(alice.button("Leave details")).to_be_hidden()

    alice.button("End chat").click()
    alice.confirm("End chat")
    alice.page.get_by_role("radio", name="4 stars").check()
    alice.page.get_by_label("Anything to add?").fill("Quick")
    alice.page.reload()
    alice.button("Send rating").click()
    expect(alice.log).to_contain_text("Thank you for your rating.")
    stored = admin.get(f"/api/conversations/{alice.chat_id}").json()
    assert stored["escalation"]["contact"]["contact"] == "alice@example.com"
    assert stored["rating"] == {"score": 4, "comment": "Quick"}

    agent = member("Maya")
    agent.claim(alice)
    expect(agent.conversation).to_contain_text("has left. Follow up at alice@example.com")

    alice.button("Start a new chat").click()
    alice.say(CALM)
    expect(alice.messages("customer")).to_have_text([CALM])


def test_an_overlong_message_is_kept_for_shortening(customer, stack):
    alice = customer()
    expect(alice.log).to_contain_text("bot")
    text = "a" * (stack.http.get("/api/site").json()["max_message_characters"] + 3)
    alice.type(text)
    expect(alice.page.get_by_text("That is 3 characters too long")).to_be_visible()
    expect(alice.editor).to_have_value(text)
    expect(alice.log.locator(".customer")).to_have_count(0)


def test_markup_stays_text_on_both_pages(customer, member):
    markup = '<img src=x onerror="alert(1)"><b id="injected">bold</b> &amp; </div>'
    command = '/track_order{"order_number": "10482"}'
    agent, alice = member("Maya"), customer()
    alice.say(command)
    alice.say(ASKS_FOR_PERSON)
    agent.claim(alice)
    # Rasa gives no reading for a message that it takes as a command.
    expect(agent.log.get_by_title("Explain or correct")).to_have_count(2)
    alice.say(markup)
    expect(agent.row(alice)).to_contain_text(markup)
    agent.type(markup)
    for person in (alice, agent):
        expect(person.messages("customer")).to_have_text([command, ASKS_FOR_PERSON, markup])
        expect(person.messages("agent")).to_have_text([markup])
        expect(person.page.locator("#injected, img[src=x]")).to_have_count(0)
