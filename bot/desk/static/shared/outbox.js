// Messages on their way to the desk. They go one at a time, in order, and keep their id across
// retries and reloads, so that each arrives once.

import { redraw } from "./dom.js";
import { tabStore } from "./storage.js";
import { backOff } from "./waiting.js";

// `randomUUID` is missing on plain HTTP.
const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export class Outbox {
  #key;
  #post;
  #flushing = false;

  /** An item's `status` is "sending", "retrying", "sent", or "refused" with an `error` and its `code`. */
  constructor(key, post) {
    this.#key = key;
    this.#post = post;
    this.items = tabStore.get(key) ?? [];
  }

  add(fields) {
    this.#keep([...this.items, { ...fields, id: newId(), status: "sending" }]);
    this.flush();
  }

  /** Forget these items: the transcript shows them now, or the sender took them back. */
  remove(messages) {
    const ids = new Set(messages.map(({ id }) => id));
    this.#keep(this.items.filter(({ id }) => !ids.has(id)));
  }

  retry(item) {
    this.#update(item, { status: "sending" });
    this.flush();
  }

  async flush() {
    if (this.#flushing) return;
    this.#flushing = true;
    let failures = 0;
    for (let item = this.#next(); item; item = this.#next()) {
      try {
        await this.#post(item);
        this.#update(item, { status: "sent" });
        failures = 0;
      } catch (error) {
        const status = error.transient ? "retrying" : "refused";
        this.#update(item, { status, error: error.message, code: error.status });
        if (error.transient) await backOff(++failures, error);
      }
    }
    this.#flushing = false;
  }

  #next() {
    return this.items.find(({ status }) => status === "sending" || status === "retrying");
  }

  #update(item, changes) {
    Object.assign(item, changes);
    this.#keep(this.items);
  }

  #keep(items) {
    this.items = items;
    tabStore.set(this.#key, items.length ? items : null);
    redraw();
  }
}
