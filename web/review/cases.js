import { isOfDuel } from "../viewer/sources.js";

/** @import { Client } from "../lib/index.js" */

/**
 * A case is always one player's. A duel's id leads to that of its first player.
 * @param {Client} client
 * @param {string} id Of a run or a duel.
 */
export async function findCase(client, id) {
  try {
    return await client.getCase({ runId: id });
  } catch (error) {
    if (!isOfDuel(error)) throw error;
    const { verdict } = await client.getDuel({ duelId: id });
    return client.getCase({ runId: verdict.runIds.find(Boolean) ?? id });
  }
}
