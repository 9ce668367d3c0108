// One modal question at a time. The browser traps the focus, and returns it afterwards.

import { button, Form, submitButton } from "./controls.js";
import { h, mount, redraw } from "./dom.js";

const dialog = document.createElement("dialog");
dialog.setAttribute("aria-labelledby", "dialog-title");
document.body.append(dialog);

let view = null;
let asked = 0;
mount(dialog, () => view?.());

// What was typed or shown, a password perhaps, does not stay in the page.
dialog.addEventListener("close", () => {
  if (!dialog.open) view = null;
  redraw();
});

export const dismiss = () => dialog.close();

/** Show `body()`. With `submit(values)` it is a question, which stays open if that throws. */
export function ask({ title, body, confirm = "Done", tone, submit }) {
  const key = ++asked;
  const form = new Form(async (values) => {
    await submit?.(values);
    if (key === asked) dismiss();
  });
  dismiss();
  view = () =>
    h(
      "div",
      { key },
      h("h2", { id: "dialog-title" }, title),
      form.view(body(), submit && button("Cancel", dismiss), submitButton(confirm, tone)),
    );
  redraw();
  queueMicrotask(() => dialog.showModal());
}
