// Times, numbers and names, as people read them.

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const DATE = { day: "numeric", month: "short" };
const DAY = new Intl.DateTimeFormat(undefined, DATE);
const UTC_DAY = new Intl.DateTimeFormat(undefined, { ...DATE, timeZone: "UTC" });

const time = (at) => TIME.format(at * 1000);
const day = (at) => DAY.format(at * 1000);

/** The desk counts by UTC days. West of Greenwich, the local day would be one too early. */
export const utcDay = (at) => UTC_DAY.format(at * 1000);

/** The time, with the day unless that is today. */
export function moment(at) {
  const today = new Date(at * 1000).toDateString() === new Date().toDateString();
  return today ? time(at) : `${day(at)}, ${time(at)}`;
}

export function duration(seconds) {
  const whole = Math.max(0, Math.round(seconds));
  const [minutes, hours, days] = [60, 3600, 86400].map((unit) => Math.floor(whole / unit));
  if (days) return `${days}d ${hours % 24}h`;
  if (hours) return `${hours}h ${minutes % 60}m`;
  if (minutes >= 10 || (minutes && whole % 60 === 0)) return `${minutes}m`;
  return minutes ? `${minutes}m ${whole % 60}s` : `${whole}s`;
}

/** 65 as "1:05". */
export const clock = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

export const percent = (share) => `${Math.round(share * 100)}%`;
export const count = (n, noun) => `${n.toLocaleString()} ${noun}${n === 1 ? "" : "s"}`;

/** "order_number" as "Order number". */
export const sentence = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

export function initials(name) {
  const words = name.match(/[\p{L}\p{N}]+/gu) ?? ["?"];
  return words
    .slice(0, 2)
    .map(([first]) => first.toUpperCase())
    .join("");
}
