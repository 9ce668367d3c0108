// How the bot and the team have done over a period.

import { h } from "../../shared/dom.js";
import { count, duration, moment, percent, sentence, utcDay } from "../../shared/format.js";
import { icon } from "../../shared/icons.js";
import { emotionTone, reasonName, reasonTone } from "../labels.js";
import { loaded, remote } from "../remote.js";
import { now } from "../session.js";
import { menu, page, switcher } from "../widgets.js";
import { bars, ceiling, chartCard, columns } from "./charts.js";

const PERIODS = { 1: "24 hours", 7: "7 days", 30: "30 days", 90: "90 days" };
const EXPORTS = {
  "escalations.csv": "Escalations (CSV)",
  "log.csv": "Log (CSV)",
  "corrections.jsonl": "Corrections, for training",
};
const FRESH_SECONDS = 30;

const COUNTS = { format: (n) => n.toLocaleString(), top: (n) => ceiling(Math.max(2, n)) };
const SHARES = { format: percent, top: (share) => ceiling(Math.max(0.1, share)) };
const SECONDS = {
  format: duration,
  top: (seconds) => (seconds > 60 ? 60 * ceiling(seconds / 60) : ceiling(Math.max(10, seconds))),
};

let days = "7";

export function reportsPage() {
  const choose = (period) => {
    days = period;
  };
  const download = ([file, label]) =>
    h("a", { href: `/api/exports/${file}`, download: file }, label);
  const stats = remote(`/api/stats?days=${days}`, Math.floor(now() / FRESH_SECONDS));
  return page(
    "Reports",
    "What customers felt, why they needed a person, and how long they waited.",
    [
      switcher("Period", PERIODS, days, choose),
      menu(
        h("summary.button", {}, icon("download"), "Export"),
        Object.entries(EXPORTS).map(download),
      ),
    ],
    loaded(stats, (data) => [tiles(data), charts(data)]),
  );
}

function tiles({ totals, ratings, acknowledgements: { generated, template } }) {
  const shown = (value, format) => (value === null ? "–" : format(value));
  const tile = (label, figure, note) =>
    h(
      "div.card.tile",
      {},
      h("dt", {}, label),
      h("dd", {}, h("b", {}, figure), h("small", {}, note)),
    );
  const rated = Object.values(ratings).reduce((sum, n) => sum + n, 0);
  return h(
    "dl.tiles",
    {},
    tile("Chats", totals.chats.toLocaleString(), count(totals.messages, "message")),
    tile(
      "Escalated",
      shown(totals.escalation_rate, percent),
      `${count(totals.escalations, "case")}, ${totals.needless} needless`,
    ),
    tile(
      "Median wait",
      shown(totals.median_wait, duration),
      `90th percentile ${shown(totals.p90_wait, duration)}`,
    ),
    tile(
      "Mean rating",
      shown(totals.mean_rating, (mean) => `${mean.toFixed(1)} / 5`),
      count(rated, "rating"),
    ),
    tile("Fallback rate", shown(totals.fallback_rate, percent), "Turns not understood"),
    tile(
      "Acknowledgements",
      (generated + template).toLocaleString(),
      `${template.toLocaleString()} from a template`,
    ),
  );
}

function charts({ series, bucket_seconds, emotions, reasons, ratings }) {
  const when = ({ at }) => (bucket_seconds < 86400 ? moment(at) : utcDay(at));
  const overTime = (axis, ...fields) => columns(series, fields, { when, ...axis });
  const ranked = (counts, name, tone) =>
    bars(
      Object.entries(counts)
        .map(([key, value]) => ({ label: name(key), value, tone: tone(key) }))
        .sort((a, b) => b.value - a.value),
    );
  const stars = [5, 4, 3, 2, 1].map((n) => ({ label: count(n, "star"), value: ratings[n] }));
  return h(
    "div.charts",
    {},
    chartCard(
      "Volume",
      overTime(
        COUNTS,
        { field: "chats", label: "Chats" },
        { field: "escalations", label: "Escalations", tone: "gold" },
      ),
    ),
    chartCard("Emotions", ranked(emotions, sentence, emotionTone)),
    chartCard("Reasons for escalating", ranked(reasons, reasonName, reasonTone)),
    chartCard(
      "Wait for an agent",
      overTime(SECONDS, { field: "median_wait", label: "Median wait" }),
    ),
    chartCard("Ratings", bars(stars)),
    chartCard(
      "Fallback rate",
      overTime(SHARES, { field: "fallback_rate", label: "Fallback rate" }),
    ),
  );
}
