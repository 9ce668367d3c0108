// Calls to the desk's API, and the one error that they throw.

// Longer than the longest poll: past this, the connection has died without saying so.
const TIMEOUT_MS = 40_000;
// The desk waits two minutes for a voice note to arrive, and then has to hear it.
const UPLOAD_TIMEOUT_MS = 180_000;
const UNREACHABLE = "The server cannot be reached. Check your connection.";

export class HttpError extends Error {
  /** `status` is 0 when no answer came. */
  constructor(status, message, retryAfter = 0) {
    super(message);
    this.status = status;
    this.retryAfter = retryAfter;
  }

  /** Whether the same call may succeed later. */
  get transient() {
    return this.status === 0 || this.status === 429 || this.status > 500;
  }
}

/** Bodies are JSON both ways, except that audio is a Blob. */
export async function request(method, path, { body, headers, signal } = {}) {
  const upload = body instanceof Blob;
  const timeout = AbortSignal.timeout(upload ? UPLOAD_TIMEOUT_MS : TIMEOUT_MS);
  let response;
  let answer;
  try {
    response = await fetch(path, {
      method,
      headers: { "Content-Type": `application/${upload ? "octet-stream" : "json"}`, ...headers },
      body: method === "GET" || upload ? body : JSON.stringify(body ?? {}),
      cache: "no-store",
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    });
    const audio = response.headers.get("Content-Type")?.startsWith("audio/");
    answer = await (audio ? response.blob() : response.json());
  } catch {
    // A proxy's error page is not JSON, but its status still counts.
    if (response?.ok !== false) throw new HttpError(0, UNREACHABLE);
  }
  if (response.ok) return answer;
  const message = answer?.detail ?? `The server could not answer (error ${response.status}).`;
  throw new HttpError(response.status, message, Number(response.headers.get("Retry-After")));
}

/** A template tag that escapes each value: url`/api/chats/${id}`. */
export const url = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

/** A query string of the values that are set. */
export function query(values) {
  const set = Object.entries(values).filter(([, value]) => value != null && value !== "");
  return set.length ? `?${new URLSearchParams(set)}` : "";
}
