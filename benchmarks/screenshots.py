"""Play made-up customers through a real `attune up`, and save the pictures in docs/images/.

Run from the checkout: python -m benchmarks.screenshots
"""

import io
import random
import secrets
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

import jwt
import numpy as np
from PIL import Image
from playwright.sync_api import Browser, Page, expect

from tests.browser.people import Customer, Member, chat, chromium
from tests.spoken import encoded, spoken
from tests.stack import ROOT, WITH_VOICE, Stack

IMAGES = ROOT / "docs" / "images"
MOST_BYTES = 250_000
EXACT_COLOURS = 48
DAY = 86400
SETTINGS = {
    "ATTUNE_DESK__CUSTOMER_SECRET": secrets.token_urlsafe(32),
    # The pictures should not depend on how busy this machine is.
    "ATTUNE_RESPONDER__DEADLINE": "10",
    **WITH_VOICE,
}

CHATS_BY_DAY = [14, 19, 16, 23, 21, 12, 9]
EVERYDAY = [
    ["Do you take PayPal?"],
    ["What is your refund policy?", "Great, thank you!"],
    ["Where is my order 10482?"],
    ["How long does delivery take?", "Thanks, that's brilliant!"],
    ["How do I get an invoice?"],
    ["I don't understand how to change my delivery address, I'm confused"],
    ["I'm worried my card was charged twice"],
    ["The lamp was a gift for my mum and it arrived broken, I'm so sad"],
    ["I can't reset my password, this is so frustrating"],
    ["Can I cancel an order?"],
    ["What are the delivery options?", "Thanks"],
    ["purple monday", "I meant, how do I cancel an order?"],
]
DIFFICULT = [
    ["Can I change my order?", "I'd like to speak to a person please"],
    ["I was charged twice and I'm furious", "Get me a human agent now"],
    ["You useless idiots have lost my parcel"],
    ["My refund still hasn't come!", "This is so frustrating", "I'm fed up, it's been a month!"],
    ["purple monday", "seven green ideas"],
]
TODAY = {
    "Tomas Berg": DIFFICULT[2],
    "Mei Tanaka": DIFFICULT[0],
    "Daniel Ruiz": DIFFICULT[1],
    "Hannah Cole": EVERYDAY[3],
    "Omar Haddad": EVERYDAY[7],
    "Lena Fischer": ["Do you take PayPal?", "My payment keeps failing, this is so annoying"],
    "Jack Moreau": EVERYDAY[4],
}
PRIYA_EARLIER = "How long does express delivery take?"
PRIYA = [
    "Where is my order 31764?",
    "I'm worried that my jacket is lost. What is your refund policy?",
]
PRIYA_ALOUD = "This is ridiculous, I have waited two weeks. Let me talk to a person."


def signed(stack: Stack, name: str) -> str:
    claims = {"sub": name.lower().replace(" ", "."), "name": name, "exp": int(time.time()) + 3600}
    return jwt.encode(claims, stack.environment["ATTUNE_DESK__CUSTOMER_SECRET"])


def play_a_week(stack: Stack) -> None:
    """The chats are really played. Their dates, waits and ratings are made up, to fill charts."""
    chance = random.Random(0)
    stack.add_user("Theo")
    theo = {"Authorization": f"Bearer {stack.token('Theo')}"}
    for day, count in enumerate(CHATS_BY_DAY, 1 - len(CHATS_BY_DAY)):
        for _ in range(count):
            texts = chance.choice(DIFFICULT if chance.random() < 0.2 else EVERYDAY)
            path, headers = chat(stack, texts)
            for case in stack.http.get("/api/escalations", headers=theo).json()["escalations"]:
                for step in ("claim", "resolve"):
                    address = f"/api/escalations/{case['id']}/{step}"
                    stack.http.post(address, headers=theo).raise_for_status()
            if chance.random() < 0.5:
                rating = {"score": chance.choices(range(1, 6), (1, 1, 2, 6, 10))[0]}
                stack.http.post(f"{path}/rating", json=rating, headers=headers).raise_for_status()
            backdate(stack, path.split("/")[-1], -day * DAY, chance.uniform(15, 110))


