/** Stands for bytes that are not text. */
export const UNDECODABLE = "\ufffd";

/**
 * Reads UTF-8, UTF-16 or UTF-32, and ends every line with a line feed.
 * @param {Uint8Array} bytes
 */
export function decodeText(bytes) {
  const encoding = encodingOf(bytes);
  const text = encoding.startsWith("utf-32")
    ? decodeUtf32(bytes, encoding === "utf-32le")
    : new TextDecoder(encoding).decode(bytes);
  return text.replace(/\r\n?/g, "\n");
}

/** @param {Uint8Array} bytes */
function encodingOf([first, second, third, fourth]) {
  // JSON begins with an ASCII character, so its zero bytes show the encoding without a mark.
  if (first === 0 && second === 0) return "utf-32be";
  if (third === 0 && fourth === 0) return "utf-32le";
  if (first === 0 || (first === 0xfe && second === 0xff)) return "utf-16be";
  if (second === 0 || (first === 0xff && second === 0xfe)) return "utf-16le";
  return "utf-8";
}

/**
 * @param {Uint8Array} bytes
 * @param {boolean} littleEndian
 */
function decodeUtf32(bytes, littleEndian) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let text = "";
  for (let at = 0; at + 4 <= bytes.length; at += 4) {
    const point = view.getUint32(at, littleEndian);
    text += point <= 0x10ffff ? String.fromCodePoint(point) : UNDECODABLE;
  }
  return text;
}
