// A case's replay, beside the original if it is a copy; or its match.

import { byId, element, playerName } from "../ui/dom.js";
import { errorInWords, fetchMatch, fetchReplay, filmOf } from "../viewer/sources.js";
import { Theatre } from "../viewer/theatre.js";
import { translate } from "./words.js";

/** @import { Case, Client, Duel, Run } from "../lib/index.js" */
/** @import { MatchFilm } from "../viewer/duel/match-film.js" */
/** @import { Film } from "../viewer/film.js" */

/** @typedef {{run: Run, film: Film}} Reel */
/** @typedef {{reels: Reel[], duel?: Duel, match?: MatchFilm, error?: unknown}} Reels */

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
  /** @type {Reel[]} */
  const reels = [];
  let duel;
  try {
    if (run.duelId) {
      duel = await client.getDuel({ duelId: run.duelId });
      return { reels, duel, match: await fetchMatch(client, duel) };
    }
    reels.push(await reel(run));
    if (originalId) reels.push(await reel(await client.getRun({ runId: originalId })));
    return { reels };
  } catch (error) {
    return { reels, duel, error };
  }
}

export class CaseFilms {
  #theatre = new Theatre();
  /** @type {Reels} */
  #shown = { reels: [] };

  constructor() {
    byId("stage").append(this.#theatre.element);
  }

  /** The match that the case is a part of, also once its moves are gone. */
  get duel() {
    return this.#shown.duel;
  }

  /** @param {Reels} shown */
  show(shown) {
    this.#shown = shown;
    const [own, original] = shown.reels;
    if (shown.match) this.#theatre.showDuel(shown.match);
    else if (own) this.#theatre.showRun(own.film, original?.film);
    else this.#theatre.clear();
    this.draw();
  }

  draw() {
    const { reels, error } = this.#shown;
    reels.forEach(({ run }, index) => {
      const role = element("span", { class: "caption" }, translate(index ? "original" : "thisRun"));
      const caption = reels.length > 1 ? [role, " ", playerName(run.playerId)] : [];
      this.#theatre.runPlayer.screens[index].caption(...caption);
    });
    const note = byId("no-replay");
    note.hidden = !error;
    if (!error) return;
    const why = errorInWords(error, translate);
    note.textContent = reels.length ? translate("noOriginal", { why }) : why;
  }
}
