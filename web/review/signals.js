// The signals' words and units, as the server lists them.

import { formatNumber } from "../ui/i18n.js";
import { preferences } from "../ui/preferences.js";

/** @import { Client } from "../lib/index.js" */

/** @type {Awaited<ReturnType<Client["listSignals"]>>["signals"]} */
let signals = [];

/** @param {Client} client */
export async function loadSignals(client) {
  ({ signals } = await client.listSignals());
}

/** @param {string} name */
export function signalName(name) {
  return named(name)?.titles[preferences.language] ?? name;
}

/** @param {string} name */
export function signalMeaning(name) {
  return named(name)?.meanings[preferences.language] ?? "";
}

/**
 * @param {string} name
 * @param {number} value
 */
export function signalValue(name, value) {
  const unit = named(name)?.unit;
  const number = unit === "%" ? Math.round(100 * value) : Number(value.toPrecision(3));
  return [formatNumber(number), unit].filter(Boolean).join(" ");
}

/** @param {string} name */
function named(name) {
  return signals.find((signal) => signal.name === name);
}