def backdate(stack: Stack, chat_id: str, seconds: float, wait: float = 0) -> None:
    with closing(sqlite3.connect(stack.state / "attune.db")) as database, database:
        for change in (
            "chats SET started_at = started_at - :seconds, spoken_at = 0 WHERE id = :chat",
            "messages SET at = at - :seconds WHERE chat_id = :chat",
            "escalations SET opened_at = opened_at - :seconds,"
            " claimed_at = opened_at - :seconds + :wait WHERE chat_id = :chat",
        ):
            database.execute(
                f"UPDATE {change}", {"chat": chat_id, "seconds": seconds, "wait": wait}
            )


def sign_in(stack: Stack, browser: Browser, name: str) -> Member:
    page = browser.new_page(viewport={"width": 1440, "height": 900}, device_scale_factor=1.5)
    page.goto(f"{stack.url}/console")
    member = Member(page, name, stack.add_user(name, "supervisor"))
    member.sign_in()
    return member


def with_palette(picture: Image.Image) -> Image.Image:
    """A third of the size. The commonest colours stay exact, or the pale greys would merge."""
    first_exact = 256 - EXACT_COLOURS
    rough = picture.quantize(first_exact, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    pixels, indices = np.asarray(picture), np.array(rough)
    palette = rough.getpalette()[: 3 * first_exact]
    commonest = sorted(picture.getcolors(2**24), reverse=True)[:EXACT_COLOURS]
    for _, colour in commonest:
        indices[(pixels == colour).all(axis=-1)] = len(palette) // 3
        palette += colour
    small = Image.fromarray(indices)
    small.putpalette(palette)
    return small


def save(page: Page, name: str) -> None:
    expect(page.locator(".skeleton, .pending, .toast, .typing")).to_have_count(0)
    page.mouse.move(0, 0)
    path = IMAGES / f"{name}.png"
    with_palette(Image.open(io.BytesIO(page.screenshot())).convert("RGB")).save(path, optimize=True)
    size = path.stat().st_size
    print(f"{path.relative_to(ROOT)}: {size // 1000} kB")
    if size > MOST_BYTES:
        raise SystemExit(f"That is over {MOST_BYTES // 1000} kB.")


def take_pictures(stack: Stack, browser: Browser) -> None:
    earlier, _ = chat(stack, [PRIYA_EARLIER], signed(stack, "Priya Nair"))
    backdate(stack, earlier.split("/")[-1], 16 * DAY)
    maya = sign_in(stack, browser, "Maya")

    page = browser.new_page(viewport={"width": 420, "height": 720}, device_scale_factor=2)
    page.goto(f"{stack.url}/#customer={signed(stack, 'Priya Nair')}")
    priya = Customer(page)
    for text in PRIYA:
        priya.say(text)
    save(page, "chat")

    priya.attach("note.ogg", encoded(spoken(PRIYA_ALOUD), ".ogg"))
    expect(priya.messages("customer")).to_have_count(len(PRIYA) + 1)
    maya.claim(priya)
    maya.type("Hello Priya, I'm sorry about the wait. I am calling the depot about your jacket.")
    expect(priya.messages("agent")).to_have_count(1)
    expect(maya.details.locator("mark").first).to_be_visible()
    for name, texts in TODAY.items():
        chat(stack, texts, signed(stack, name))
    priya.say("Thank you, that's a relief.")
    maya.editor.fill("They have found it, and it goes out today")
    expect(maya.log).to_contain_text("relief")
    save(maya.page, "console")

    maya.visit("Live")
    maya.page.get_by_role("link", name="Lena Fischer").click()
    maya.log.get_by_title("Explain or correct").last.click()
    save(maya.page, "supervisor")
    maya.visit("Reports")
    expect(maya.page.get_by_role("region", name="Volume")).to_be_visible()
    save(maya.page, "reports")


def main() -> None:
    IMAGES.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as state,
        chromium() as browser,
        Stack(Path(state), environment=SETTINGS) as stack,
    ):
        play_a_week(stack)
        take_pictures(stack, browser)


if __name__ == "__main__":
    main()
