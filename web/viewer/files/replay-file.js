import { isDuel } from "../../lib/duel/records.js";
import { parseReplays } from "../../lib/index.js";
import { Problem } from "../problem.js";
import { scanRecords } from "./records.js";

/** @import { DuelRecord, ReplayRecord } from "../../lib/index.js" */
/** @import { Fields } from "./records.js" */

/** @typedef {{line: number, replay: ReplayRecord | DuelRecord | Problem}} Found */

const KEYS = ["id", "ruleset", "mode", "seed", "log", "claimed_score"];
const DUEL_KEYS = ["house_rules", "seats", "sets", "claimed_winner"];
const MAX_MEBIBYTES = 64;
const MOST_UNREADABLE = 1000;

/**
 * Each replay in a file, or why it cannot be read. The last is `file.givenUp` if there are more.
 * @param {Blob} file
 * @returns {Promise<Found[]>} At least one.
 * @throws {Problem}
 */
export async function readReplayFile(file) {
  if (file.size > MAX_MEBIBYTES * 2 ** 20) {
    throw new Problem("file.tooLarge", { limit: MAX_MEBIBYTES });
  }
  const text = await textOf(file);
  /** @type {Found[]} */
  const found = [];
  let unreadable = 0;
  for (const { line, record } of scanRecords(text.replace(/\r\n?/g, "\n"), KEYS)) {
    const replay = record instanceof Problem ? record : replayOf(record);
    if (replay instanceof Problem && ++unreadable > MOST_UNREADABLE) {
      found.push({ line, replay: new Problem("file.givenUp", { limit: MOST_UNREADABLE }) });
      break;
    }
    found.push({ line, replay });
  }
  if (!found.length) throw new Problem("file.empty");
  return found;
}

/**
 * Not `file.text()`, which knows only UTF-8. This also reads UTF-16 with a byte-order mark.
 * @param {Blob} file
 * @returns {Promise<string>}
 */
function textOf(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Problem("file.unreadable"));
    reader.readAsText(file);
  });
}

/** @param {Fields} record */
function replayOf(record) {
  const texts = isDuel(record) ? ["ruleset"] : ["ruleset", "mode", "seed", "log"];
  const missing = texts.find((key) => typeof record[key] !== "string");
  if (missing) return new Problem("file.missing", { key: missing });
  try {
    return parseReplays(JSON.stringify(record))[0];
  } catch (error) {
    // The library's sentence is English, and begins with the key.
    const key = [...KEYS, ...DUEL_KEYS].find(
      (name) => error instanceof SyntaxError && error.message.startsWith(name),
    );
    return new Problem(key ? `file.bad.${key}` : "file.notJson");
  }
}
