// The desk's data, for views. A view reads what it needs; whatever is on screen is kept fresh,
// and the rest is forgotten.

import { button, placeholder, skeleton } from "../shared/controls.js";
import { h, redraw } from "../shared/dom.js";
import { call } from "./session.js";
import { toast } from "./toasts.js";

const entries = new Map();
const acting = new Set();
let frame = 0;

/**
 * `{ data, error }` for a path, both unset at first. It is fetched again on every change at the
 * desk, or, for costly data, only when `stamp` changes.
 */
export function remote(path, stamp) {
  const known = entries.get(path);
  const entry = known ?? { path, asked: 0, answered: 0, calls: new AbortController() };
  if (!known || entry.stamp !== stamp) load(entry);
  entries.set(path, Object.assign(entry, { stamp, frame }));
  return entry;
}

async function load(entry) {
  const ticket = ++entry.asked;
  const outcome = await call("GET", entry.path, null, entry.calls.signal).then(
    (data) => ({ data, error: null }),
    // Stale data beats none while the desk is out of reach, but not once it is gone or barred.
    (error) => ({ data: error.transient ? entry.data : null, error }),
  );
  if (ticket > entry.answered) Object.assign(entry, outcome, { answered: ticket });
  redraw();
}

/** Wrap the root view, so that data which it no longer reads is dropped. */
export const tracking = (view) => () => {
  frame += 1;
  const tree = view();
  for (const [path, entry] of entries) {
    if (entry.frame === frame) continue;
    entries.delete(path);
    // Slow answers that nobody wants would use up the browser's few connections.
    entry.calls.abort();
  }
  return tree;
};

export const refresh = () =>
  Promise.all([...entries.values()].filter(({ stamp }) => stamp === undefined).map(load));

/** `view(data)` once there is some, and until then the loading or the error state. */
export function loaded(entry, view, failed = failure) {
  if (entry.data) return view(entry.data);
  const retry = button("Try again", () => load(Object.assign(entry, { error: null })));
  return entry.error ? failed(entry.error, entry.error.transient && retry) : skeleton();
}

const failure = (error, retry) =>
  placeholder("alert", "This cannot be shown", error.message, retry);

export const inlineFailure = (error, retry) => [h("p.muted", {}, error.message), retry];

/** Change something, and show the outcome before returning. */
export async function change(method, path, body) {
  try {
    return await call(method, path, body);
  } finally {
    await refresh();
  }
}

/** Run a button's `task`: a refusal becomes a toast, and a double click counts once. */
export async function act(name, task) {
  if (acting.has(name)) return;
  acting.add(name);
  try {
    await task();
  } catch (error) {
    toast(error.message, { tone: "bad" });
  }
  acting.delete(name);
  redraw();
}

export const isActing = (name) => acting.has(name);
