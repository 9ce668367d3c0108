// The canned replies that agents can insert.

import { button, field, placeholder } from "../../shared/controls.js";
import { ask } from "../../shared/dialog.js";
import { h } from "../../shared/dom.js";
import { change, loaded, remote } from "../remote.js";
import { page, table } from "../widgets.js";

const COLUMNS = {
  Title: ({ title }) => h("b", {}, title),
  Text: ({ text }) => h("p.prose", {}, text),
  Actions: (reply) =>
    button("Delete", () => remove(reply), {
      class: "quiet",
      "aria-label": `Delete: ${reply.title}`,
    }),
};

export const repliesPage = () =>
  page(
    "Canned replies",
    "Agents insert these into a reply, and can edit them before sending.",
    button("Add reply", add, { symbol: "plus", class: "primary" }),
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

function add() {
  ask({
    title: "Add a canned reply",
    body: () => [
      field("Title", h("input", { name: "title", required: true, autocomplete: "off" })),
      field("Text", h("textarea", { name: "text", required: true, rows: 5 })),
    ],
    confirm: "Add",
    submit: (values) => change("POST", "/api/canned", values),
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
