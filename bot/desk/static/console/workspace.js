// A list of chats, with the chosen one open beside it.

import { h } from "../shared/dom.js";
import { conversationPane } from "./conversation/pane.js";
import { customerName, preview } from "./labels.js";
import { chatLink, route } from "./route.js";

export function workspace(title, { tool, filters, list, idle }) {
  const { chat } = route();
  return h(
    "div.workspace",
    { class: chat && "opened" },
    h("header.list-head", {}, h("h1.grow", { tabindex: -1 }, title), tool),
    h("section.list", { "aria-label": title }, filters, h("div.scroller", {}, list)),
    chat ? conversationPane(chat) : h("div.idle", {}, idle),
  );
}

/** One entry of the list, for an escalation or a conversation. */
export function row(record, { corner, facts, unread }) {
  const chat = record.chat_id ?? record.id;
  return h(
    "li",
    { key: record.id },
    h(
      "a.row",
      { href: chatLink(chat), "aria-current": chat === route().chat },
      h(
        "div.spread",
        {},
        h("b.clipped", {}, customerName(record)),
        unread > 0 && h("span.count", {}, unread, h("span.unseen", {}, " unanswered")),
        h("span.corner", {}, corner),
      ),
      preview(record),
      h("div.facts", {}, facts),
    ),
  );
}
