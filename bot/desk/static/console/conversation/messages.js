// The transcript as staff see it: with readings, notes, delivery, and abuse masked.

import { button } from "../../shared/controls.js";
import { focus, h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { bubble, line, outgoingLine, transcript, typingLine } from "../../shared/messages.js";
import { outbox, takeBack } from "./composer.js";
import { readingChip, readingPanel } from "./reading.js";
import { notePlayer, wordsAndTone } from "./spoken.js";
import { awaitsReading, isMasked, toggleMask } from "./state.js";

const DELIVERY = { pending: "Sent", delivered: "Delivered", failed: "Could not be delivered" };
const ACKNOWLEDGEMENTS = {
  generated: "Generated acknowledgement",
  template: "Template acknowledgement",
};

export function messageLog(conversation, customer) {
  const { id, typing } = conversation;
  const messages = conversation.messages.filter((message) => !awaitsReading(message));
  const nameOf = ({ sender, author }) =>
    ({ customer, bot: "Bot", note: `Note from ${author}` })[sender] ?? author;
  return transcript(
    messages.map((message, index) => {
      const ours = message.sender !== "customer";
      return line(
        message,
        { name: nameOf(message), ours, previous: messages[index - 1] },
        ours ? [bubble(message), footnote(message)] : customerContent(conversation, message),
      );
    }),
    outbox()
      .items.filter(({ chat }) => chat === id)
      .map((item) => outgoingLine(item, item.sender, () => takeBack(item))),
    (typing || messages.length < conversation.messages.length) && typingLine(customer),
  );
}

function footnote({ acknowledgement, buttons, custom, delivery }) {
  if (custom) return h("p.footnote", {}, "Custom message");
  if (delivery === "failed") return h("p.footnote.failed", {}, icon("alert"), DELIVERY.failed);
  if (acknowledgement) return h("p.footnote", {}, icon("spark"), ACKNOWLEDGEMENTS[acknowledgement]);
  const offered = buttons.map(({ title }) => title).join(" · ");
  return (delivery || offered) && h("p.footnote", {}, DELIVERY[delivery] ?? `Buttons: ${offered}`);
}

function customerContent(conversation, message) {
  const masked = isMasked(conversation, message);
  const flip = () => {
    toggleMask(conversation, message);
    focus(`[data-seq="${message.seq}"] .mask`);
  };
  return [
    // A masked message is not in the page at all, so a screen reader does not say it either.
    masked
      ? h(
          "button.bubble.mask",
          { onclick: flip },
          icon("hidden"),
          "Abusive message hidden.",
          h("u", {}, "Show"),
        )
      : bubble(message),
    message.voice && !masked && notePlayer(conversation, message),
    h(
      "div.footnote",
      {},
      message.reading && readingChip(conversation, message),
      message.abusive && !masked && button("Hide", flip, { class: "link mask" }),
    ),
    message.voice && wordsAndTone(message),
    readingPanel(conversation, message),
  ];
}
