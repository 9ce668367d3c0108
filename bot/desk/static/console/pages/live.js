// Every conversation of the last half hour, riskiest first, whether escalated or not.

import { placeholder } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { count, percent } from "../../shared/format.js";
import { query } from "../../shared/http.js";
import { badge, emotionLabel, meter } from "../labels.js";
import { loaded, remote } from "../remote.js";
import { searchBox } from "../widgets.js";
import { row, workspace } from "../workspace.js";

const STATES = { bot: "Bot", queued: "Queued", waiting: "Waiting", ended: "Ended" };

let customer = "";

export function livePage() {
  const search = (id) => {
    customer = id;
  };
  return workspace("Live", {
    tool: h("span.muted", {}, "Riskiest first"),
    filters: h(
      "div.filters",
      {},
      searchBox("Find a customer by id", search, { defaultValue: customer }),
    ),
    list: loaded(remote(`/api/conversations${query({ customer })}`), list),
    idle: placeholder(
      "pulse",
      "No conversation open",
      "Open one to follow it, and take over before it goes wrong.",
    ),
  });
}

function list({ conversations }) {
  if (conversations.length)
    return h("ul", { "aria-label": "Conversations" }, conversations.map(liveRow));
  return customer
    ? placeholder(
        "person",
        "No chats found",
        "The id must be exactly the one that your site signs.",
      )
    : placeholder("pulse", "All quiet", "Nobody has written in the last 30 minutes.");
}

function liveRow(conversation) {
  const { agent, emotion, risk, state, turns } = conversation;
  const tone = ["good", "warn", "bad"][Math.min(2, Math.floor(risk * 3))];
  return row(conversation, {
    corner: [meter(risk, tone), `${percent(risk)} risk`],
    facts: [
      badge(agent ?? STATES[state], ["queued", "waiting"].includes(state) ? "warn" : "plain"),
      emotion && emotionLabel(emotion),
      h("span", {}, count(turns, "turn")),
    ],
  });
}
