// The chat page: who is answering, the messages, and the place to write.

import { avatar, button, iconButton, skeleton } from "../shared/controls.js";
import { ask } from "../shared/dialog.js";
import { h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { bubble, line, outgoingLine, transcript, typingLine } from "../shared/messages.js";
import { player } from "../shared/player.js";
import { connectionNotice } from "../shared/poll.js";
import { contactCard, openContactCard, ratingCard } from "./cards.js";
import { composer, focusComposer, say, takeBack } from "./composer.js";
import { inWidget, tellHost } from "./host.js";
import { call, chat, outbox, site, startAfresh } from "./session.js";
import { outgoingNote } from "./voice.js";

const UNLINKED = "This chat could not be linked to your account, so you are here as a guest.";

export const nameOf = ({ sender, author }) => ({ customer: "You", bot: "Bot" })[sender] ?? author;

export function view() {
  return h(
    "main.chat",
    { tabindex: -1 },
    header(),
    connectionNotice("What you send will be delivered once you are back."),
    h("div", { role: "status" }, queueNotice()),
    transcript(site && chat.loaded ? lines() : skeleton()),
    chat.state === "ended" ? newChat() : composer(),
  );
}

function header() {
  const presence = {
    active: `Chatting with ${chat.agent}`,
    waiting: "Waiting for a person",
    ended: "This chat has ended",
  };
  return h(
    "header",
    {},
    avatar(chat.agent, chat.state === "waiting" ? "person" : "bot"),
    h(
      "div.grow",
      {},
      h("h1.clipped", {}, site?.name ?? "Support"),
      h("p.clipped", {}, presence[chat.state] ?? "Automated assistant"),
    ),
    chat.credentials && chat.state !== "ended" && button("End chat", end, { class: "quiet" }),
    inWidget && iconButton("down", "Minimise chat", () => tellHost("minimised")),
  );
}

function queueNotice() {
  if (chat.state !== "waiting" && chat.state !== "queued") return null;
  const place = chat.position > 1 ? `number ${chat.position}` : "next";
  const meanwhile = chat.state === "queued" && " Meanwhile, the bot can help.";
  return h(
    "p.banner.info",
    {},
    icon("clock"),
    h("span.grow", {}, `You are ${place} in the queue.`, meanwhile),
    chat.contact_wanted && button("Leave details", openContactCard, { class: "link" }),
  );
}

function lines() {
  // A bot's custom JSON is meant for other channels, and comes with no text.
  const said = chat.messages.filter(({ text, image }) => text || image);
  const messages = [{ id: "greeting", sender: "bot", text: site.greeting }, ...said];
  const drawn = messages.map((message, index) => {
    const [name, ours] = [nameOf(message), message.sender === "customer"];
    const content = [bubble(message), message.voice && notePlayer(message)];
    return line(message, { name, ours, previous: messages[index - 1] }, ...content);
  });
  // A card stays by the notice that it follows. At the end it would hide each new answer.
  const notice = messages.findLastIndex(({ sender }) => sender === "system");
  const place = notice < 0 || chat.state === "ended" ? drawn.length : notice + 1;
  return [
    drawn.toSpliced(place, 0, contactCard(), ratingCard()),
    chat.credentials?.unlinked && h("p.footnote", {}, UNLINKED),
    outbox.items.map((item) =>
      item.audio ? outgoingNote(item) : outgoingLine(item, "customer", () => takeBack(item)),
    ),
    choices(),
    chat.typing && typingLine(chat.typing === "agent" ? chat.agent : "The bot"),
  ];
}

const notePlayer = (message) =>
  player(message, message.id, () => call("GET", `/messages/${message.seq}/audio`));

/** The buttons of the bot's latest turn, while it is the one answering. */
function choices() {
  const awaited = outbox.items.some(({ audio, status }) => !audio || status !== "refused");
  if (awaited || !["bot", "queued"].includes(chat.state)) return null;
  const turn = chat.messages.slice(chat.messages.findLastIndex((m) => m.sender === "customer") + 1);
  const offered = turn.flatMap(({ buttons }) => buttons);
  const choice = ({ title, payload }) =>
    button(title, () => {
      say({ text: title, payload });
      focusComposer();
    });
  return (
    offered.length > 0 &&
    h("div.choices", { role: "group", "aria-label": "Suggested answers" }, offered.map(choice))
  );
}

function end() {
  const losesPlace = ["queued", "waiting"].includes(chat.state) && !chat.contact_given;
  ask({
    title: "End this chat?",
    body: () =>
      h(
        "p",
        {},
        losesPlace && "You will lose your place in the queue. ",
        "You can start a new chat at any time.",
      ),
    confirm: "End chat",
    submit: () => call("POST", "/close"),
  });
}

function newChat() {
  const start = () => {
    startAfresh();
    focusComposer();
  };
  return h("div.composer", {}, button("Start a new chat", start, { class: "wide" }));
}
