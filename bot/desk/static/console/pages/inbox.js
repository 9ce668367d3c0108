// The queue of escalations.

import { button, placeholder } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { duration, moment } from "../../shared/format.js";
import { badge, outcomeName, priorityName, reasonBadge, reasonName, timer } from "../labels.js";
import { act, loaded, refresh, remote } from "../remote.js";
import { chatLink, go } from "../route.js";
import { call, me, now } from "../session.js";
import { switcher } from "../widgets.js";
import { row, workspace } from "../workspace.js";

const NORMAL_PRIORITY = 2;
const MOST_LISTED = 200;

let showing = "open";

const listed = (status) => remote(`/api/escalations?status=${status}&limit=${MOST_LISTED}`);
export const openEscalations = () => listed("open");

export function inboxPage() {
  const show = (status) => {
    showing = status;
  };
  const waiting = openEscalations().data?.escalations.some(({ agent }) => !agent);
  return workspace("Inbox", {
    tool: button("Take next", takeNext, { class: waiting && "primary" }),
    filters: h(
      "div.filters",
      {},
      switcher("Cases shown", { open: "Open", closed: "Closed" }, showing, show),
      h("span.muted", {}, `${me.load} of ${me.capacity} in hand`),
    ),
    list: loaded(listed(showing), (data) => [
      showing === "open" ? openList(data) : closedList(data),
      data.more && h("p.group", {}, `Only the first ${MOST_LISTED} are shown`),
    ]),
    idle: placeholder(
      "chat",
      "No conversation open",
      "Choose a case from the list, or take the next one.",
    ),
  });
}

const takeNext = () =>
  act("next", async () => {
    const { chat_id } = await call("POST", "/api/escalations/next");
    showing = "open";
    go(chatLink(chat_id));
    await refresh();
  });

function groupOf({ agent, for_me }) {
  if (agent) return agent === me.name ? "Mine" : "With colleagues";
  return for_me ? "Waiting" : "Waiting for others";
}

function openList({ escalations }) {
  if (!escalations.length) {
    return placeholder(
      "check",
      "All clear",
      "When a customer needs a person, the case appears here.",
    );
  }
  return ["Mine", "Waiting", "Waiting for others", "With colleagues"].map((title) => {
    const cases = escalations.filter((escalation) => groupOf(escalation) === title);
    return (
      cases.length > 0 && [
        h("h2.group", {}, title, h("span", {}, cases.length)),
        h("ul", { "aria-label": title }, cases.map(openRow)),
      ]
    );
  });
}

function openRow(escalation) {
  const { agent, alert, priority, reason, team } = escalation;
  return row(escalation, {
    corner: timer(escalation) ?? duration(now() - escalation.opened_at),
    unread: agent === me.name && escalation.unanswered,
    facts: [
      priority < NORMAL_PRIORITY &&
        badge(priorityName(escalation), priority ? "outlined" : "solid"),
      reasonBadge(reason),
      alert && badge(`New: ${reasonName(alert)}`, "solid"),
      team && badge(team),
      agent && agent !== me.name && agent,
    ],
  });
}

function closedList({ escalations }) {
  if (!escalations.length) {
    return placeholder("inbox", "Nothing yet", "Closed cases are kept here.");
  }
  const closedRow = (escalation) =>
    row(escalation, {
      corner: moment(escalation.closed_at),
      facts: [reasonBadge(escalation.reason), outcomeName(escalation)],
    });
  return h("ul", { "aria-label": "Closed" }, escalations.map(closedRow));
}
