// The loop behind live updates, and what it knows about the connection.

import { h, redraw } from "./dom.js";
import { icon } from "./icons.js";
import { backOff, pause } from "./waiting.js";

export const WAIT_SECONDS = 25;
// A browser opens six connections to a host, so tabs in the background must not hold one each.
const HIDDEN_POLL_SECONDS = 4;

let failures = 0;

/** Run `step(wait)` for as long as `wanted()`, pausing after each failure. */
export async function poll(wanted, step) {
  while (wanted()) {
    try {
      // After a failure, ask for an answer at once: it shows that the connection is back.
      await step(failures || document.hidden ? 0 : WAIT_SECONDS);
      failures = 0;
      redraw();
      if (document.hidden) await pause(HIDDEN_POLL_SECONDS);
    } catch (error) {
      if (!wanted()) return;
      failures += 1;
      redraw();
      await backOff(failures, error);
    }
  }
}

/** Says so while the desk is out of reach. One failed call is not worth a word. */
export function connectionNotice(consequence) {
  const lost = failures > 1 || !navigator.onLine;
  return h(
    "div",
    { role: "status" },
    lost && h("p.banner.warn", {}, icon("offline"), `Reconnecting. ${consequence}`),
  );
}

addEventListener("online", redraw);
addEventListener("offline", redraw);
