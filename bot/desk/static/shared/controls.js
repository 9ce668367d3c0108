// The small pieces that both pages are built from.

import { h, redraw } from "./dom.js";
import { initials } from "./format.js";
import { icon } from "./icons.js";

export const button = (label, onclick, { symbol, ...props } = {}) =>
  h("button.button", { type: "button", onclick, ...props }, symbol && icon(symbol), label);

export const iconButton = (symbol, label, onclick, props) =>
  h(
    "button.button.quiet.square",
    { type: "button", onclick, title: label, "aria-label": label, ...props },
    icon(symbol),
  );

export const field = (label, control, hint) =>
  h("label.field", {}, h("span", {}, label), control, hint && h("small", {}, hint));

/** Options from `{ value: label }`. */
export const options = (labels, chosen) =>
  Object.entries(labels).map(([value, label]) =>
    h("option", { key: value, value, selected: value === chosen }, label),
  );

export const avatar = (name, symbol = "person") =>
  h("span.avatar", { "aria-hidden": true }, name ? initials(name) : icon(symbol));

export const placeholder = (symbol, title, text, action) =>
  h("div.placeholder", {}, icon(symbol), h("strong", {}, title), h("p", {}, text), action);

export const skeleton = () =>
  h("div.skeleton", { role: "img", "aria-label": "Loading" }, h("i"), h("i"), h("i"));

/** A form that submits once at a time, and shows a refusal beside what was typed. */
export class Form {
  #submit;
  #busy = false;
  #error = null;

  constructor(submit) {
    this.#submit = submit;
  }

  view(fields, ...buttons) {
    return h(
      "form.form",
      { onsubmit: (event) => this.#run(event), "aria-busy": this.#busy },
      fields,
      this.#error && h("p.banner.bad", { role: "alert" }, icon("alert"), this.#error),
      h("div.buttons", {}, buttons),
    );
  }

  async #run(event) {
    event.preventDefault();
    if (this.#busy) return;
    this.#busy = true;
    this.#error = null;
    try {
      await this.#submit(Object.fromEntries(new FormData(event.target)));
    } catch (error) {
      this.#error = error.message;
    }
    this.#busy = false;
    redraw();
  }
}

export const submitButton = (label, tone = "primary") => h("button.button", { class: tone }, label);
