// The sound of an alert: two soft notes, made here so that there is no file to load.

import { browserStore } from "../shared/storage.js";

const NOTES_HERTZ = [660, 880];
const QUIET_FOR_MS = 3000;

let audio = null;
let playedAt = 0;

export const isMuted = () => Boolean(browserStore.get("muted"));

export function toggleSound() {
  browserStore.set("muted", !isMuted());
  chime();
}

export function chime() {
  // Before the first click or key a browser would hold the notes back, and play them all later.
  if (isMuted() || !navigator.userActivation?.hasBeenActive) return;
  if (Date.now() - playedAt < QUIET_FOR_MS) return;
  playedAt = Date.now();
  audio ??= new AudioContext();
  for (const [index, frequency] of NOTES_HERTZ.entries()) {
    const start = audio.currentTime + index * 0.12;
    const note = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.08, start).exponentialRampToValueAtTime(0.001, start + 0.4);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + 0.4);
  }
}
