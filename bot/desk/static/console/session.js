// Who is signed in, and calls made in their name.

import { dismiss } from "../shared/dialog.js";
import { redraw } from "../shared/dom.js";
import { request } from "../shared/http.js";

/** Undefined until the desk has said, and null while signed out. */
export let me;
/** Whether the last session ended without being asked to. */
export let expired = false;

let clockOffset = 0;

export const isSupervisor = () => me.role === "supervisor";

/** The desk's time: response timers must not depend on this computer's clock. */
export const now = () => Date.now() / 1000 + clockOffset;

export async function call(method, path, body, signal) {
  try {
    const answer = await request(method, path, {
      body,
      signal,
      headers: { "X-CSRF-Token": me?.csrf ?? "" },
    });
    const offset = answer.now - Date.now() / 1000;
    // Following each answer's own delay would make the timers stutter.
    if (Math.abs(offset - clockOffset) > 1) clockOffset = offset;
    return answer;
  } catch (error) {
    if (error.status === 401 && me !== null) become(null, Boolean(me));
    throw error;
  }
}

function become(member, lapsed = false) {
  me = member;
  expired = lapsed;
  if (!me) dismiss();
  redraw();
}

export async function loadMe() {
  const before = me;
  const loaded = await call("GET", "/api/session");
  // Otherwise a sign-out or a change of presence has overtaken this answer.
  if (me === before) become(loaded);
}

export async function signIn(credentials) {
  become(await call("POST", "/api/session", credentials));
}

export async function updateMe(changes) {
  become(await call("PATCH", "/api/session", changes));
}

export async function signOut() {
  await call("DELETE", "/api/session");
  // Drafts and transcripts must not wait in this tab for the next person.
  sessionStorage.clear();
  location.replace("/console");
}
