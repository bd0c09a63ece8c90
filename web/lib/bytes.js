/** @param {string} text Standard or URL-safe base64; the padding is optional. */
export function fromBase64(text) {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  return Uint8Array.from(binary, (character) => character.charCodeAt(0));
}

/** @param {Uint8Array} bytes */
export function toBase64(bytes) {
  // An engine takes only so many arguments in one call.
  const chunkSize = 8192;
  let binary = "";
  for (let at = 0; at < bytes.length; at += chunkSize) {
    binary += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + chunkSize));
  }
  return btoa(binary);
}

/** @param {string} digits */
export function fromHex(digits) {
  return Uint8Array.from(digits.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}

/** @param {Uint8Array} bytes */
export function toHex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @param {Uint8Array} first
 * @param {Uint8Array} second
 */
export function joined(first, second) {
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

/**
 * @param {Uint8Array} bytes
 * @param {Uint8Array} prefix
 */
export function startsWith(bytes, prefix) {
  return prefix.every((byte, at) => bytes[at] === byte);
}
