// The canned replies that agents can insert.

import { button, field, placeholder } from "../../shared/controls.js";
import { ask } from "../../shared/dialog.js";
import { h } from "../../shared/dom.js";
import { change, loaded, remote } from "../remote.js";
import { page, rowActions, table } from "../widgets.js";

const COLUMNS = {
  Title: ({ title }) => h("b", {}, title),
  Text: ({ text }) => h("p.prose", {}, text),
  Actions: (reply) => rowActions(reply, reply.title, { Edit: write, Delete: remove }),
};

export const repliesPage = () =>
  page(
    "Canned replies",
    "Agents insert these into a reply, and can edit them before sending.",
    button("Add reply", () => write({}), { symbol: "plus", class: "primary" }),
    loaded(remote("/api/canned"), ({ replies }) =>
      replies.length
        ? table("Canned replies", COLUMNS, replies, ({ id }) => id)
        : placeholder(
            "chat",
            "No canned replies",
            "Add the answers that your team types most often.",
          ),
    ),
  );

function write({ id, title, text }) {
  const filled = (name, defaultValue) => ({ name, defaultValue, required: true });
  ask({
    title: id ? "Edit this reply" : "Add a canned reply",
    body: () => [
      field("Title", h("input", { ...filled("title", title), maxlength: 80, autocomplete: "off" })),
      field("Text", h("textarea", { ...filled("text", text), rows: 5 })),
    ],
    confirm: id ? "Save" : "Add",
    async submit(values) {
      // In this order, a failure halfway loses neither wording.
      await change("POST", "/api/canned", values);
      if (id) await change("DELETE", `/api/canned/${id}`);
    },
  });
}

function remove({ id, title }) {
  ask({
    title: `Delete “${title}”?`,
    body: () => h("p", {}, "It is removed for the whole team."),
    confirm: "Delete",
    tone: "danger",
    submit: () => change("DELETE", `/api/canned/${id}`),
  });
}
