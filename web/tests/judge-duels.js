// Reads rulesets and the lines of a replay file, and prints what the library makes of each duel.

import { readFileSync } from "node:fs";

import { DuelPlayback, formatReplay, parseReplays, verifyDuel } from "./helpers.js";

/** @type {{rulesets: Record<string, import("./helpers.js").Ruleset>, lines: string[]}} */
const { rulesets, lines } = JSON.parse(readFileSync(0, "utf8"));

/** @param {string} line */
function judge(line) {
  const [record] = parseReplays(line);
  if (!("sets" in record)) throw new SyntaxError("it is no duel");
  const replay = { ...record, ruleset: rulesets[record.ruleset] };
  const candy = new DuelPlayback(replay).sets.map((set) =>
    set.seats.map(({ turns }, seat) => turns.map(({ atMs }) => set.candyAt(seat, atMs))),
  );
  return { outcome: verifyDuel(replay), candy, written: JSON.parse(formatReplay(record)) };
}

for (const line of lines) {
  try {
    console.log(JSON.stringify(judge(line)));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    console.log(null);
  }
}
