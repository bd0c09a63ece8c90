import { signIn } from "../ui/identity.js";
import { say } from "./words.js";

/** @import { LiveRun } from "../lib/index.js" */

/** @type {WeakSet<LiveRun>} */
const askedToSignIn = new WeakSet();

/**
 * What stands between a run and the server, in words; empty if nothing does. If it is an expired
 * token, the run is paused and the player is asked for another, once.
 *
 * @param {LiveRun} live
 */
export function checkConnection(live) {
  if (!live.trouble) return live.isSaved ? "" : say("connection.unsaved");
  if (live.trouble.code !== "unauthenticated") {
    return say(live.isSaved ? "connection.offline" : "connection.offlineUnsaved");
  }
  if (!askedToSignIn.has(live)) {
    askedToSignIn.add(live);
    live.pause();
    signIn().catch(() => askedToSignIn.delete(live));
  }
  return say("connection.expired");
}
