// What the model read in a message, the words behind that, and the means to correct it.

import { h } from "../../shared/dom.js";
import { percent, sentence } from "../../shared/format.js";
import { query } from "../../shared/http.js";
import { icon } from "../../shared/icons.js";
import { badge, emotionLabel, reasonName, reasonTone } from "../labels.js";
import { act, change, inlineFailure, loaded, remote } from "../remote.js";
import { me } from "../session.js";
import { toggle } from "../widgets.js";
import { isMasked, messagePath } from "./state.js";

// The field of a correction for each of the model's yes-or-no answers.
const FLAGS = { aggression: "aggressive", safety: "safety", requested: "requested" };
const TARGETS = {
  aggression: "abuse",
  safety: "a safety risk",
  requested: "a request for a person",
  upset: "upset",
};
// Words that weigh less than this share of the heaviest are noise.
const MARKED_FROM = 0.2;

let inspected = null;

/** The model's own labels, in the shape of a correction. */
const predicted = ({ emotion, triggers }) => ({
  emotion,
  ...Object.fromEntries(
    Object.entries(FLAGS).map(([reason, field]) => [field, triggers.includes(reason)]),
  ),
});

const labelsOf = ({ reading, correction }) => ({ ...predicted(reading), ...correction });

export function readingChip(conversation, message) {
  const path = messagePath(conversation, message);
  const labels = labelsOf(message);
  const corrected = Object.keys(message.correction ?? {}).length > 0;
  const inspect = ({ target }) => {
    inspected = inspected === path ? null : path;
    // The log grows upwards, so the panel may push its own message out of sight.
    requestAnimationFrame(() => target.closest(".line")?.scrollIntoView({ block: "nearest" }));
  };
  return [
    h(
      "button.chip",
      {
        onclick: inspect,
        "aria-expanded": inspected === path,
        title: "Explain or correct this reading",
      },
      emotionLabel(labels.emotion),
      h("span", {}, corrected ? "corrected" : percent(message.reading.confidence)),
      icon("down"),
    ),
    Object.entries(FLAGS).map(
      ([reason, field]) => labels[field] && badge(reasonName(reason), reasonTone(reason)),
    ),
  ];
}

export function readingPanel(conversation, message) {
  const path = messagePath(conversation, message);
  if (inspected !== path) return null;
  const labels = labelsOf(message);
  const choice = (label, field, value, pressed) =>
    toggle(label, pressed, () => {
      // Going back to the model's own label withdraws the correction.
      const correction = { [field]: value === predicted(message.reading)[field] ? null : value };
      act(`${path} ${field}`, () => change("PUT", `${path}/correction`, correction));
    });
  const group = (name, toggles) => h("div.toggles", { role: "group", "aria-label": name }, toggles);
  return h(
    "div.card.reading",
    {},
    explanation(conversation, message),
    h("h3", {}, "Wrong? Choose the right label"),
    message.voice && h("p.footnote", {}, "Label what the words say. Tone is not learnt from this."),
    group(
      "Emotion",
      me.labels.map((label) => choice(sentence(label), "emotion", label, label === labels.emotion)),
    ),
    group(
      "Flags",
      Object.entries(FLAGS).map(([reason, field]) =>
        choice(reasonName(reason), field, !labels[field], labels[field]),
      ),
    ),
    message.intent && h("p.footnote", {}, "Intent", h("code", {}, message.intent)),
  );
}

/** The message, with the words that pushed the model towards `target` marked. */
export function explanation(conversation, message, target) {
  if (isMasked(conversation, message)) {
    return h("p.muted", {}, "Show the message to see the words behind this.");
  }
  const path = `${messagePath(conversation, message)}/explanation${query({ target })}`;
  const entry = remote(path, "once");
  const marked = (data) => markedWords(data, message);
  if (entry.data || entry.error) return loaded(entry, marked, inlineFailure);
  // The first explanation loads a model, and the agent need not wait for that to read on.
  return quotation(message.text, h("span.pending", {}, "Weighing the words…"));
}

function markedWords({ words, target, model }, { voice }) {
  const heaviest = Math.max(...words.map(({ weight }) => weight));
  const marked = ({ word, weight }) =>
    weight > 0 && weight >= heaviest * MARKED_FROM
      ? h("mark", { "--share": weight / heaviest, title: `+${weight.toFixed(2)}` }, word)
      : word;
  return quotation(
    words.map((word) => [marked(word), " "]),
    [
      `Marked words point to ${TARGETS[target]}${voice ? ", leaving the tone aside" : ""}. Model `,
      h("code", {}, model),
    ],
  );
}

const quotation = (words, caption) =>
  h(
    "figure.words",
    {},
    // It scrolls when the message is long, which a keyboard must be able to do.
    h("blockquote", { dir: "auto", tabindex: 0 }, words),
    h("figcaption", {}, caption),
  );
