// The searchable record of model decisions and staff actions.

import { button, placeholder } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { moment, sentence } from "../../shared/format.js";
import { query } from "../../shared/http.js";
import { icon } from "../../shared/icons.js";
import { badge } from "../labels.js";
import { loaded, remote } from "../remote.js";
import { link } from "../route.js";
import { now } from "../session.js";
import { page, searchBox, switcher, table } from "../widgets.js";

const KINDS = { "": "All", decision: "Decisions", staff: "Staff actions" };
const PAGE_SIZE = 50;
const FRESH_SECONDS = 5;

const COLUMNS = {
  When: ({ at }) => moment(at),
  Action: ({ action, kind }) => badge(sentence(action), kind === "staff" ? "info" : "plain"),
  By: ({ actor }) => actor ?? "Attune",
  Detail: ({ detail }) => h("p.prose", {}, detail),
  Model: ({ model }) => model && h("code", {}, model),
  Chat: ({ chat_id }) =>
    chat_id && h("a", { href: link("live", chat_id) }, h("code.clipped", {}, chat_id)),
};

let filters = { q: "", kind: "" };
// The id that each older page starts before.
let cursors = [];

function filter(changes) {
  filters = { ...filters, ...changes };
  cursors = [];
}

export function logPage() {
  // One more than is shown tells whether there is an older page.
  const search = query({ ...filters, before: cursors.at(-1), limit: PAGE_SIZE + 1 });
  return page(
    "Log",
    "Each decision of the model and each action of the staff. It holds no message text.",
    h(
      "a.button",
      { href: `/api/exports/log.csv${query(filters)}`, download: "log.csv" },
      icon("download"),
      "Export CSV",
    ),
    h(
      "div.filters",
      {},
      searchBox("Search by action, name, chat or model", (q) => filter({ q }), {
        defaultValue: filters.q,
      }),
      switcher("Kind", KINDS, filters.kind, (kind) => filter({ kind })),
    ),
    loaded(remote(`/api/log${search}`, Math.floor(now() / FRESH_SECONDS)), results),
  );
}

function results({ entries }) {
  if (!entries.length) return placeholder("list", "No entries", "Nothing in the log matches.");
  const shown = entries.slice(0, PAGE_SIZE);
  return [
    table("Log entries", COLUMNS, shown, ({ id }) => id),
    h(
      "div.buttons",
      {},
      cursors.length > 0 && button("Newer", () => cursors.pop()),
      entries.length > PAGE_SIZE && button("Older", () => cursors.push(shown.at(-1).id)),
    ),
  ];
}
