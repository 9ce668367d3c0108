// Bar charts in plain elements, so that they follow the page's width, theme and text size.

import { h } from "../../shared/dom.js";
import { meter } from "../labels.js";
import { table } from "../widgets.js";

const MOST_LABELLED = 7;
const NO_DATA = h("p.no-data", {}, "Nothing in this period.");

export const chartCard = (title, chart) =>
  h("section.card.chart", { "aria-label": title }, h("h2", {}, title), chart);

/** `rows` are `{ label, value, tone }`. */
export function bars(rows) {
  const most = Math.max(0, ...rows.map(({ value }) => value));
  if (!most) return NO_DATA;
  const bar = ({ label, value, tone }) =>
    h(
      "li",
      { key: label },
      h("span.clipped", {}, label),
      meter(value / most, tone),
      h("b", {}, value.toLocaleString()),
    );
  return h("ul.bars", {}, rows.map(bar));
}

/** A round number at or above `value`, whose half is round too. */
export function ceiling(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return [1, 2, 4, 6, 8, 10].find((step) => step * unit >= value) * unit;
}

/**
 * A column for each point in time. Each of `series` is `{ field, label, tone }`, and is drawn
 * in front of the one before it. `top(highest value)` is where the axis ends.
 */
export function columns(points, series, { when, format, top }) {
  const values = points.flatMap((point) => series.map(({ field }) => point[field]));
  if (values.every((value) => value === null)) return NO_DATA;
  const scale = top(Math.max(...values));
  const cell = (point, field) => (point[field] === null ? "–" : format(point[field]));
  const column = (point) =>
    h(
      "div",
      {
        title: [
          when(point),
          ...series.map(({ field, label }) => `${label}: ${cell(point, field)}`),
        ].join("\n"),
      },
      series.map(({ field, tone }) => h("i", { class: tone, "--share": point[field] / scale })),
    );
  const labels = (texts) => texts.map((text) => h("span", {}, text));
  const figures = series.map(({ field, label }) => [label, (point) => cell(point, field)]);
  return [
    h(
      "div.plot",
      { "aria-hidden": true },
      h("div.y-axis", {}, labels([scale, scale / 2, 0].map(format))),
      h("div.columns", {}, points.map(column)),
      points.length <= MOST_LABELLED
        ? h("div.x-axis.each", {}, labels(points.map(when)))
        : h("div.x-axis", {}, labels([points[0], points.at(-1)].map(when))),
    ),
    series.length > 1 &&
      h(
        "p.legend",
        {},
        series.map(({ label, tone }) => h("span.dotted", { class: tone }, label)),
      ),
    h(
      "details.figures",
      {},
      h("summary", {}, "Show the figures"),
      table(
        series[0].label,
        { When: when, ...Object.fromEntries(figures) },
        points,
        ({ at }) => at,
      ),
    ),
  ];
}
