// The menu of canned replies. Typing narrows it, and Enter takes the first that is left.

import { focus, h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { inlineFailure, loaded, remote } from "../remote.js";
import { menu, menuItem } from "../widgets.js";

let sought = "";
let openings = 0;

export function cannedMenu(insert) {
  function open() {
    sought = "";
    openings += 1;
    // The browser opens the menu only after this click is handled.
    setTimeout(focus, 0, ".menu[open] input");
  }
  return menu(
    h("summary.button.quiet", { onclick: open }, icon("chat"), "Canned"),
    loaded(remote("/api/canned", openings), ({ replies }) => items(replies, insert), inlineFailure),
  );
}

function items(replies, insert) {
  if (!replies.length) return h("p.muted", {}, "None yet. A supervisor can add some.");
  const found = replies.filter(({ title, text }) =>
    `${title} ${text}`.toLowerCase().includes(sought.trim().toLowerCase()),
  );
  const item = ({ title, text }) =>
    menuItem(h("span.grow", {}, title, h("small.clipped", {}, text)), () => insert(text));
  return [
    h("input", {
      value: sought,
      placeholder: "Search",
      "aria-label": "Search canned replies",
      oninput({ target }) {
        sought = target.value;
      },
      onkeydown(event) {
        if (event.key !== "Enter" || event.isComposing || !found.length) return;
        event.preventDefault();
        insert(found[0].text);
      },
    }),
    found.length ? found.map(item) : h("p.muted", {}, "Nothing matches."),
  ];
}
