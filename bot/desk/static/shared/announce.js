// Tells a screen reader what just happened, without moving the focus.

const KEPT_MS = 10_000;

const region = document.createElement("div");
region.className = "unseen";
region.ariaLive = "polite";
document.body.append(region);

export function announce(text) {
  const line = document.createElement("p");
  line.textContent = text;
  region.append(line);
  setTimeout(() => line.remove(), KEPT_MS);
}
