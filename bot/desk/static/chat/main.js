// Starts the chat page, and makes sure that a new message is noticed.

import { announce } from "../shared/announce.js";
import { mount } from "../shared/dom.js";
import { focusComposer } from "./composer.js";
import { inWidget, tellHost, whenTold } from "./host.js";
import { connect, site } from "./session.js";
import { nameOf, view } from "./view.js";

let unread = 0;

function showUnread(count) {
  unread = count;
  if (site) document.title = unread ? `(${unread}) ${site.name}` : site.name;
}

mount(document.getElementById("app"), view);
connect((message) => {
  announce(message.sender === "system" ? message.text : `${nameOf(message)}: ${message.text}`);
  if (message.sender === "customer") return;
  tellHost("message");
  if (document.hidden) showUnread(unread + 1);
});

addEventListener("visibilitychange", () => showUnread(0));
addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && !document.querySelector("dialog[open]")) tellHost("minimised");
});
if (inWidget) whenTold("opened", focusComposer);
else focusComposer();
