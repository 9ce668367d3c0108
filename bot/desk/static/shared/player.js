// Plays voice notes, one at a time. Audio is fetched only when asked for, and with the caller's
// credentials, which an audio element could not send.

import { button } from "./controls.js";
import { focus, h, redraw } from "./dom.js";
import { clock } from "./format.js";
import { icon } from "./icons.js";

const NOT_KEPT = ". Audio not kept: card number";

let chosen = null;

async function choose(key, load) {
  URL.revokeObjectURL(chosen?.src);
  const mine = { key, autoplay: true };
  chosen = mine;
  try {
    const audio = await load();
    if (chosen !== mine) return;
    mine.src = URL.createObjectURL(audio);
    if (document.activeElement.matches(".player .button")) focus(".player audio");
  } catch (error) {
    mine.error = error.message;
  }
  redraw();
}

/** Marks a message as spoken. `key` names its audio, and `load()` fetches it. */
export function player({ voice }, key, load) {
  const mine = chosen?.key === key ? chosen : {};
  if (mine.src) {
    // Or it would play again whenever its message came back on screen.
    const onplay = () => Object.assign(mine, { autoplay: false });
    const props = { src: mine.src, autoplay: mine.autoplay, onplay, "aria-label": "Voice note" };
    return h("div.footnote.player", {}, h("audio", { controls: true, ...props }));
  }
  const length = clock(Math.max(voice.seconds, 1));
  const play = { class: "link", "aria-label": `Play voice note, ${length}` };
  return h(
    "div.footnote.player",
    {},
    icon("microphone"),
    h("span", {}, `Spoken, ${length}`, !voice.playable && NOT_KEPT),
    voice.playable && button("Play", () => choose(key, load), play),
    mine.error && h("span", { role: "alert" }, mine.error),
  );
}
