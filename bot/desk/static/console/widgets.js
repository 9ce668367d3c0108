// Menus, switches and tables.

import { button } from "../shared/controls.js";
import { h } from "../shared/dom.js";

/** A drop-down. `summary` is what opens it. */
export const menu = (summary, ...items) =>
  h("details.menu", {}, summary, h("div.items", {}, ...items));

export const menuItem = (label, onclick, tone) =>
  h("button", { type: "button", class: tone, onclick }, label);

function closeMenus(except) {
  for (const open of document.querySelectorAll(".menu[open]")) {
    if (open === except) continue;
    if (open.contains(document.activeElement)) open.firstChild.focus();
    open.open = false;
  }
}

// Captured, so that a dialog opened by an item gives the focus back to its menu.
addEventListener("click", ({ target }) => closeMenus(target.closest("summary")?.parentNode), true);
addEventListener("focusin", ({ target }) => closeMenus(target.closest(".menu")));
addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus());

export const toggle = (label, pressed, onclick) =>
  h("button.toggle", { type: "button", "aria-pressed": pressed, onclick }, label);

/** One of a few `{ value: label }` choices. */
export const switcher = (name, labels, chosen, choose) =>
  h(
    "div.switcher",
    { role: "group", "aria-label": name },
    Object.entries(labels).map(([value, label]) =>
      toggle(label, value === chosen, () => choose(value)),
    ),
  );

/** `columns` maps each heading to the function that gives a row's cell. */
export function table(name, columns, rows, keyOf) {
  const headings = Object.keys(columns).map((heading) => h("th", { scope: "col" }, heading));
  const cells = (row) => Object.values(columns).map((cell) => h("td", {}, cell(row)));
  return h(
    "div.table",
    { role: "group", "aria-label": name, tabindex: 0 },
    h(
      "table",
      {},
      h("thead", {}, h("tr", {}, headings)),
      h(
        "tbody",
        {},
        rows.map((row) => h("tr", { key: keyOf(row) }, cells(row))),
      ),
    ),
  );
}

/** A button for each `{ label: run(row) }`, named after its row for a screen reader. */
export const rowActions = (row, name, actions) =>
  Object.entries(actions).map(([label, run]) =>
    button(label, () => run(row), { class: "quiet", "aria-label": `${label}: ${name}` }),
  );

export const searchBox = (label, search, props) =>
  h(
    "form.search",
    {
      role: "search",
      onsubmit(event) {
        event.preventDefault();
        search(event.target[0].value.trim());
      },
    },
    h("input", {
      type: "search",
      placeholder: label,
      "aria-label": label,
      oninput: ({ target }) => target.value || search(""),
      ...props,
    }),
  );

/** The frame of a full-width page. */
export const page = (title, about, tools, ...content) =>
  h(
    "div.page",
    {},
    h(
      "header",
      {},
      h("div.grow", {}, h("h1", { tabindex: -1 }, title), h("p.muted", {}, about)),
      h("div.buttons", {}, tools),
    ),
    ...content,
  );
