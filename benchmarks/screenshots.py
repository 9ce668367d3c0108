"""Play made-up customers through a real `attune up`, and save the pictures in docs/images/.

Run from the checkout, with `chromium` on the PATH: python -m benchmarks.screenshots
"""

import io
import secrets
import tempfile
import time
from pathlib import Path

import jwt
from PIL import Image
from playwright.sync_api import Browser, Page, expect

from tests.browser.people import DESKTOP, Customer, Member, chromium
from tests.stack import ROOT, Stack

IMAGES = ROOT / "docs" / "images"
CUSTOMER_SECRET = secrets.token_urlsafe(32)
SETTINGS = {
    "ATTUNE_DESK__CUSTOMER_SECRET": CUSTOMER_SECRET,
    "ATTUNE_DESK__CHATS_PER_MINUTE": "1000",
    # The pictures should not depend on how busy this machine is.
    "ATTUNE_RESPONDER__DEADLINE": "10",
}

OTHER_CHATS = {
    "Tomas Berg": ["You useless idiots have lost my parcel"],
    "Mei Tanaka": ["Can I change my delivery address?", "I'd like to speak to a person please"],
    "Daniel Ruiz": ["I was charged twice and I'm furious", "Get me a human agent now"],
    "Hannah Cole": ["How long does delivery take?", "Thanks, that's brilliant!"],
    "Omar Haddad": ["The lamp was a gift for my mum and it arrived broken, I'm so sad"],
    "Lena Fischer": ["I can't reset my password, this is so frustrating"],
    "Jack Moreau": ["Do you take PayPal?"],
}
PRIYA_EARLIER = "How long does express delivery take?"
PRIYA = [
    "Where is my order 31764?",
    "It's a week late and I'm worried I've lost my money. Can I get a refund?",
    "This is ridiculous, I have asked three times. Let me talk to a person.",
]


def signed(name: str) -> str:
    claims = {"sub": name.lower().replace(" ", "."), "name": name, "exp": int(time.time()) + 3600}
    return jwt.encode(claims, CUSTOMER_SECRET)


def play(stack: Stack, name: str, texts: list[str]) -> None:
    chat = stack.http.post("/api/chats", json={"customer": signed(name)}).raise_for_status().json()
    for number, text in enumerate(texts):
        stack.http.post(
            f"/api/chats/{chat['id']}/messages",
            json={"id": str(number), "text": text},
            headers={"Authorization": f"Bearer {chat['token']}"},
        ).raise_for_status()


def sign_in(stack: Stack, browser: Browser, name: str, role: str) -> Member:
    page = browser.new_page(**DESKTOP, device_scale_factor=1.5)
    page.goto(f"{stack.url}/console")
    member = Member(page, name, stack.add_user(name, role))
    member.sign_in()
    return member


def save(page: Page, name: str) -> None:
    expect(page.locator(".skeleton, .toast, .typing")).to_have_count(0)
    page.mouse.move(0, 0)
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    # A palette makes the file a third of the size, and these pages have few colours.
    palette = picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    path = IMAGES / f"{name}.png"
    palette.save(path, optimize=True)
    print(f"{path.relative_to(ROOT)}: {path.stat().st_size // 1000} kB")


def take_pictures(stack: Stack, browser: Browser) -> None:
    maya = sign_in(stack, browser, "Maya", "agent")
    sam = sign_in(stack, browser, "Sam", "supervisor")
    play(stack, "Priya Nair", [PRIYA_EARLIER])
    for name, texts in OTHER_CHATS.items():
        play(stack, name, texts)

    page = browser.new_page(viewport={"width": 420, "height": 860}, device_scale_factor=2)
    page.goto(f"{stack.url}/#customer={signed('Priya Nair')}")
    priya = Customer(page)
    for text in PRIYA[:-1]:
        priya.say(text)
    save(page, "chat")

    priya.say(PRIYA[-1])
    maya.claim(priya)
    maya.type("Hello Priya, I'm sorry about the wait. I am calling the depot about your jacket.")
    expect(priya.messages("agent")).to_have_count(1)
    priya.say("Thank you, that's a relief.")
    maya.editor.fill("They have found it, and it goes out")
    expect(maya.log).to_contain_text("relief")
    save(maya.page, "console")

    sam.visit("Live")
    sam.page.get_by_role("link", name="Lena Fischer").click()
    sam.log.get_by_title("Explain or correct").last.click()
    save(sam.page, "supervisor")


def main() -> None:
    IMAGES.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as state,
        Stack(Path(state), environment=SETTINGS) as stack,
        chromium() as browser,
    ):
        take_pictures(stack, browser)


if __name__ == "__main__":
    main()
