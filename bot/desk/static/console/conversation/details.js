// What an agent needs to know before answering, beside the messages.

import { button } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { moment, percent, sentence } from "../../shared/format.js";
import { emotionTone, preview, priorityName, reasonBadge } from "../labels.js";
import { act, change, inlineFailure, loaded, remote } from "../remote.js";
import { chatLink } from "../route.js";
import { explanation } from "./reading.js";
import { casePath, chatPath, customerMessages } from "./state.js";

// Which of the model's outputs lies behind each reason. The others come from the dialogue.
const EXPLAINED_BY = {
  aggression: "aggression",
  safety: "safety",
  requested: "requested",
  frustration: "upset",
  uncertain: "upset",
};

const section = (title, ...content) => h("section", {}, h("h3", {}, title), ...content);

/** A list of the `[name, value]` pairs that have a value. */
const facts = (pairs) =>
  h(
    "dl",
    {},
    pairs.map(([name, value]) => value && [h("dt", {}, name), h("dd", {}, value)]),
  );

export function details(conversation) {
  const { escalation, earlier } = conversation;
  // A summary quotes no abuse, so it also changes when a correction masks a message.
  const masks = customerMessages(conversation).map(({ abusive }) => Number(Boolean(abusive)));
  const summary = remote(`${chatPath(conversation)}/summary`, masks.join(""));
  return h(
    "section.details",
    { "aria-label": "Details", tabindex: 0 },
    escalation && why(conversation),
    section(
      "Summary",
      loaded(summary, ({ text }) => h("p.prose", {}, text), inlineFailure),
    ),
    trend(conversation),
    collected(conversation),
    about(conversation),
    earlier.length > 0 && section("Earlier chats", h("ul", {}, earlier.map(earlierChat))),
  );
}

function why(conversation) {
  const { escalation, messages } = conversation;
  const { evidence, needless, reason, reasons } = escalation;
  const trigger = messages.find(({ seq, reading }) => seq === evidence.seq && reading);
  const path = `${casePath(escalation)}/needless`;
  const mark = () => act(path, () => change("POST", path, { needless: !needless }));
  return section(
    "Why it was escalated",
    h(
      "div.facts",
      {},
      reasons.map(reasonBadge),
      h("span", {}, `${priorityName(escalation)} priority`),
    ),
    h("p", {}, evidence.detail),
    trigger && EXPLAINED_BY[reason] && explanation(conversation, trigger, EXPLAINED_BY[reason]),
    evidence.tone && h("p", {}, evidence.tone),
    h(
      "p.muted",
      {},
      needless && "Marked as needless. ",
      button(needless ? "Undo" : "Mark as needless", mark, { class: "link" }),
    ),
  );
}

function trend(conversation) {
  const readings = customerMessages(conversation).flatMap(({ reading }) => reading ?? []);
  if (!readings.length) return null;
  const scores = readings.map(({ upset }) => upset);
  // A single reading is drawn as a level line.
  const drawn = scores.length > 1 ? scores : [scores[0], scores[0]];
  const points = drawn.map(
    (score, index) => `${(100 * index) / (drawn.length - 1)} ${100 - 100 * score}`,
  );
  const outline = `M${points.join("L")}`;
  return section(
    "How upset, turn by turn",
    h(
      "svg.trend",
      {
        viewBox: "0 0 100 100",
        preserveAspectRatio: "none",
        role: "img",
        "aria-label": scores.map(percent).join(", "),
      },
      h("path.area", { d: `${outline}V100H0z` }),
      h("path", { d: outline }),
      readings.map(({ emotion }, index) =>
        h("path.turn", { class: emotionTone(emotion), d: `M${points[index]}h0` }),
      ),
    ),
    h(
      "p.ends",
      {},
      h("span", {}, `At first ${percent(scores[0])}`),
      h("b", {}, `Now ${percent(scores.at(-1))}`),
    ),
  );
}

function collected({ slots, form }) {
  const shown = (value) => (typeof value === "string" ? value : JSON.stringify(value));
  const pairs = Object.entries(slots).map(([name, value]) => [sentence(name), shown(value)]);
  if (form) pairs.push(["In the middle of", sentence(form)]);
  return pairs.length > 0 && section("Collected by the bot", facts(pairs));
}

const about = ({ id, channel, customer, escalation, rating, started_at }) =>
  section(
    "Customer",
    facts([
      ["Account", customer?.id ?? "Not signed in"],
      ["Contact", escalation?.contact?.contact],
      ["Topic", escalation?.intent && sentence(escalation.intent)],
      ["Team", escalation?.team],
      ["Channel", channel === "desk" ? "Web chat" : channel],
      ["Started", moment(started_at)],
      ["Rating", rating && `${rating.score} of 5`],
      ["Comment", rating?.comment],
      ["Chat id", h("code.id.clipped", { title: id }, id)],
    ]),
  );

const earlierChat = (chat) =>
  h(
    "li",
    { key: chat.id },
    h(
      "a.row",
      { href: chatLink(chat.id) },
      h("div.facts", {}, h("b", {}, moment(chat.started_at)), chat.reasons.map(reasonBadge)),
      preview(chat),
    ),
  );
