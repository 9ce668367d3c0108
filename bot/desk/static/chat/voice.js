// Recording or attaching a voice note, in the place where the customer writes.

import { announce } from "../shared/announce.js";
import { button, iconButton } from "../shared/controls.js";
import { focus, h, redraw } from "../shared/dom.js";
import { clock } from "../shared/format.js";
import { icon } from "../shared/icons.js";
import { scrollToNewest } from "../shared/messages.js";
import { whenTold } from "./host.js";
import { noteOf } from "./notes.js";
import { Recording } from "./recorder.js";
import { chat, outbox, site } from "./session.js";

const NOTICE = "We analyse the words and the tone of voice notes.";
const FORMATS = "audio/*,.wav,.flac,.mp3,.m4a,.ogg,.opus,.webm";
// Sending the same audio again would not help.
const HOPELESS = [413, 422];

let recording = null;
let starting = false;
let fault = null;

// A minimised chat must not keep listening.
whenTold("minimised", () => recording?.stop());

async function record() {
  if (starting) return;
  [starting, fault] = [true, null];
  try {
    const enough = (seconds) => seconds >= site.voice.max_seconds || chat.state === "ended";
    recording = await Recording.start(enough);
    announce("Recording.");
    focus(".recording .primary");
  } catch (error) {
    fault = error.message;
  }
  starting = false;
  redraw();
}

/** Ends the recording, and gives its audio. */
function leave() {
  const { audio } = recording;
  recording.stop();
  recording = null;
  focus(".record");
  return audio;
}

async function send(audio, name) {
  const { max_megabytes } = site.voice;
  fault = null;
  if (audio.size > max_megabytes * 1e6) fault = `A voice note may be at most ${max_megabytes} MB.`;
  else {
    outbox.add(await noteOf(audio, name));
    scrollToNewest();
  }
  redraw();
}

function attach({ target }) {
  const [file] = target.files;
  // Or choosing the same file again would change nothing.
  target.value = "";
  if (!file) return;
  send(file, file.name).catch(() => {
    fault = "That file cannot be read.";
    redraw();
  });
}

const described = { "aria-describedby": "voice-notice" };

export const voiceButtons = () => [
  h("input", { type: "file", accept: FORMATS, hidden: true, onchange: attach }),
  iconButton(
    "attach",
    "Attach an audio file",
    () => document.querySelector(".composer [type=file]").click(),
    described,
  ),
  iconButton("microphone", "Record a voice note", record, { class: "record", ...described }),
];

export const voiceFault = () => h("p.footnote", { role: "alert" }, fault);
export const voiceNotice = () => h("p.voice-notice", { id: "voice-notice" }, NOTICE);

/** It takes the editor's place. A note that stopped by itself waits here to be sent or not. */
export function recordingBar() {
  if (!recording) return null;
  const { seconds, stopped } = recording;
  const { max_seconds } = site.voice;
  const onkeydown = (event) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    leave();
  };
  return h(
    "div.writing.recording",
    { key: "recording", role: "group", "aria-label": "Voice note", onkeydown },
    iconButton("close", "Cancel recording", leave),
    h("i.light", { class: stopped && "off" }),
    h(
      "span.grow.clipped",
      { role: "timer" },
      `${stopped ? "Stopped at" : "Recording"} ${clock(Math.min(seconds, max_seconds))}`,
      h("span.muted", {}, ` of ${clock(max_seconds)}`),
    ),
    h(
      "button.button.primary.square",
      { onclick: async () => send(await leave()), "aria-label": "Send voice note" },
      icon("send"),
    ),
  );
}

/** A note that is still in the outbox. Typed messages wait behind it, so it can be given up. */
export function outgoingNote(item) {
  const link = (label, action) =>
    button(
      label,
      () => {
        action();
        focus(".transcript");
      },
      { class: "link" },
    );
  const discard = link("Discard", () => outbox.remove([item]));
  const again = !HOPELESS.includes(item.code) && link("Try again", () => outbox.retry(item));
  const states = {
    retrying: ["Not sent yet. Trying again…", discard],
    refused: [`Not sent. ${item.error}`, again, discard],
  };
  return h(
    "div.line.ours.outgoing.customer",
    { key: item.id, class: item.status },
    h("div.bubble", { dir: "auto" }, icon("microphone"), " ", item.text),
    h("p.footnote", { role: "status" }, states[item.status] ?? "Listening…"),
  );
}
