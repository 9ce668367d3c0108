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
let heard = 0;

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
          h("div", { role: "alert" }, notices(conversation)),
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
  const said = customerMessages(conversation);
  if (conversation.id === seen?.id) {
    for (const { seq, abusive, text } of said) {
      if (seq > heard) announce(abusive ? "Abusive message hidden" : `Customer: ${text}`);
    }
  }
  heard = said.at(-1)?.seq ?? 0;
  if (conversation !== seen) outbox().remove(conversation.messages);
  seen = conversation;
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
  if (isMine(conversation)) return "With you";
  if (openCase(conversation)?.agent) return `With ${escalation.agent}`;
  if (state === "bot") {
    return escalation ? `${outcomeName(escalation)}. With the bot` : "With the bot";
  }
  return {
    queued: "Queued. The bot is answering",
    waiting: "Waiting for an agent",
    ended: openCase(conversation) ? "Waiting for a follow-up" : "Ended",
  }[state];
}

function notices(conversation) {
  const escalation = openCase(conversation);
  if (!escalation) return null;
  const { alert, contact, reasons } = escalation;
  const danger = (text) => h("p.banner.bad", {}, icon("alert"), text);
  const next = contact ? `Follow up at ${contact.contact}, then resolve` : "Resolve";
  return [
    reasons.includes("safety") && danger("Someone may be at risk. Follow your safety procedure."),
    alert && danger(`New since the last reply: ${reasonName(alert).toLowerCase()}.`),
    conversation.state === "ended" &&
      h("p.banner.info", {}, icon("info"), `The customer has left. ${next} the case.`),
  ];
}
