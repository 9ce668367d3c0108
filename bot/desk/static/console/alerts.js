// Notices what has changed in the queue that a member of staff should hear about.

import { chime } from "./chime.js";
import { customerName, reasonName } from "./labels.js";
import { go, link, route } from "./route.js";
import { me } from "./session.js";
import { toast } from "./toasts.js";

// Nobody is called to a new case during a break.
const offered = (escalation) => escalation?.for_me && me.presence === "online";

/** Whether a case is waiting on the signed-in member. */
export const needsMe = (escalation) =>
  offered(escalation) || (escalation.agent === me.name && escalation.unanswered > 0);

/** `[text, tone]` for the step from `before` to `after`, or nothing. */
function news(before, after) {
  const name = customerName(after);
  const mine = after.agent === me.name;
  const concernsMe = mine || offered(after) || me.role === "supervisor";
  if (mine && before?.agent !== me.name) return [`${name} is now your case.`, "info"];
  if (!mine && before?.agent === me.name) return [`${name} is no longer your case.`, "info"];
  if (offered(after) && !before?.for_me) {
    return [
      `New case: ${name}. ${reasonName(after.reason)}.`,
      after.priority === 0 ? "bad" : "info",
    ];
  }
  if (concernsMe && after.overdue && !before?.overdue) return [`${name} is overdue.`, "bad"];
  if (mine && after.alert && after.alert !== before.alert) {
    return [`${reasonName(after.alert)} in your chat with ${name}.`, "bad"];
  }
  if (mine && after.unanswered > before.unanswered) return [`${name} has written.`, "info"];
  return null;
}

// The queue as each member last saw it.
const seen = new Map();

export function noticeChanges(escalations) {
  const before = seen.get(me.name);
  seen.set(me.name, new Map(escalations.map((escalation) => [escalation.id, escalation])));
  if (!before) return;
  for (const escalation of escalations) {
    const found = news(before.get(escalation.id), escalation);
    if (found) raise(escalation.chat_id, ...found);
  }
}

function raise(chat, text, tone) {
  const href = link("inbox", chat);
  // The open conversation shows its own news.
  const inSight = chat === route().chat;
  if (!inSight) toast(text, { tone, href });
  if (!inSight || !document.hasFocus()) chime();
  if (document.hasFocus() || window.Notification?.permission !== "granted") return;
  try {
    new Notification("Attune", { body: text, tag: chat }).onclick = () => {
      window.focus();
      go(href);
    };
  } catch {
    // Android grants the permission, and then lets only a service worker use it.
  }
}
