// Line icons on a 24-unit grid. They decorate: the control around each one carries the name.

import { h } from "./dom.js";

const RING = "M3 12a9 9 0 1 0 18 0 9 9 0 0 0-18 0";
const EYE = "M2 12q4-7 10-7t10 7q-4 7-10 7T2 12";

const PATHS = {
  alert: "M12 4 2.5 20h19zM12 10v4M12 17v.1",
  attach:
    "m20 11.5-8 8a5 5 0 0 1-7-7l8.3-8.3a3.3 3.3 0 0 1 4.7 4.7l-8.3 8.2a1.6 1.6 0 0 1-2.3-2.3L15 7.3",
  back: "m14 6-6 6 6 6",
  bot: "M7 8h10a3 3 0 0 1 3 3v6a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3v-6a3 3 0 0 1 3-3M12 8V4M9 13v2M15 13v2",
  chart: "M4 4v16h16M9 16v-4M13.5 16V7M18 16v-6",
  chat: "M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3h-6l-5 4v-4H6a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3",
  check: "m5 12.5 4.5 4.5L19 7.5",
  clock: `${RING}M12 7.5V12l3 2`,
  close: "m6 6 12 12M18 6 6 18",
  cup: "M4 9h13v6a5 5 0 0 1-5 5H9a5 5 0 0 1-5-5zM17 10h1.5a2.5 2.5 0 0 1 0 5H17M8 3v3M13 3v3",
  down: "m6 9 6 6 6-6",
  download: "M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 20h14",
  hidden: `${EYE}M4 20 20 4`,
  inbox: "M3 13 6 5h12l3 8v6H3zM3 13h5l1.5 3h5l1.5-3h5",
  info: `${RING}M12 11v5M12 8v.1`,
  list: "M9 6h11M9 12h11M9 18h11M4.5 6v.1M4.5 12v.1M4.5 18v.1",
  microphone: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21",
  more: "M4 12a1 1 0 1 0 2 0 1 1 0 0 0-2 0m7 0a1 1 0 1 0 2 0 1 1 0 0 0-2 0m7 0a1 1 0 1 0 2 0 1 1 0 0 0-2 0",
  offline: `${RING}M5.6 5.6l12.8 12.8`,
  people:
    "M5.5 8a3.5 3.5 0 1 0 7 0 3.5 3.5 0 0 0-7 0M3 20a6 5.5 0 0 1 12 0M16 4.7a3.5 3.5 0 0 1 0 6.6M18 15q3 1.5 3 5",
  person: "M8 8a4 4 0 1 0 8 0 4 4 0 0 0-8 0M5 20a7 5.5 0 0 1 14 0",
  plus: "M12 5v14M5 12h14",
  pulse: "M3 12h4l3-8 4 16 3-8h4",
  send: "M12 19V5m-6 6 6-6 6 6",
  spark: "M12 3q1 8 9 9-8 1-9 9-1-8-9-9 8-1 9-9",
  star: "m12 3 2.7 5.8 6.3.8-4.6 4.3 1.2 6.3-5.6-3.1-5.6 3.1 1.2-6.3L3 9.6l6.3-.8z",
  transfer: "M4 8h15m-4-4 4 4-4 4M20 16H5m4-4-4 4 4 4",
};

export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: PATHS[name] }));
