// The customer's chat as the desk knows it, kept up to date.

import { redraw } from "../shared/dom.js";
import { query, request, url } from "../shared/http.js";
import { Outbox } from "../shared/outbox.js";
import { poll } from "../shared/poll.js";
import { tabStore } from "../shared/storage.js";
import { wake } from "../shared/waiting.js";
import { customerToken, saveChat, savedChat, visitor } from "./host.js";
import { audioOf } from "./notes.js";

const blank = (credentials) => ({ credentials, loaded: !credentials, messages: [], state: "bot" });

/** `chat` also takes the fields of each poll's answer: state, position, agent, typing... */
export let chat = blank(savedChat());
export let site = null;
export const outbox = new Outbox(`outbox:${visitor}`, deliver);

let onNews;

/** Load the site and any earlier chat. `listener` hears each message that arrives after that. */
export function connect(listener) {
  onNews = listener;
  poll(
    () => !site,
    async () => {
      site = await request("GET", "/api/site");
      document.title = site.name;
    },
  );
  if (chat.credentials) follow(chat);
  outbox.flush();
}

export function call(method, path, body) {
  const { id, token } = chat.credentials;
  const headers = { Authorization: `Bearer ${token}` };
  return request(method, url`/api/chats/${id}` + path, { body, headers });
}

/** Leave this chat behind. The next message opens a new one. */
export function startAfresh() {
  if (savedChat()?.id === chat.credentials?.id) saveChat(null);
  chat = blank(null);
  outbox.remove(outbox.items.filter(({ status }) => status === "sent"));
  redraw();
}

// Opened by the first message, so that looking at the page stores nothing.
async function open() {
  // Another tab may have opened one since this page loaded.
  let credentials = savedChat();
  try {
    const body = customerToken ? { customer: customerToken } : {};
    credentials ??= await request("POST", "/api/chats", { body });
  } catch (error) {
    if (error.status !== 401) throw error;
    // An expired signature must not keep a customer from help.
    credentials = { ...(await request("POST", "/api/chats")), unlinked: true };
  }
  saveChat(credentials);
  chat = { ...blank(credentials), loaded: true };
  follow(chat);
}

async function deliver(item) {
  const { id, text, payload, audio } = item;
  if (!chat.credentials) await open();
  // The replies in the answer are ignored: the poll brings them too, with everything in order.
  if (audio) await call("POST", `/voice${query({ id })}`, audioOf(item));
  else await call("POST", "/messages", { id, text, payload });
  wake();
}

function follow(followed) {
  const current = () => followed === chat;
  poll(current, async (wait) => {
    const search = query({ after: chat.messages.at(-1)?.seq, version: chat.version, wait });
    try {
      const answer = await call("GET", `/messages${search}`);
      if (current()) absorb(answer);
    } catch (error) {
      // The chat was erased, or has outlived its retention.
      if (error.status === 401 && current()) startAfresh();
      throw error;
    }
  });
}

function absorb({ messages, ...status }) {
  // What came while the visitor was between two pages is news too. Older history is not.
  const key = `heard:${chat.credentials.id}`;
  const heard = tabStore.get(key) ?? (chat.loaded ? 0 : Infinity);
  // So is the transcript of the customer's own voice note.
  const isNews = ({ seq, sender, voice }) => seq > heard && (sender !== "customer" || voice);
  messages.filter(isNews).forEach(onNews);
  if (messages.length) tabStore.set(key, messages.at(-1).seq);
  Object.assign(chat, status, { loaded: true, messages: [...chat.messages, ...messages] });
  outbox.remove(chat.messages);
}
