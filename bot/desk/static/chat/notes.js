// A voice note as an item of the outbox, which is saved as JSON.

import { HttpError } from "../shared/http.js";

// A tab's storage holds about five million characters. Two minutes of recording fit in this.
const LARGEST_SAVED_BYTES = 1_000_000;
const LOST = "It was too large to keep through a reload. Attach it again.";

/** The fields of an item. JSON drops `audio`, so `saved` carries it through a reload. */
export async function noteOf(audio, name = "Voice note") {
  const bytes = audio.size <= LARGEST_SAVED_BYTES && new Uint8Array(await audio.arrayBuffer());
  const saved = bytes && btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return { text: name, audio, saved };
}

export function audioOf({ audio, saved }) {
  if (saved) return new Blob([Uint8Array.from(atob(saved), (letter) => letter.charCodeAt(0))]);
  if (audio instanceof Blob) return audio;
  throw new HttpError(422, LOST);
}
