import { toBase64 } from "../bytes.js";

/**
 * A message as protobuf's JSON, which is what the readers in `fields.js` take.
 * @param {unknown} message
 */
export function toJson(message) {
  return JSON.stringify(message, toWire);
}

/** @type {(this: Record<string, unknown>, name: string, value: unknown) => unknown} */
function toWire(name, value) {
  // The original, because a Buffer of Node has a `toJSON` that has run by now.
  if (this[name] instanceof Uint8Array) return toBase64(this[name]);
  return name === "mode" ? `MODE_${String(value).toUpperCase()}` : (value ?? undefined);
}

/** @param {string} text */
export function jsonOrNull(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
