import secrets
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from browser.people import DESKTOP, Customer, Member, NoBrowser, admin_client, chromium


# Not for the session: while Playwright runs, no other test could start an event loop.
@pytest.fixture(scope="module")
def browser():
    try:
        with chromium() as launched:
            yield launched
        return
    except NoBrowser as error:
        remedy = str(error)
    pytest.fail(remedy, pytrace=False)


@pytest.fixture(scope="session")
def admin(stack):
    with admin_client(stack) as client:
        yield client


@pytest.fixture
def open_page(browser, admin):
    """Opens pages that share nothing. A script error or a breach of the CSP fails the test."""
    contexts, faults = [], []

    def close_cases():
        for escalation in admin.get("/api/escalations").json()["escalations"]:
            admin.post(f"/api/escalations/{escalation['id']}/resolve")

    def note_breach(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(url, device=DESKTOP):
        contexts.append(browser.new_context(**device, reduced_motion="reduce"))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", note_breach)
        page.goto(url)
        return page

    close_cases()
    yield open_page
    for context in contexts:
        context.close()
    close_cases()
    assert faults == []


@pytest.fixture
def customer(stack, open_page):
    return lambda device=DESKTOP: Customer(open_page(stack.url, device))


@pytest.fixture
def member(stack, admin, open_page):
    """Makes an account and signs in with it. Accounts made during the test are removed after."""

    def names():
        return {one["name"] for one in admin.get("/api/staff").json()["staff"]}

    def member(first_name, role="agent", device=DESKTOP):
        # The desk remembers by name how much abuse someone has had, even in an earlier test.
        name = f"{first_name} {secrets.token_hex(2)}"
        account = admin.post("/api/staff", json={"name": name, "role": role}).json()
        person = Member(open_page(f"{stack.url}/console", device), name, account["password"])
        person.sign_in()
        return person

    before = names()
    yield member
    for name in names() - before:
        admin.delete(f"/api/staff/{name}")


@pytest.fixture
def shop(stack, tmp_path):
    """Publishes a page that has the widget's tag, with these attributes, and gives its address."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()

        def publish(page, attributes=""):
            tag = f'<script src="{stack.url}/widget.js" {attributes} defer></script>'
            (tmp_path / page).write_text(f"<!doctype html><h1>Shop</h1>{tag}")
            return f"http://localhost:{server.server_port}/{page}"

        yield publish
        server.shutdown()
