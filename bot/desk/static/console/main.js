// Starts the console and keeps it live.

import { focus, mount, redraw } from "../shared/dom.js";
import { query } from "../shared/http.js";
import { poll, WAIT_SECONDS } from "../shared/poll.js";
import { pause } from "../shared/waiting.js";
import { outbox } from "./conversation/composer.js";
import { refresh, tracking } from "./remote.js";
import { route } from "./route.js";
import { call, loadMe, me } from "./session.js";
import { shell } from "./shell.js";

// On a busy desk something has always changed.
const SECONDS_BETWEEN_REFRESHES = 0.5;

let version = null;
let refreshedAt = 0;

/** Also the heartbeat: without these calls the desk takes this member to be gone. */
async function followChanges(wait) {
  if (me) {
    outbox().flush();
    const known = version;
    // If anything below fails, the next round loads everything again.
    version = null;
    const latest = await call("GET", `/api/changes${query({ version: known, wait })}`);
    // Presence and timers also change with time alone.
    if (latest.version !== known || Date.now() - refreshedAt >= WAIT_SECONDS * 1000) {
      refreshedAt = Date.now();
      await Promise.all([loadMe(), refresh()]);
    }
    version = latest.version;
  } else if (me === undefined) await loadMe();
  await pause(SECONDS_BETWEEN_REFRESHES);
}

mount(document.getElementById("app"), tracking(shell));
poll(() => true, followChanges);

// For the response timers.
setInterval(redraw, 1000);
addEventListener("hashchange", () => focus(route().chat ? ".conversation" : "h1"));
