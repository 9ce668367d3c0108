// The console's words and colours for the desk's terms.

import { h } from "../shared/dom.js";
import { duration, sentence } from "../shared/format.js";
import { icon } from "../shared/icons.js";
import { now } from "./session.js";

const REASONS = {
  safety: ["Safety risk", "bad"],
  aggression: ["Abuse", "bad"],
  requested: ["Asked for a person", "info"],
  frustration: ["Frustration", "warn"],
  repetition: ["Bot repeated itself", "violet"],
  unclear: ["Not understood", "violet"],
  uncertain: ["Uncertain reading", "plain"],
  takeover: ["Taken over", "plain"],
};
// A team may train labels of its own, which stay plain.
const EMOTION_TONES = {
  joy: "good",
  anger: "bad",
  frustration: "warn",
  sadness: "info",
  fear: "violet",
  confusion: "violet",
  surprise: "info",
};
const OUTCOMES = {
  handed_back: "Handed back",
  solved: "Resolved",
  ended: "Ended",
  withdrawn: "Customer left",
};
const PRIORITIES = ["Urgent", "High", "Normal", "Low"];
const DUE_SOON_SECONDS = 30;

export const PRESENCE_TONES = { online: "good", away: "warn", offline: "plain" };

export const reasonName = (reason) => REASONS[reason]?.[0] ?? sentence(reason);
export const reasonTone = (reason) => REASONS[reason]?.[1] ?? "plain";
export const emotionTone = (emotion) => EMOTION_TONES[emotion] ?? "plain";
export const outcomeName = ({ outcome }) => OUTCOMES[outcome];
export const priorityName = ({ priority }) => PRIORITIES[priority];

export const badge = (text, tone = "plain") => h("span.badge", { class: tone }, text);
export const reasonBadge = (reason) => badge(reasonName(reason), reasonTone(reason));
export const dotted = (text, tone) => h("span.dotted", { class: tone }, text);
export const emotionLabel = (emotion) => dotted(sentence(emotion), emotionTone(emotion));

export const givenName = ({ customer, contact }) => customer?.name || contact?.name;

/** What to call the customer of an escalation or a conversation. */
export function customerName(record) {
  const guest = `Guest ${(record.chat_id ?? record.id).slice(-4).toUpperCase()}`;
  return givenName(record) || record.customer?.id || guest;
}

export const preview = (record) =>
  record.preview_abusive
    ? h("p.preview.masked", {}, icon("hidden"), "Abusive message hidden")
    : h("p.preview.clipped", {}, record.preview);

/** Counts down to the next claim or reply that is due. */
export function timer({ due_at }) {
  if (!due_at) return null;
  const left = due_at - now();
  const tone = left < DUE_SOON_SECONDS ? "warn" : "plain";
  return left < 0
    ? h("span.timer.bad", {}, icon("alert"), `${duration(-left)} overdue`)
    : h("span.timer", { class: tone }, icon("clock"), `${duration(left)} left`);
}

/** A bar filled to `share`, beside a figure that says the same. */
export const meter = (share, tone) =>
  h("span.meter", { class: tone, "--share": share, "aria-hidden": true });
