"""Customers and staff at their browsers, for the tests and the screenshots."""

import os
import re
import shutil
import time
from contextlib import contextmanager

import httpx
from playwright.sync_api import expect, sync_playwright

DESKTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 375, "height": 720}, "has_touch": True, "is_mobile": True}

# Otherwise each window also loads its address bar's pages, and draws through an emulated GPU.
_LEAN = ["--disable-gpu", "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup"]
_COMMANDS = ("chromium", "chromium-browser", "google-chrome", "microsoft-edge")
_ON_MACOS = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"

# Only a failing test waits this long. A busy machine needs it for the first explanation.
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


class NoBrowser(Exception):
    pass


@contextmanager
def chromium(*options):
    """The browser named by $CHROMIUM, or else Playwright's own, or else the system's."""
    with sync_playwright() as playwright:
        named = os.environ.get("CHROMIUM")
        choices = [named] if named else [playwright.chromium.executable_path, *_COMMANDS, _ON_MACOS]
        executable = next(filter(None, map(shutil.which, choices)), None)
        if executable is None:
            raise NoBrowser(
                f"CHROMIUM={named} is not a program."
                if named
                else "No Chromium found: run `uv run playwright install --with-deps chromium`."
            )
        browser = playwright.chromium.launch(executable_path=executable, args=[*_LEAN, *options])
        yield browser
        browser.close()


def microphone(wav):
    """Chromium's options for a microphone that hears this file once each time that it is opened."""
    return "--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={wav}%noloop"


def admin_client(stack):
    """A supervisor's API client, to set the scene and to clear it."""
    stack.add_user("browser-admin", "supervisor")
    headers = {"Authorization": f"Bearer {stack.token('browser-admin')}"}
    hooks = {"response": [httpx.Response.raise_for_status]}
    # The desk closes an idle connection after five seconds, perhaps just as it is reused.
    options = {"timeout": 60, "limits": httpx.Limits(keepalive_expiry=2), "trust_env": False}
    return httpx.Client(base_url=stack.url, headers=headers, event_hooks=hooks, **options)


def chat(stack, texts, customer=None):
    """Be a customer with no browser. Gives the chat's path and its headers."""
    opened = stack.http.post("/api/chats", json={"customer": customer}).raise_for_status().json()
    path, headers = f"/api/chats/{opened['id']}", {"Authorization": f"Bearer {opened['token']}"}
    for number, text in enumerate(texts):
        message = {"id": str(number), "text": text}
        stack.http.post(f"{path}/messages", json=message, headers=headers).raise_for_status()
    return path, headers


class Person:
    """Finds things as a screen reader would: by role and name."""

    def __init__(self, page, within=None):
        self.page = page
        page.set_default_timeout(PATIENCE_MS)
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

    def type_until(self, sign):
        """Keep typing, as the sign of it lapses sooner than a busy machine may draw it."""
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not sign.is_visible():
            assert time.monotonic() < deadline, "The other side saw no typing."
            self.editor.press("a", delay=100)


class Customer(Person):
    def say(self, text):
        """Send a message, and wait until its turn is over."""
        with self.page.expect_response(
            lambda r: r.request.method == "POST" and r.url.endswith("/messages")
        ) as answer:
            self.type(text)
        self.chat_id = answer.value.url.split("/")[-2]
        for reply in answer.value.json()["messages"][-1:]:
            expect(self.log.locator(f'[data-seq="{reply["seq"]}"]')).to_be_visible()
        expect(self.log.locator(".outgoing")).to_have_count(0)

    def record(self, seconds):
        """Record for at least this long, and leave the note unsent."""
        self.page.context.grant_permissions(["microphone"])
        self.button("Record a voice note").press("Enter")
        at_least = "|".join(f"0:{second:02}" for second in range(seconds, 60))
        expect(self.root.get_by_role("timer")).to_have_text(re.compile(f"({at_least}) of"))

    def attach(self, name, audio):
        with self.page.expect_file_chooser() as chooser:
            self.button("Attach an audio file").click()
        chooser.value.set_files({"name": name, "mimeType": "audio/wav", "buffer": audio})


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
