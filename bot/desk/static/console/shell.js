// The console's frame: navigation, notices, and the page that the address names.

import { skeleton } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { connectionNotice } from "../shared/poll.js";
import { accountMenu, presenceNotice } from "./account.js";
import { needsMe, noticeChanges } from "./alerts.js";
import { inboxPage, openEscalations } from "./pages/inbox.js";
import { livePage } from "./pages/live.js";
import { logPage } from "./pages/log.js";
import { repliesPage } from "./pages/replies.js";
import { reportsPage } from "./pages/reports.js";
import { teamPage } from "./pages/team.js";
import { link, route } from "./route.js";
import { isSupervisor, me } from "./session.js";
import { signInPage } from "./sign-in.js";
import { toasts } from "./toasts.js";

const INBOX = { name: "inbox", label: "Inbox", symbol: "inbox", view: inboxPage };
const SUPERVISOR_PAGES = [
  { name: "live", label: "Live", symbol: "pulse", view: livePage },
  { name: "reports", label: "Reports", symbol: "chart", view: reportsPage },
  { name: "team", label: "Team", symbol: "people", view: teamPage },
  { name: "replies", label: "Replies", symbol: "chat", view: repliesPage },
  { name: "log", label: "Log", symbol: "list", view: logPage },
];

export function shell() {
  const offline = connectionNotice("What you see may be out of date.");
  if (me === undefined) return h("main", {}, offline, skeleton());
  if (me === null) {
    setTitle("Sign in");
    return signInPage();
  }

  const pages = isSupervisor() ? [INBOX, ...SUPERVISOR_PAGES] : [INBOX];
  const current = pages.find(({ name }) => name === route().page) ?? INBOX;
  const escalations = openEscalations().data?.escalations;
  if (escalations) noticeChanges(escalations);
  const waiting = escalations?.filter(needsMe).length ?? 0;
  setTitle(waiting ? `(${waiting}) ${current.label}` : current.label);

  const tab = (page) =>
    h(
      "a",
      { href: link(page.name), "aria-current": page === current && "page" },
      icon(page.symbol),
      page.label,
      page === INBOX && waiting > 0 && h("span.count", {}, waiting),
    );
  return h(
    "div.console",
    {},
    h(
      "nav.rail",
      { "aria-label": "Console" },
      h("img", { src: "/static/icon.svg", alt: "Attune", width: 32, height: 32 }),
      pages.map(tab),
      accountMenu(),
    ),
    h(
      "main",
      { key: current.name },
      offline,
      h("div", { role: "status" }, presenceNotice()),
      current.view(),
    ),
    toasts(),
  );
}

function setTitle(text) {
  const title = `${text} · Attune`;
  if (document.title !== title) document.title = title;
}
