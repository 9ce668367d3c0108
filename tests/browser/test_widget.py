"""The widget, on a shop's page at another origin."""

import time

import jwt
from browser.people import Customer
from browser.phrases import ASKS_FOR_PERSON, CALM, REFUND_POLICY
from playwright.sync_api import expect


def signed(stack, customer, seconds=600):
    claims = {"sub": customer, "name": "Alice Okafor", "exp": int(time.time()) + seconds}
    token = jwt.encode(claims, stack.environment["ATTUNE_DESK__CUSTOMER_SECRET"])
    return f'data-customer="{token}"'


def opened(page):
    page.get_by_role("button", name="Support chat").click()
    return Customer(page, page.frame_locator("iframe"))


def test_the_widget_follows_the_visitor_and_counts_unread_messages(shop, open_page, member):
    agent, page = member("Maya"), open_page(shop("home.html"))
    launcher = page.get_by_role("button", name="Support chat")
    expect(launcher).to_be_visible()
    expect(page.locator("iframe")).to_have_count(0)
    alice = opened(page)
    expect(alice.editor).to_be_focused()
    alice.say(ASKS_FOR_PERSON)
    agent.claim(alice)

    page.goto(shop("basket.html"))
    expect(alice.log).to_contain_text("Maya")
    alice.editor.press("Escape")
    expect(alice.log).to_be_hidden()
    expect(launcher).to_be_focused()
    agent.type("Hello from the team")
    expect(launcher).to_have_accessible_name("Support chat, 1 unread")
    page.goto(shop("checkout.html"))
    expect(launcher).to_have_accessible_name("Support chat, 1 unread")
    launcher.press("Enter")
    expect(alice.messages("agent")).to_have_text(["Hello from the team"])
    expect(launcher).to_have_accessible_name("Support chat")


def test_a_signed_id_links_chats_which_a_supervisor_can_erase(stack, shop, open_page, member):
    customer_id = f"alice-{time.time_ns()}"
    account = shop("account.html", signed(stack, customer_id))
    laptop, tablet = opened(open_page(account)), opened(open_page(account))
    laptop.say(CALM)
    tablet.say("hello")

    # The next person at that laptop does not see her chat.
    laptop.page.goto(shop("signed-out.html"))
    expect(laptop.log).to_contain_text("bot")
    expect(laptop.messages("customer")).to_have_count(0)

    supervisor = member("Sam", "supervisor")
    supervisor.visit("Live")
    supervisor.page.get_by_role("searchbox").fill(customer_id)
    supervisor.page.keyboard.press("Enter")
    expect(supervisor.page.locator(".list .row")).to_have_count(2)
    supervisor.row(tablet).click()
    expect(supervisor.conversation.get_by_role("heading", name="Alice Okafor")).to_be_visible()
    supervisor.details.get_by_role("link", name=CALM).click()
    expect(supervisor.log).to_contain_text(REFUND_POLICY)

    supervisor.choose("More actions", "Erase this customer")
    supervisor.confirm("Erase")
    expect(supervisor.notices).to_contain_text("Erased 2 chats.")
    expect(tablet.messages("customer")).to_have_count(0)


def test_an_expired_signature_still_gets_help_as_a_guest(stack, shop, open_page, admin):
    alice = opened(open_page(shop("old.html", signed(stack, "widget-bob", seconds=-600))))
    alice.say(CALM)
    expect(alice.log).to_contain_text(REFUND_POLICY)
    expect(alice.log).to_contain_text("you are here as a guest")
    assert admin.get(f"/api/conversations/{alice.chat_id}").json()["customer"] is None
