"""Each screen passes axe-core and fits its window, in both themes."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from browser.people import DESKTOP, PHONE
from browser.phrases import INSULT, WORRIED
from playwright.sync_api import expect


def check(person):
    expect(person.page.locator(".skeleton:visible")).to_have_count(0)
    results = Axe().run(person.page)
    assert results.violations_count == 0, results.generate_report()
    width = person.page.viewport_size["width"]
    assert person.page.evaluate("document.documentElement.scrollWidth") == width


@pytest.mark.parametrize(
    "device", [DESKTOP, {**PHONE, "color_scheme": "dark"}], ids=["light desktop", "dark phone"]
)
def test_every_screen(device, customer, member):
    alice = customer(device)
    alice.say(WORRIED)
    alice.say(INSULT)
    alice.button("Leave your details").click()
    check(alice)

    sam = member("Sam", "supervisor", device)
    check(sam)
    sam.claim(alice)
    sam.type("Hello, see https://example.com/returns")
    sam.log.get_by_title("Explain or correct").first.click()
    check(sam)
    if device is not DESKTOP:
        sam.button("Details").click()
        check(sam)
    sam.button("Transfer").click()
    expect(sam.dialog).to_be_visible()
    check(sam)
    sam.confirm("Cancel")
    sam.button("Resolve").click()
    expect(alice.button("Send rating")).to_be_visible()
    check(alice)

    for page in ("Live", "Reports", "Team", "Replies", "Log"):
        sam.visit(page)
        expect(sam.page).to_have_title(f"{page} · Attune")
        check(sam)
    sam.choose("Account", "Sign out")
    expect(sam.button("Sign in")).to_be_visible()
    check(sam)
