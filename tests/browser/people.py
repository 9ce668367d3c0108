"""Customers and staff at their browsers, for the tests and the screenshots."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

DESKTOP = {"viewport": {"width": 1440, "height": 900}}
PHONE = {"viewport": {"width": 375, "height": 720}, "has_touch": True, "is_mobile": True}

expect.set_options(timeout=20_000)


@contextmanager
def chromium():
    executable = shutil.which("chromium")
    assert executable, "These tests need `chromium` on the PATH."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=executable, args=["--disable-background-networking"]
        )
        yield browser
        browser.close()


class Person:
    """Finds things as a screen reader would: by role and name."""

    def __init__(self, page, within=None):
        self.page = page
        self.root = within or page
        self.log = self.root.get_by_role("log")
        self.dialog = self.root.get_by_role("dialog")
        self.editor = self.root.locator(".editor")

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def confirm(self, name):
        self.dialog.get_by_role("button", name=name, exact=True).click()

    def messages(self, sender):
        """The messages that the desk has stored, not those still on their way."""
        return self.log.locator(f".line.{sender}[data-seq] > .bubble")

    def type(self, text):
        self.editor.fill(text)
        self.editor.press("Enter")


class Customer(Person):
    def say(self, text):
        """Send a message, and wait until its turn is over."""
        with self.page.expect_response(
            lambda r: r.request.method == "POST" and r.url.endswith("/messages")
        ) as answer:
            self.type(text)
        self.chat_id = answer.value.url.split("/")[-2]
        for reply in answer.value.json()["messages"][-1:]:
            expect(self.log).to_contain_text(reply["text"])
        expect(self.log.locator(".outgoing")).to_have_count(0)


class Member(Person):
    def __init__(self, page, name, password):
        super().__init__(page)
        self.name = name
        self.password = password
        self.conversation = page.get_by_role("region", name="Conversation", exact=True)
        self.details = page.get_by_role("region", name="Details")
        self.notices = page.get_by_role("region", name="Notices")

    def sign_in(self):
        self.page.get_by_label("Name", exact=True).fill(self.name)
        self.page.get_by_label("Password").fill(self.password)
        self.button("Sign in").click()
        expect(self.page.get_by_role("navigation")).to_be_visible()

    def visit(self, page):
        self.page.get_by_role("navigation").get_by_role("link", name=page).click()

    def row(self, customer, group=None):
        entries = f'ul[aria-label="{group}"]' if group else ".list"
        return self.page.locator(f'{entries} a[href$="/{customer.chat_id}"]')

    def claim(self, customer):
        self.row(customer).click()
        self.button("Claim").click()
        expect(self.conversation).to_contain_text("With you")

    def choose(self, menu, item):
        self.page.locator("summary").and_(self.page.get_by_label(menu)).click()
        self.page.locator(".menu[open]").get_by_role("button", name=item).click()
