// Where in the console we are: `#/page` or `#/page/chat id`.

import { url } from "../shared/http.js";

export function route() {
  const [, page, chat] = location.hash.split("/");
  // Unlike decodeURIComponent, this does not throw on a mangled link.
  return { page, chat: new URLSearchParams(`chat=${chat ?? ""}`).get("chat") };
}

export const link = (page, chat) => (chat ? url`#/${page}/${chat}` : `#/${page}`);

/** A conversation opens beside the list that is on screen. */
export const chatLink = (chat) => link(route().page === "live" ? "live" : "inbox", chat);

export function go(href) {
  location.hash = href;
}
