"""The console, for agents and supervisors."""

import json
import re
import time

from browser.people import Member, chat
from browser.phrases import ASKS_FOR_PERSON, CALM, INSULT
from playwright.sync_api import expect


def downloaded(person, link):
    with person.page.expect_download() as download:
        person.page.get_by_role("link", name=link).click()
    return download.value.path().read_text(encoding="utf-8-sig")


def test_a_customer_two_agents_and_a_supervisor_at_once(customer, member):
    maya, theo, sam = member("Maya"), member("Theo"), member("Sam", "supervisor")
    alice = customer()
    alice.say(ASKS_FOR_PERSON)
    expect(maya.notices).to_contain_text("New case")
    expect(maya.page).to_have_title(re.compile(r"^\(1\)"))
    expect(maya.page.get_by_role("link", name="Reports")).to_have_count(0)
    for person in (maya, theo, sam):
        person.row(alice).click()

    # Both press Claim, and Theo's call is the slower.
    held = []
    theo.page.route("**/claim", lambda route: held.append(route))
    theo.button("Claim").click()
    maya.button("Claim").click()
    expect(theo.conversation).to_contain_text("With Maya")
    held.pop().continue_()
    expect(theo.notices).to_contain_text(f"{maya.name} has already claimed")

    # Resolve has taken the place of Claim, and the end of a double click does not press it.
    maya.button("Resolve").dispatch_event("click", {"detail": 2})

    # Live updates leave a half-typed reply, its caret and the focus alone.
    expect(maya.editor).to_be_focused()
    maya.page.keyboard.type("Let me check")
    maya.page.keyboard.press("Home")
    alice.type_until(maya.page.get_by_label(re.compile("is typing")))
    alice.say("It is about order 10482")
    sam.button("Note").click()
    sam.type("She ordered twice")
    expect(maya.messages("note")).to_have_text(["She ordered twice"])
    maya.page.keyboard.type("Thanks. ")
    maya.page.reload()
    expect(maya.editor).to_have_value("Thanks. Let me check")
    maya.editor.press("Enter")
    expect(theo.messages("agent")).to_have_text(["Thanks. Let me check"])

    maya.button("Transfer").click()
    maya.dialog.get_by_role("combobox").select_option(label=f"{theo.name} (0 of 3 cases)")
    maya.dialog.get_by_label("Note").fill("Yours, please")
    maya.confirm("Transfer")
    expect(alice.page.get_by_text("Chatting with Theo")).to_be_visible()
    expect(maya.conversation).to_be_focused()
    expect(theo.row(alice, "Mine")).to_be_visible()
    expect(theo.messages("note").last).to_have_text("Yours, please")

    sam.button("Assign").click()
    sam.dialog.get_by_role("combobox").select_option(label="The queue")
    sam.confirm("Assign")
    expect(alice.page.get_by_text("You are next in the queue.")).to_be_visible()
    maya.button("Take next").click()
    maya.button("Resolve").click()
    alice.page.get_by_role("radio", name="5 stars").check()
    alice.button("Send rating").click()
    expect(sam.details).to_contain_text("5 of 5")
    expect(alice.log).not_to_contain_text(re.compile("ordered twice|Yours, please"))
    theo.button("Closed").click()
    expect(theo.row(alice, "Closed")).to_contain_text("Resolved")


