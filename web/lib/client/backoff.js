const FIRST_WAIT_MS = 100;
const LONGEST_WAIT_MS = 5000;

/**
 * How long to wait after some failures in a row. The jitter keeps clients from returning at once.
 * @param {number} failures From 1.
 * @param {number | null} askedMs
 */
export function backoffMs(failures, askedMs) {
  const waitMs = Math.min(FIRST_WAIT_MS * 2 ** (failures - 1), LONGEST_WAIT_MS);
  return (askedMs ?? 0) + waitMs * (0.5 + Math.random() / 2);
}

/**
 * Waits, but no longer once the browser is back online or the signal is aborted.
 * @param {number} ms
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
export function wait(ms, signal) {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      globalThis.removeEventListener?.("online", end);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, signal?.aborted ? 0 : ms);
    globalThis.addEventListener?.("online", end);
    signal?.addEventListener("abort", end);
  });
}
