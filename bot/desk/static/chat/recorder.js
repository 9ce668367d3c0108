// The microphone. It is on only while a note is being recorded.

import { announce } from "../shared/announce.js";
import { redraw } from "../shared/dom.js";

const TICK_MS = 250;
const BITS_A_SECOND = 48_000;
const FAULTS = {
  NotAllowedError: "The microphone is blocked. Allow it for this site, or attach an audio file.",
  NotFoundError: "No microphone was found. You can attach an audio file instead.",
};
const NO_RECORDER = "This browser cannot record on this page. You can attach an audio file.";
const UNUSABLE = "The microphone cannot be used just now. You can attach an audio file instead.";

export class Recording {
  #recorder;
  #ticking;
  #began = performance.now();
  seconds = 0;
  stopped = false;

  /** Throws what the customer should be told. It stops by itself once `enough(seconds)`. */
  static async start(enough) {
    // Browsers offer no microphone over plain HTTP.
    if (!navigator.mediaDevices || !window.MediaRecorder) throw new Error(NO_RECORDER);
    try {
      return new Recording(await navigator.mediaDevices.getUserMedia({ audio: true }), enough);
    } catch (error) {
      throw new Error(FAULTS[error.name] ?? UNUSABLE);
    }
  }

  constructor(stream, enough) {
    this.#recorder = new MediaRecorder(stream, { audioBitsPerSecond: BITS_A_SECOND });
    /** The whole note, once it has stopped. An unplugged microphone stops it too. */
    this.audio = new Promise((resolve) => {
      this.#recorder.ondataavailable = ({ data }) => {
        clearInterval(this.#ticking);
        for (const track of stream.getTracks()) track.stop();
        this.stopped = true;
        resolve(data);
        redraw();
      };
    });
    this.#recorder.start();
    this.#ticking = setInterval(() => {
      this.seconds = (performance.now() - this.#began) / 1000;
      if (enough(this.seconds)) {
        this.stop();
        announce("Recording has stopped.");
      }
      redraw();
    }, TICK_MS);
  }

  stop() {
    clearInterval(this.#ticking);
    this.#recorder.stop();
  }
}
