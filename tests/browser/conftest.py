import secrets

import httpx
import pytest
from browser.people import DESKTOP, Customer, Member, NoBrowser, chromium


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
    """A supervisor's API client, to set the scene and to clear it."""
    stack.add_user("browser-admin", "supervisor")
    headers = {"Authorization": f"Bearer {stack.token('browser-admin')}"}
    hooks = {"response": [httpx.Response.raise_for_status]}
    with httpx.Client(
        base_url=stack.url, headers=headers, event_hooks=hooks, timeout=60, trust_env=False
    ) as client:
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
