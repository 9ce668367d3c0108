// Where the customer writes. The draft survives a reload.

import { h, focus } from "../shared/dom.js";
import { appended, editor } from "../shared/editor.js";
import { count } from "../shared/format.js";
import { icon } from "../shared/icons.js";
import { scrollToNewest } from "../shared/messages.js";
import { tabStore } from "../shared/storage.js";
import { visitor } from "./host.js";
import { call, chat, outbox, site } from "./session.js";
import { recordingBar, voiceButtons, voiceFault, voiceNotice } from "./voice.js";

const KEY = `draft:${visitor}`;
const draft = () => tabStore.get(KEY) ?? "";
const write = (text) => tabStore.set(KEY, text);
const excess = () => [...draft()].length - (site?.max_message_characters ?? Infinity);

/** On a touch screen this would raise the keyboard over the answer. */
export function focusComposer() {
  if (!matchMedia("(pointer: coarse)").matches) focus(".editor");
}

export function say(message) {
  outbox.add(message);
  scrollToNewest();
}

export function takeBack(item) {
  outbox.remove([item]);
  write(appended(draft(), item.text));
  focus(".editor");
}

function send() {
  const text = draft().trim();
  if (text && excess() <= 0) {
    say({ text });
    write("");
  }
  focus(".editor");
}

export function composer() {
  const tooLong = excess() > 0;
  return h(
    "div.composer",
    {},
    h(
      "p.footnote",
      { role: "status", id: "too-long" },
      tooLong &&
        `That is ${count(excess(), "character")} too long. Shorten it, or send it in parts.`,
    ),
    site?.voice && voiceFault(),
    recordingBar() ?? writing(tooLong),
    site?.voice && voiceNotice(),
  );
}

const writing = (tooLong) =>
  h(
    "div.writing",
    {},
    editor({
      text: draft(),
      write,
      send,
      signalTyping: chat.state === "active" && (() => call("POST", "/typing")),
      placeholder: "Write a message…",
      "aria-label": "Your message",
      "aria-invalid": tooLong,
      "aria-describedby": "too-long",
    }),
    site?.voice && voiceButtons(),
    h(
      "button.button.primary.square",
      { onclick: send, "aria-label": "Send", "aria-disabled": tooLong || !draft().trim() },
      icon("send"),
    ),
  );
