/** The numbers and previews beside the tray. */

import { PreviewView } from "../ui/board-view.js";
import { COLUMNS } from "../lib/index.js";
import { byId, element, fill, setText } from "../ui/dom.js";
import { formatNumber } from "../ui/i18n.js";
import { phaseOf } from "../ui/scene.js";
import { say } from "./words.js";

/** @import { Moment } from "../lib/index.js" */

const MOST_CANDY_ROWS = 5;

const previews = new PreviewView(byId("previews", HTMLCanvasElement));

/**
 * @param {Moment} moment
 * @param {boolean} showsLimit Whether the last pair is near enough to count up to.
 */
export function drawGauges(moment, showsLimit) {
  const { game, falling } = moment;
  const { heatPairs } = game.ruleset;
  // Between two pairs the one that comes next has not left the preview yet.
  const coming = falling ? game.previews : [game.pair(), ...game.previews.slice(0, -1)];
  previews.draw(coming.flatMap((pair) => pair ?? []));

  setText(byId("score"), formatNumber(scoreSoFar(moment)));
  setText(byId("pairs"), formatNumber(game.pairs));
  setText(byId("pair-limit"), showsLimit ? ` / ${game.pairLimit}` : "");
  setText(byId("heat"), formatNumber(game.heat));
  byId("heat-progress").style.width = `${(100 * (game.pairs % heatPairs)) / heatPairs}%`;

  const { candy, inPairs } = game.nextWave;
  setText(byId("pending"), formatNumber(game.pendingCandy));
  setText(byId("next-wave"), say("play.nextWave", { candy, count: inPairs }));
  const rows = Math.min(MOST_CANDY_ROWS, Math.ceil(game.pendingCandy / COLUMNS));
  if (byId("pending-rows").childElementCount !== rows) {
    fill(byId("pending-rows"), ...Array.from({ length: rows }, () => element("div")));
  }
}

/**
 * The engine has a chain's points at its lock, but the player should see them step by step.
 *
 * @param {Moment} moment
 */
function scoreSoFar({ game, lastTurn, nowMs }) {
  if (!lastTurn || nowMs >= game.appearsAtMs) return game.score;
  const begun = lastTurn.chain.steps.slice(0, phaseOf(lastTurn, nowMs).steps);
  return begun.reduce((score, step) => score + step.points, lastTurn.before.score);
}
