// JSON objects in a text: one, an array, one a line, or pretty-printed one after another.
// A damaged object costs only itself.

import { Problem } from "../problem.js";

/** @typedef {Record<string, unknown>} Fields */

// What bytes become that are damaged, or in an encoding that the browser does not read.
const NOT_TEXT = /[\0\ufffd]/;
const BETWEEN_RECORDS = /[\s,[\]]*/y;
const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/gs;
const STRING_OR_BRACE = new RegExp(`${STRING.source}|["{}]`, "gs");
// A line that does not look like the inside of an object, or a brace with its first key.
const LANDMARK = /^([ \t]*)(?=[^\s"}\]])|\{\s*"(\w+)"/gm;

/**
 * @param {string} text
 * @param {string[]} keys Those that an object is likely to begin with, to find one after damage.
 * @returns {Generator<{line: number, record: Fields | Problem}>}
 */
export function* scanRecords(text, keys) {
  let [line, start, end, openArrays] = [1, 0, 0, 0];
  for (;;) {
    BETWEEN_RECORDS.lastIndex = end;
    const between = BETWEEN_RECORDS.exec(text)?.[0] ?? "";
    line += count(text.slice(start, end) + between, "\n");
    openArrays += count(between, "[") - count(between, "]");
    start = end + between.length;
    if (start === text.length) break;

    end = text[start] === "{" ? endOfObject(text, start) : start;
    let record = parse(text.slice(start, end));
    if (record instanceof Problem) {
      end = nextRecord(text, start, keys);
      openArrays = 0; // The damage may have taken a closing bracket with it.
    }
    if (NOT_TEXT.test(text.slice(start, end))) record = new Problem("file.notText");
    yield { line, record };
  }
  if (openArrays > 0) yield { line, record: new Problem("file.openArray") };
}

/** @param {string} source */
function parse(source) {
  if (!source) return new Problem("file.notObject");
  // JSON forbids what wrapping a long string leaves in it.
  const unwrapped = source.replace(STRING, (string) => string.replace(/[\n\t]/g, " "));
  try {
    return /** @type {Fields} */ (JSON.parse(unwrapped));
  } catch {
    return new Problem("file.notJson");
  }
}

/**
 * @param {string} text
 * @param {number} start
 */
function endOfObject(text, start) {
  STRING_OR_BRACE.lastIndex = start;
  let depth = 0;
  for (let token; (token = STRING_OR_BRACE.exec(text)?.[0]) && token !== '"';) {
    if (token === "{") depth++;
    if (token === "}" && --depth === 0) return STRING_OR_BRACE.lastIndex;
  }
  return text.length;
}

/**
 * Where to go on: at a line that is indented no deeper, or at a brace with a telling key.
 * @param {string} text
 * @param {number} damaged
 * @param {string[]} keys
 */
function nextRecord(text, damaged, keys) {
  const indent = text.slice(text.lastIndexOf("\n", damaged) + 1).search(/[^ \t]/);
  const landmarks = new RegExp(LANDMARK);
  landmarks.lastIndex = damaged + 1;
  for (const { 1: spaces, 2: key, index } of text.matchAll(landmarks)) {
    if (key ? keys.includes(key) : spaces.length <= indent) return index;
  }
  return text.length;
}

/**
 * @param {string} text
 * @param {string} character
 */
function count(text, character) {
  return text.split(character).length - 1;
}
