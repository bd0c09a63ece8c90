// The values in a replay file, however a person or a tool has written them.

import { fromBase64, fromHex } from "../bytes.js";
import { SEED_BYTES } from "../engine/generators.js";
import { MAX_LOG_BYTES } from "./log.js";

/** @type {(record: any, key: string) => string} */
export function textAt(record, key) {
  if (typeof record?.[key] !== "string") throw new SyntaxError(`a replay needs the text "${key}"`);
  return record[key].replace(/\s/g, "");
}

/**
 * @param {string} text
 * @param {string} prefix What protobuf's JSON puts first.
 */
export function wordOf(text, prefix) {
  const word = text.replace(/\s/g, "").toLowerCase();
  return word.startsWith(prefix) ? word.slice(prefix.length) : word;
}

/**
 * @template Choice
 * @param {string} key
 * @param {unknown} value
 * @param {readonly Choice[]} choices
 * @param {string[]} also Choices that are read elsewhere.
 */
export function choiceOf(key, value, choices, ...also) {
  const choice = choices.find((each) => each === value);
  if (choice !== undefined) return choice;
  throw new SyntaxError(`${key} must be one of ${[...choices, ...also].join(", ")}`);
}

/** @param {string} text */
export function seedOf(text) {
  // Only with its padding, or a hex seed cut short could pass for base64.
  if (/^[\w+/-]{22}==$/.test(text)) return fromBase64(text);
  if (/^(0x)?[0-9a-f]{32}$/i.test(text)) return fromHex(text.slice(-2 * SEED_BYTES));
  throw new SyntaxError(`seed must be ${2 * SEED_BYTES} hex digits`);
}

/** @param {string} text */
export function logOf(text) {
  let log;
  try {
    log = fromBase64(text);
  } catch (cause) {
    throw new SyntaxError("log is not valid base64", { cause });
  }
  if (log.length > MAX_LOG_BYTES) throw new SyntaxError(`log has over ${MAX_LOG_BYTES} bytes`);
  return log;
}

/** @type {(key: string, value: unknown) => number | null} */
export function wholeNumberOf(key, value) {
  if (value === null || value === undefined) return null;
  // Protobuf's JSON writes 64-bit numbers as strings.
  if (Number.isInteger(value) || (typeof value === "string" && /^\s*-?\d+\s*$/.test(value))) {
    return Number(value);
  }
  throw new SyntaxError(`${key} must be a whole number`);
}
