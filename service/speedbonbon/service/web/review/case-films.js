// A case's replay, beside the original if it is a copy.

import { byId, element, playerName } from "../ui/dom.js";
import { ReplayPlayer } from "../viewer/replay-player.js";
import { errorInWords, fetchReplay, filmOf } from "../viewer/sources.js";
import { translate } from "./words.js";

/** @import { Case, Client, Run } from "../lib/index.js" */
/** @import { Film } from "../viewer/film.js" */

/** @typedef {{run: Run, film: Film}} Reel */
/** @typedef {{reels: Reel[], error?: unknown}} Reels */

/**
 * A case can be decided without its replays, so what keeps one away is only noted.
 * @param {Client} client
 * @param {Case} shown
 * @returns {Promise<Reels>}
 */
export async function loadReels(client, { run, flags }) {
  /** @param {Run} of */
  const reel = async (of) => ({ run: of, film: filmOf(await fetchReplay(client, of.runId), of) });
  const originalId = flags.find((flag) => flag.otherRunId)?.otherRunId;
  const reels = [];
  try {
    reels.push(await reel(run));
    if (originalId) reels.push(await reel(await client.getRun({ runId: originalId })));
    return { reels };
  } catch (error) {
    return { reels, error };
  }
}

export class CaseFilms {
  #player = new ReplayPlayer();
  /** @type {Reels} */
  #shown = { reels: [] };

  constructor() {
    byId("stage").append(this.#player.element);
  }

  /** @param {Reels} shown */
  show(shown) {
    this.#shown = shown;
    const [own, original] = shown.reels;
    if (own) this.#player.show(own.film, original?.film);
    else this.#player.hide();
    this.draw();
  }

  draw() {
    const { reels, error } = this.#shown;
    reels.forEach(({ run }, index) => {
      const role = element("span", { class: "caption" }, translate(index ? "original" : "thisRun"));
      const caption = reels.length > 1 ? [role, " ", playerName(run.playerId)] : [];
      this.#player.screens[index].caption(...caption);
    });
    const note = byId("no-replay");
    note.hidden = !error;
    if (!error) return;
    const why = errorInWords(error, translate);
    note.textContent = reels.length ? translate("noOriginal", { why }) : why;
  }
}
