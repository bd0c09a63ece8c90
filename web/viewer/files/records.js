// JSON objects in a text: one, an array, one a line, or pretty-printed one after another.
// A damaged object costs only itself.

import { Problem } from "../problem.js";

/** @typedef {Record<string, unknown>} Fields */

// What bytes become that are damaged, or in an encoding that the browser does not read.
const NOT_TEXT = /[\0\ufffd]/;
const BETWEEN_RECORDS = /[\s,[\]]*/y;
const QUOTE_OR_BRACKET = /["{}[\]]/g;
const QUOTE_OR_ESCAPE = /"|\\./gs;
const AFTER_STRING = /\s*[:,\]}]/y;
const MAX_DEPTH = 100;
// A line that does not look like the inside of an object, or a brace with its first key.
const LANDMARK = /^([ \t]*)(?=[^\s"}\]])|\{\s*"(\w+)"/gm;

/**
 * @param {string} text
 * @param {string[]} keys Those that an object is likely to begin with, to find one after damage.
 * @returns {Generator<{line: number, record: Fields | Problem}>}
 */
export function* scanRecords(text, keys) {
  let [line, lineStart, start, end, openArrays] = [1, 0, 0, 0, 0];
  for (;;) {
    BETWEEN_RECORDS.lastIndex = end;
    const between = BETWEEN_RECORDS.exec(text)?.[0] ?? "";
    const passed = text.slice(start, end + between.length);
    line += count(passed, "\n");
    if (passed.includes("\n")) lineStart = start + passed.lastIndexOf("\n") + 1;
    openArrays += count(between, "[") - count(between, "]");
    start += passed.length;
    if (start === text.length) break;

    const source = objectAt(text, start);
    let record = source instanceof Problem ? source : parse(source);
    if (record instanceof Problem) {
      // Every level of a deep object may look like the start of the next one.
      end = nextRecord(text, start, lineStart, record.key === "file.tooDeep" ? [] : keys);
      openArrays = 0; // The damage may have taken a closing bracket with it.
    } else {
      end = start + String(source).length;
    }
    if (NOT_TEXT.test(text.slice(start, end))) record = new Problem("file.notText");
    yield { line, record };
  }
  if (openArrays > 0) yield { line, record: new Problem("file.openArray") };
}

/** @param {string} source */
function parse(source) {
  try {
    // JSON forbids what wrapping a long string leaves in it.
    return /** @type {Fields} */ (JSON.parse(source.replace(/[\n\t]/g, " ")));
  } catch {
    return new Problem("file.notJson");
  }
}

/**
 * The text of the object that begins here. It gives up at the first sign of damage, or each object
 * that is cut short would be followed to the end of the file.
 * @param {string} text
 * @param {number} start
 */
function objectAt(text, start) {
  if (text[start] !== "{") return new Problem("file.notObject");
  const open = ["{"];
  for (let at = start + 1; ;) {
    const found = search(QUOTE_OR_BRACKET, text, at);
    if (!found) break;
    const [token, before] = [found[0], text.slice(at, found.index).trimEnd()];
    at = found.index + 1;
    if (token === '"') {
      at = endOfString(text, at);
      if (!search(AFTER_STRING, text, at)) break;
    } else if (token === "{" || token === "[") {
      if (open.at(-1) === "{" && !before.endsWith(":")) break;
      if (open.push(token) > MAX_DEPTH) return new Problem("file.tooDeep", { limit: MAX_DEPTH });
    } else {
      open.pop();
      if (!open.length) return text.slice(start, at);
    }
  }
  return new Problem("file.notJson");
}

/**
 * @param {string} text
 * @param {number} inside
 */
function endOfString(text, inside) {
  let found = search(QUOTE_OR_ESCAPE, text, inside);
  while (found && found[0] !== '"') found = QUOTE_OR_ESCAPE.exec(text);
  return found ? found.index + 1 : text.length;
}

/**
 * Where to go on: at a line that is indented no deeper, or at a brace with a telling key.
 * @param {string} text
 * @param {number} damaged
 * @param {number} lineStart
 * @param {string[]} keys
 */
function nextRecord(text, damaged, lineStart, keys) {
  const indent = text.slice(lineStart).search(/[^ \t]/);
  const landmarks = new RegExp(LANDMARK);
  landmarks.lastIndex = damaged + 1;
  for (const { 1: spaces, 2: key, index } of text.matchAll(landmarks)) {
    if (key ? keys.includes(key) : spaces.length <= indent) return index;
  }
  return text.length;
}

/**
 * @param {RegExp} pattern
 * @param {string} text
 * @param {number} from
 */
function search(pattern, text, from) {
  pattern.lastIndex = from;
  return pattern.exec(text);
}

/**
 * @param {string} text
 * @param {string} character
 */
function count(text, character) {
  let found = 0;
  for (let at = -1; (at = text.indexOf(character, at + 1)) >= 0;) found++;
  return found;
}
