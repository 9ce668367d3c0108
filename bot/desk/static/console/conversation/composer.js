// Where staff write replies and private notes. Each chat keeps a draft of each, across reloads.

import { button } from "../../shared/controls.js";
import { focus, h } from "../../shared/dom.js";
import { appended, editor } from "../../shared/editor.js";
import { scrollToNewest } from "../../shared/messages.js";
import { Outbox } from "../../shared/outbox.js";
import { tabStore } from "../../shared/storage.js";
import { act, change, isActing } from "../remote.js";
import { chatLink, route } from "../route.js";
import { call, me } from "../session.js";
import { toast } from "../toasts.js";
import { switcher } from "../widgets.js";
import { cannedMenu } from "./canned.js";
import { casePath, chatPath, isMine, openCase } from "./state.js";

const outboxes = new Map();

/** The signed-in member's: what one person left unsent must not go out in another's name. */
export function outbox() {
  const { name } = me;
  if (!outboxes.has(name)) {
    const post = async ({ chat, path, id, text }) => {
      if (me?.name !== name) throw new Error("You were signed out.");
      await change("POST", path, { id, text }).catch((error) => {
        // The transcript says so too, but only to someone who is looking at it.
        if (!error.transient && chat !== route().chat) {
          toast("A message of yours was not sent.", { tone: "bad", href: chatLink(chat) });
        }
        throw error;
      });
    };
    outboxes.set(name, new Outbox(`outbox:${name}`, post));
  }
  return outboxes.get(name);
}

// `sender` says which of the two texts is being written. Only the member changes it, so that a
// note can never turn into a reply.
const draftKey = (chat) => `draft:${me.name}:${chat}`;
const draftOf = (chat) => tabStore.get(draftKey(chat)) ?? { sender: "agent", agent: "", note: "" };
const revise = (chat, changes) => tabStore.set(draftKey(chat), { ...draftOf(chat), ...changes });

function insert(chat, sender, text) {
  revise(chat, { sender, [sender]: appended(draftOf(chat)[sender], text) });
  focus(".editor");
}

export function takeBack(item) {
  outbox().remove([item]);
  insert(item.chat, item.sender, item.text);
}

/** Why a reply cannot be sent now, if it cannot. */
function obstacle(conversation) {
  if (isMine(conversation)) return null;
  if (conversation.state === "ended") return "This chat has ended.";
  const escalation = openCase(conversation);
  if (!escalation) return "The bot has this chat.";
  return escalation.agent ? `${escalation.agent} has this case.` : "Claim this case to reply.";
}

export function composer(conversation) {
  const { id: chat, escalation } = conversation;
  const { sender, ...texts } = draftOf(chat);
  const noting = sender === "note";
  const blocked = !noting && obstacle(conversation);
  const write = (text) => revise(chat, { [sender]: text });

  function send() {
    const text = texts[sender].trim();
    if (text && !blocked) {
      const path = noting ? `${chatPath(conversation)}/notes` : `${casePath(escalation)}/messages`;
      outbox().add({ chat, path, sender, text });
      write("");
      scrollToNewest();
    }
    focus(".editor");
  }

  function choose(kind) {
    revise(chat, { sender: kind });
    focus(".editor");
  }

  return h(
    "div.composer",
    {},
    h(
      "div.writing",
      { class: noting && "noting" },
      h(
        "div.tools",
        {},
        switcher("Kind of message", { agent: "Reply", note: "Note" }, sender, choose),
        h("p.hint", { id: "composer-hint" }, noting ? "Only staff see notes." : blocked),
      ),
      editor({
        text: texts[sender],
        write,
        send,
        signalTyping: !noting && !blocked && (() => call("POST", `${casePath(escalation)}/typing`)),
        rows: 2,
        placeholder: noting ? "Write a private note…" : "Write a reply…",
        "aria-label": noting ? "Your note" : "Your reply",
        "aria-describedby": "composer-hint",
      }),
      h(
        "div.tools",
        {},
        !noting && [suggestButton(conversation), cannedMenu((text) => insert(chat, "agent", text))],
        button(noting ? "Add note" : "Send", send, {
          class: "primary send",
          "aria-disabled": Boolean(blocked) || !texts[sender].trim(),
        }),
      ),
    ),
  );
}

function suggestButton(conversation) {
  const path = `${chatPath(conversation)}/draft`;
  const suggest = () =>
    act(path, async () => {
      const { text } = await call("GET", path);
      // It may arrive seconds later, so it joins the reply without moving the focus or the kind.
      revise(conversation.id, { agent: appended(draftOf(conversation.id).agent, text) });
    });
  const onclick = () => {
    suggest();
    focus(".editor");
  };
  return button(isActing(path) ? "Drafting…" : "Draft a reply", onclick, {
    symbol: "spark",
    class: "quiet",
  });
}
