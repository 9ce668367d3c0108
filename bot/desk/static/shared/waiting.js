// Pauses between calls, cut short when there is reason to try again at once.

const LONGEST_BACKOFF_SECONDS = 8;
const sleepers = new Set();

export function pause(seconds) {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      sleepers.delete(end);
      resolve();
    };
    const timer = setTimeout(end, seconds * 1000);
    sleepers.add(end);
  });
}

/** Wait after the nth failure in a row. The jitter spreads clients out after a restart. */
export function backOff(failures, error) {
  const seconds = Math.min(2 ** (failures - 1), LONGEST_BACKOFF_SECONDS);
  return pause(error.retryAfter || seconds * (0.5 + Math.random() / 2));
}

export function wake() {
  for (const end of sleepers) end();
}

addEventListener("online", wake);
addEventListener("visibilitychange", wake);
