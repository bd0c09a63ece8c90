// What a moderator can decide about a case, and what came of it.

/** @import { Case, Client } from "../lib/index.js" */

/** @typedef {"APPROVE" | "WITHDRAW" | "RESTORE" | "RETURN_ATTEMPT" | "BAN" | "UNBAN"} Action */

/**
 * @param {Case} shown
 * @returns {Action[]}
 */
export function actionsFor({ run, playerBanned }) {
  // A ban makes every run stand as withdrawn, which hides whether this one is.
  if (playerBanned) return ["UNBAN"];
  /** @type {Record<Action, boolean>} */
  const offered = {
    APPROVE: run.standing === "HELD",
    WITHDRAW: ["HELD", "RANKED", "UNRANKED"].includes(run.standing),
    RESTORE: run.standing === "WITHDRAWN",
    RETURN_ATTEMPT: run.mode === "daily" && run.eligible,
    BAN: true,
    UNBAN: false,
  };
  return /** @type {Action[]} */ (Object.keys(offered)).filter((action) => offered[action]);
}

/**
 * @param {Client} client
 * @param {Case} shown
 * @param {Action} action
 * @param {string} note
 * @returns {Promise<Case>} The case afterwards.
 */
export async function decide(client, { run: { runId, playerId } }, action, note) {
  if (action === "BAN") await client.banPlayer({ playerId, note });
  else if (action === "UNBAN") await client.unbanPlayer({ playerId, note });
  else return client.decideRun({ runId, action, note });
  return client.getCase({ runId });
}
