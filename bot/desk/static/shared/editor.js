// The box that messages are written in: Enter sends, and Shift+Enter starts a new line.

import { h } from "./dom.js";

// The desk shows "typing" for five seconds after each signal.
const TYPING_EVERY_MS = 3000;
let signalledAt = -Infinity;

export function editor({ text, write, send, signalTyping, rows = 1, ...props }) {
  return h("textarea.editor", {
    // For browsers that cannot size a field by its content.
    rows: Math.max(rows, text.split("\n").length),
    dir: "auto",
    enterkeyhint: "send",
    ...props,
    value: text,
    oninput({ target, timeStamp }) {
      write(target.value);
      if (signalTyping && timeStamp - signalledAt > TYPING_EVERY_MS) {
        signalledAt = timeStamp;
        // A lost signal is not worth telling anyone about.
        signalTyping().catch(() => {});
      }
    },
    onkeydown(event) {
      // While composing, Enter picks a character in an input method.
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      send();
    },
  });
}

/** `addition` after what is already written, which is never thrown away. */
export const appended = (text, addition) =>
  text.trim() ? `${text.trimEnd()}\n${addition}` : addition;