def test_abuse_is_masked_explained_and_ended_and_a_break_is_offered(stack, customer, member):
    maya, abuser = member("Maya"), customer()
    for _ in range(2):
        chat(stack, [INSULT])
        maya.button("Take next").click()
        expect(maya.conversation).to_contain_text("With you")
        maya.button("Resolve").click()
        expect(maya.conversation).to_contain_text("Resolved.")
    abuser.say(INSULT)
    maya.claim(abuser)

    expect(maya.details).to_contain_text("Abusive messages: 1")
    assert "idiot" not in maya.page.content()
    maya.log.get_by_role("button", name="Abusive message hidden").click()
    expect(maya.messages("customer")).to_have_text([INSULT])
    insulting = re.compile("useless|fucking|idiot")
    expect(maya.details.locator("mark", has_text=insulting).first).to_be_visible()

    maya.choose("More actions", "Warn the customer")
    maya.confirm("Send warning")
    expect(abuser.log).to_contain_text("we will end this chat")
    abuser.say(INSULT)
    expect(maya.page.get_by_role("alert")).to_contain_text("abuse")
    maya.choose("More actions", "End the chat")
    maya.confirm("End chat")
    expect(abuser.page.get_by_text("This chat has ended", exact=True)).to_be_visible()
    expect(abuser.editor).to_have_count(0)
    expect(abuser.button("Send rating")).to_have_count(0)

    maya.button("Take a break").click()
    expect(maya.page.get_by_text("You are away")).to_be_visible()
    maya.button("Go online").click()
    expect(maya.page.get_by_label(f"Account: {maya.name}, online")).to_be_visible()
    expect(maya.button("Take a break")).to_have_count(0)


def test_a_message_is_not_shown_before_the_model_has_read_it(customer, member):
    maya, alice = member("Maya"), customer()
    alice.say(ASKS_FOR_PERSON)
    maya.claim(alice)

    # The moment between storing and reading is too short to catch, so the answer is put back to it.
    def unread(route):
        conversation = route.fetch().json()
        for message in conversation["messages"]:
            if message["text"] == INSULT:
                message.update(reading=None, intent=None, abusive=False, at=time.time() + 600)
        route.fulfill(json=conversation)

    maya.page.route(f"**/conversations/{alice.chat_id}", unread)
    alice.say(INSULT)
    expect(maya.page.get_by_role("alert")).to_contain_text("abuse")
    assert "idiot" not in maya.page.content()
    maya.page.unroute_all(behavior="wait")
    maya.type("Please keep it civil.")
    expect(maya.log.get_by_role("button", name="Abusive message hidden")).to_be_visible()


def test_a_supervisor_takes_over_corrects_and_reviews(customer, member):
    sam, alice = member("Sam", "supervisor"), customer()
    sam.visit("Replies")
    sam.button("Add reply").click()
    sam.dialog.get_by_label("Title").fill("Checking")
    sam.dialog.get_by_label("Text").fill("Wait.")
    sam.confirm("Add")
    sam.button("Edit: Checking").click()
    sam.dialog.get_by_label("Text").fill("One moment while I check.")
    sam.confirm("Save")
    expect(sam.dialog).to_be_hidden()
    expect(sam.page.get_by_role("row", name="Checking")).to_contain_text(["One moment"])

    question = "Can I track order 10482 from the moon?"
    alice.say(question)
    sam.visit("Live")
    sam.row(alice).click()
    sam.button("Take over").click()
    expect(sam.details.get_by_role("img", name="%")).to_be_visible()
    sam.button("Draft a reply").click()
    expect(sam.editor).to_have_value(re.compile(r"\w"))
    draft = sam.editor.input_value()
    sam.page.locator("summary", has_text="Canned").click()
    expect(sam.page.get_by_label("Search canned replies")).to_be_focused()
    sam.page.keyboard.type("while i check\n")
    sam.button("Send").click()
    expect(alice.messages("agent")).to_have_text([f"{draft} One moment while I check."])

    sam.log.get_by_title("Explain or correct").click()
    sam.button("Surprise").click()
    expect(sam.log.get_by_title("Explain or correct")).to_have_text("Surprisecorrected")
    sam.button("Mark as needless").click()
    expect(sam.details).to_contain_text("Marked as needless.")

    sam.visit("Reports")
    expect(sam.page.get_by_role("region", name="Reasons")).to_contain_text("Taken over")
    sam.page.get_by_text("Export", exact=True).click()
    corrections = map(json.loads, downloaded(sam, "Corrections").splitlines())
    assert any("moon" in row["text"] and row["emotion"] == "surprise" for row in corrections)

    sam.visit("Log")
    sam.page.get_by_role("searchbox").fill(alice.chat_id)
    sam.page.keyboard.press("Enter")
    sam.button("Staff actions").click()
    expect(sam.page.get_by_role("row", name="Takeover Sam")).to_have_count(1)
    exported = downloaded(sam, "Export CSV").splitlines()[1:]
    assert exported
    assert all(alice.chat_id in row for row in exported)

    sam.visit("Replies")
    sam.button("Delete: Checking").click()
    sam.confirm("Delete")
    expect(sam.page.get_by_role("cell", name="One moment while I check.")).to_have_count(0)


