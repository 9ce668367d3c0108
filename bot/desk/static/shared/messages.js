// How a transcript looks, to customers and staff alike.

import { button } from "./controls.js";
import { focus, h } from "./dom.js";
import { moment } from "./format.js";

const LINK = /(https?:\/\/[^\s<>"]*[^\s<>".,;:!?')\]])/;
// Past this, centred text is hard to read.
const LONG_NOTICE_CHARACTERS = 120;
const SCROLLED_UP_PIXELS = 60;

/** The scrolling log. It stays at its newest line unless the reader has scrolled up. */
export const transcript = (...lines) =>
  h(
    "div.transcript",
    { role: "log", "aria-label": "Messages", "aria-live": "off", tabindex: 0 },
    h("div.newest", {}, button("Newest", leap, { symbol: "down" })),
    h("div.lines", {}, ...lines),
  );

export function scrollToNewest() {
  // The log is laid out in reverse, so zero is its end.
  document.querySelector(".transcript")?.scrollTo({ top: 0 });
}

function leap() {
  scrollToNewest();
  focus(".transcript");
}

// Straight on the element, as drawing the page for each step of a scroll would make it stutter.
addEventListener(
  "scroll",
  ({ target }) => {
    if (!target.matches?.(".transcript")) return;
    target.toggleAttribute("data-scrolled", target.scrollTop < -SCROLLED_UP_PIXELS);
  },
  true,
);

function linked(text) {
  const link = (href) => h("a", { href, target: "_blank", rel: "noopener noreferrer" }, href);
  return text.split(LINK).map((part, index) => (index % 2 ? link(part) : part));
}

/** Addresses from the shop become links. A customer's never do: staff might click them. */
export function bubble({ sender, text, image }) {
  if (!text && !image) return null;
  return h(
    "div.bubble",
    { dir: "auto" },
    sender === "customer" ? text : linked(text),
    image && h("img", { src: image, alt: "Attached image", referrerpolicy: "no-referrer" }),
  );
}

/** One message. `ours` puts it on the reader's side; `previous` lets a run share one heading. */
export function line(message, { name, ours, previous }, ...content) {
  const { seq, id, sender, author, at } = message;
  const key = seq ?? id;
  if (sender === "system") {
    const long = message.text.length > LONG_NOTICE_CHARACTERS;
    const text = h("span", {}, linked(message.text));
    return h("p.line.system", { key, class: long && "long", "data-seq": seq }, text);
  }
  const follows = previous?.sender === sender && previous.author === author;
  return h(
    "div.line",
    { key, class: `${sender} ${ours ? "ours" : "theirs"}`, "data-seq": seq },
    h(
      "p.byline",
      { class: follows && "unseen" },
      h("b", {}, name),
      at && h("time", {}, moment(at)),
    ),
    ...content,
  );
}

/** A message that is still in the outbox. `edit` takes a refused one back. */
export function outgoingLine(item, sender, edit) {
  const states = {
    retrying: "Not sent yet. Trying again…",
    refused: [`Not sent. ${item.error}`, button("Edit", edit, { class: "link" })],
  };
  return h(
    "div.line.ours.outgoing",
    { key: item.id, class: `${sender} ${item.status}` },
    bubble({ sender, text: item.text }),
    h("p.footnote", { role: "status" }, states[item.status]),
  );
}

export const typingLine = (name) =>
  h(
    "div.line.theirs",
    {},
    h(
      "div.bubble.typing",
      { role: "img", "aria-label": `${name} is typing` },
      h("i"),
      h("i"),
      h("i"),
    ),
  );
