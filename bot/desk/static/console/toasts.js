// Short notices in a corner. They never take the focus.

import { announce } from "../shared/announce.js";
import { iconButton } from "../shared/controls.js";
import { h, redraw } from "../shared/dom.js";
import { icon } from "../shared/icons.js";

const SHOWN_MS = 8000;
const MOST_SHOWN = 3;
const SYMBOLS = { good: "check", info: "inbox", bad: "alert" };

let shown = [];
let made = 0;

export function toast(text, { tone = "good", href } = {}) {
  const key = ++made;
  shown = [...shown, { key, text, tone, href }].slice(-MOST_SHOWN);
  setTimeout(() => remove(key), SHOWN_MS);
  announce(text);
  redraw();
}

function remove(key) {
  shown = shown.filter((notice) => notice.key !== key);
  redraw();
}

export const toasts = () =>
  h(
    "section.toasts",
    { "aria-label": "Notices" },
    shown.map(({ key, text, tone, href }) =>
      h(
        "div.toast",
        { key, class: tone },
        icon(SYMBOLS[tone]),
        h("p.grow", {}, text, " ", href && h("a", { href, onclick: () => remove(key) }, "Open")),
        iconButton("close", "Dismiss", () => remove(key)),
      ),
    ),
  );