def test_an_account_from_its_first_password_to_its_removal(stack, open_page, member):
    sam = member("Sam", "supervisor")
    sam.visit("Team")
    sam.button("Add member").click()
    sam.dialog.get_by_label("Name").fill(sam.name)
    sam.confirm("Add")
    expect(sam.dialog.get_by_role("alert")).to_contain_text("Sam")
    sam.dialog.get_by_label("Name").fill("Noor")
    sam.confirm("Add")
    password = sam.dialog.get_by_label("Password").input_value()
    sam.confirm("Done")

    noor = Member(open_page(f"{stack.url}/console"), "Noor", password)
    noor.sign_in()
    noor.choose("Account", "Set capacity")
    noor.dialog.get_by_label("Cases at once").fill("5")
    noor.confirm("Save")
    expect(sam.page.get_by_role("row", name="Noor Agent Online 0 of 5")).to_be_visible()

    noor.choose("Account", "Change password")
    noor.dialog.get_by_label("Current password").fill(password)
    noor.dialog.get_by_label("New password").fill("a longer secret of mine")
    noor.confirm("Change password")
    expect(noor.notices).to_contain_text("Your password is changed.")
    noor.choose("Account", "Sign out")
    noor.page.get_by_label("Name", exact=True).fill("Noor")
    noor.page.get_by_label("Password", exact=True).fill(password)
    noor.button("Sign in").click()
    expect(noor.page.get_by_role("alert")).to_contain_text("password")
    noor.password = "a longer secret of mine"
    noor.sign_in()

    sam.button("Edit: Noor").click()
    sam.dialog.get_by_label("Role").select_option("supervisor")
    sam.confirm("Save")
    expect(noor.page.get_by_role("link", name="Reports")).to_be_visible()
    sam.button("Remove: Noor").click()
    sam.confirm("Remove")
    expect(noor.page.get_by_role("alert")).to_contain_text("Your session has ended.")


def test_a_reply_refused_after_a_takeover_is_not_lost(customer, member):
    maya, sam, alice = member("Maya"), member("Sam", "supervisor"), customer()
    alice.say(CALM)
    alice.say(ASKS_FOR_PERSON)
    maya.claim(alice)
    held = []
    maya.page.route("**/messages", lambda route: held.append(route))
    maya.type("A long and careful reply")
    sam.row(alice).click()
    sam.button("Take over").click()
    expect(maya.conversation).to_contain_text("With Sam")
    held.pop().continue_()

    expect(maya.log).to_contain_text(f"Not sent. {sam.name} has this case.")
    maya.button("Edit").click()
    expect(maya.editor).to_have_value("A long and careful reply")
    expect(alice.messages("agent")).to_have_count(0)

    # The draft outlives the session too.
    maya.page.context.clear_cookies()
    alice.say("Are you there?")
    expect(maya.page.get_by_role("alert")).to_contain_text("Your session has ended.")
    maya.sign_in()
    expect(maya.editor).to_have_value("A long and careful reply")

    sam.choose("Account", "Sign out")
    expect(sam.dialog).to_contain_text("1 case of yours will return to the queue.")
    sam.confirm("Sign out")
    expect(maya.row(alice, "Waiting")).to_be_visible()
