// One conversation: its heading and actions, the messages, the composer, and the details.

import { announce } from "../../shared/announce.js";
import { avatar, iconButton } from "../../shared/controls.js";
import { focus, h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { customerName, givenName, outcomeName, reasonName, timer } from "../labels.js";
import { loaded, remote } from "../remote.js";
import { chatLink } from "../route.js";
import { actions } from "./actions.js";
import { composer, outbox } from "./composer.js";
import { details } from "./details.js";
import { messageLog } from "./messages.js";
import { chatPath, customerMessages, isMine, openCase } from "./state.js";

// Where there is no room for both, the details take the place of the messages.
let detailsOf = null;
let seen = null;

export function conversationPane(id) {
  const entry = remote(chatPath({ id }));
  return h(
    "section.conversation",
    { key: id, tabindex: -1, "aria-label": "Conversation", class: detailsOf === id && "detailed" },
    !entry.data && h("header", {}, backLink()),
    loaded(entry, (conversation) => {
      noticeArrivals(conversation);
      const name = customerName(named(conversation));
      return [
        header(conversation, name),
        h(
          "div.thread",
          {},
          h("div", { role: "alert" }, alertNotice(conversation)),
          messageLog(conversation, name),
          composer(conversation),
        ),
        details(conversation),
      ];
    }),
  );
}

const named = (conversation) => ({ ...conversation, contact: conversation.escalation?.contact });

function noticeArrivals(conversation) {
  if (conversation === seen) return;
  if (conversation.id === seen?.id) {
    const after = seen.messages.at(-1)?.seq ?? -1;
    for (const { seq, abusive, text } of customerMessages(conversation)) {
      if (seq > after) announce(abusive ? "Abusive message hidden" : `Customer: ${text}`);
    }
  }
  seen = conversation;
  outbox().remove(conversation.messages);
}

const backLink = () =>
  h(
    "a.button.quiet.square.back",
    { href: chatLink(), "aria-label": "Back to the list" },
    icon("back"),
  );

function header(conversation, name) {
  const detailed = detailsOf === conversation.id;
  const toggleDetails = () => {
    detailsOf = detailed ? null : conversation.id;
    if (!detailed) focus(".details");
  };
  return h(
    "header",
    {},
    backLink(),
    avatar(givenName(named(conversation))),
    h(
      "div.who",
      {},
      h("h2.clipped", {}, name),
      h("p.facts", {}, h("span", {}, holder(conversation)), timer(openCase(conversation) ?? {})),
    ),
    iconButton("info", "Details", toggleDetails, {
      class: "show-details",
      "aria-expanded": detailed,
    }),
    actions(conversation),
  );
}

function holder(conversation) {
  const { state, escalation } = conversation;
  if (state === "active") return isMine(conversation) ? "With you" : `With ${escalation.agent}`;
  if (state === "bot")
    return escalation ? `${outcomeName(escalation)}. With the bot` : "With the bot";
  return {
    queued: "Queued. The bot is answering",
    waiting: "Waiting for an agent",
    ended: "Ended",
  }[state];
}

function alertNotice(conversation) {
  const escalation = openCase(conversation);
  const notice = (text) => h("p.banner.bad", {}, icon("alert"), text);
  if (escalation?.alert)
    return notice(`New since the last reply: ${reasonName(escalation.alert).toLowerCase()}.`);
  return (
    escalation?.reasons.includes("safety") &&
    notice("Someone may be at risk. Follow your safety procedure.")
  );
}
