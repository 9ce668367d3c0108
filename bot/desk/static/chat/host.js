// What the site around the chat says to it, and hears from it. The other end is widget.js.

import { browserStore } from "../shared/storage.js";

const given = new URLSearchParams(location.hash.slice(1));

export const inWidget = given.has("widget") && parent !== window;
export const customerToken = given.get("customer");

/** Who the site says is here. The desk checks the signature: this only keeps chats apart. */
export const visitor = customerToken ? `customer:${subject(customerToken)}` : "guest";

function subject(token) {
  try {
    return JSON.parse(atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"))).sub;
  } catch {
    return "";
  }
}

/** Any site may be listening: it must learn nothing of a chat that began elsewhere. */
export function tellHost(event, details) {
  if (inWidget) parent.postMessage({ attune: event, ...details }, "*");
}

// Private windows refuse storage to frames. Then, and only then, the site keeps the chat's
// credentials, or each page that the visitor opened would lose the chat.
const KEY = `chat:${visitor}`;
const hostKeeps = inWidget && browserStore.refused;
const kept = new URLSearchParams(given.get("kept") ?? "").get(KEY);
if (hostKeeps && kept) browserStore.set(KEY, JSON.parse(kept));

export const savedChat = () => browserStore.get(KEY);

export function saveChat(credentials) {
  browserStore.set(KEY, credentials);
  const entry = new URLSearchParams({ [KEY]: JSON.stringify(credentials) });
  if (hostKeeps) tellHost("keep", { kept: String(entry) });
}

export function whenTold(event, listener) {
  addEventListener("message", ({ source, data }) => {
    if (source === parent && data?.attune === event) listener();
  });
}

if (CSS.supports("color", given.get("accent"))) {
  document.documentElement.style.setProperty("--accent", given.get("accent"));
}
addEventListener("hashchange", () => location.reload());
