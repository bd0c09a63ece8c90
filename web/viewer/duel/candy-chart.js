// The candy that each chain made: upwards for the left seat, downwards for the right one.

import { COLUMNS } from "../../lib/index.js";
import { HEIGHT } from "../plot.js";
import { spanAt } from "../timeline.js";
import { translate } from "../words.js";

/** @import { SetTimeline } from "./set-timeline.js" */

const MIDDLE = HEIGHT / 2;
/** A chain that made no candy still gets a stub. */
const SHORTEST_BAR = 2;

/**
 * @param {SetTimeline} set
 * @returns {import("../plot.js").Chart}
 */
export function candyChart({ spans, turns, hasFailedPair }) {
  const chains = turns.flatMap((ofSeat, seat) =>
    ofSeat
      .filter((turn) => turn.chain.steps.length)
      .map(({ before, candySent: sent, candyCancelled: cancelled }) => ({
        seat,
        index: spanAt(spans, before.appearsAtMs),
        pair: before.pairs + 1,
        sent,
        cancelled,
      })),
  );
  const most = chains.reduce(
    (top, { sent, cancelled }) => Math.max(top, sent + cancelled),
    COLUMNS,
  );
  const unit = MIDDLE / most;
  // In a long set a span is too narrow to see.
  const width = Math.max(0.8, spans.length / 200);

  /** @type {(chain: typeof chains[number], from: number, length: number) => string} */
  const bar = ({ seat, index }, from, length) => {
    const sign = seat ? 1 : -1;
    return `M${index + 0.1} ${MIDDLE + sign * from}v${sign * length}h${width}v${-sign * length}z`;
  };
  const paths = {
    quiet: chains.map((chain) => bar(chain, 0, SHORTEST_BAR)),
    cancelled: chains.flatMap((each) =>
      each.cancelled ? bar(each, 0, each.cancelled * unit) : [],
    ),
    sent: chains.flatMap((each) =>
      each.sent ? bar(each, each.cancelled * unit, each.sent * unit) : [],
    ),
    fault: hasFailedPair ? [`M${spans.length - 0.5} 0V${HEIGHT}`] : [],
  };
  return {
    spans: spans.length,
    paths,
    scale: translate("candyPlot.scale", { count: most }),
    readout(index) {
      const chain = chains.find((each) => each.index === index);
      return chain ? translate("candyPlot.readout", chain) : "";
    },
  };
}
