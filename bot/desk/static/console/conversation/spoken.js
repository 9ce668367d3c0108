// What a voice note has that a typed message lacks: its audio, and two readings behind the one.

import { h } from "../../shared/dom.js";
import { percent } from "../../shared/format.js";
import { player } from "../../shared/player.js";
import { emotionLabel } from "../labels.js";
import { call } from "../session.js";
import { messagePath } from "./state.js";

export function notePlayer(conversation, message) {
  const path = `${messagePath(conversation, message)}/audio`;
  return player(message, path, () => call("GET", path));
}

const part = (name, reading) =>
  reading &&
  h("span.part", {}, name, emotionLabel(reading.emotion), percent(reading.confidence));

export const wordsAndTone = ({ reading, tone }) =>
  h("p.footnote.parts", {}, part("Words", reading?.words), part("Tone", tone));
