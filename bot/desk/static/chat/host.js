// What the site around the chat says to it, and hears from it. The other end is widget.js.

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

/** The events carry no text, so it does not matter which site hears them. */
export function tellHost(event) {
  if (inWidget) parent.postMessage({ attune: event }, "*");
}

export function whenOpened(listener) {
  addEventListener("message", ({ source, data }) => {
    if (source === parent && data?.attune === "opened") listener();
  });
}

if (CSS.supports("color", given.get("accent"))) {
  document.documentElement.style.setProperty("--accent", given.get("accent"));
}
addEventListener("hashchange", () => location.reload());
