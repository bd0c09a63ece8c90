// The course of a match set by set, and what it brings on the ladder.

import { element } from "../../ui/dom.js";
import { formatDuration, formatNumber } from "../../ui/i18n.js";
import { preferences } from "../../ui/preferences.js";
import { translate } from "../words.js";
import { seatName } from "./phrases.js";

/** @import { DuelReplay, DuelResult } from "../../lib/index.js" */
/** @import { Child } from "../../ui/dom.js" */
/** @import { MatchTimeline } from "./match-timeline.js" */

/** @typedef {DuelResult["sets"][number]} SetResult */
/** @typedef {DuelResult["seats"][number]} SeatResult */

/** @type {Record<string, (side: SetResult["seats"][number]) => number>} */
const COLUMNS = {
  score: (side) => side.score,
  "course.chain": (side) => side.chains.length,
  "course.sent": (side) => side.candySent,
  "course.cancelled": (side) => side.candyCancelled,
};

/**
 * Of a rejected match it has the sets that were played out.
 * @param {MatchTimeline} match
 * @returns {Child[]}
 */
export function finalTable({ replay: { seats }, sets, result }) {
  const played = sets.flatMap((set) =>
    set.result ? [setRows(seats, set.number, set.result)] : [],
  );
  const heads = ["course.set", "course.seat", ...Object.keys(COLUMNS)];
  const ladder = (result?.seats ?? []).flatMap((each, seat) => ladderCard(seats, seat, each) ?? []);
  return [
    played.length > 0 &&
      element(
        "table",
        { class: "course" },
        element("caption", {}, element("h2", {}, translate("course"))),
        element("thead", {}, element("tr", {}, ...heads.map(columnHead))),
        ...played,
      ),
    ladder.length > 0 && element("h2", {}, translate("ladderPoints")),
    ladder.length > 0 && element("div", { class: "ladder" }, ...ladder),
  ];
}

/** @param {string} key */
function columnHead(key) {
  return element("th", { scope: "col", class: key in COLUMNS && "number" }, translate(key));
}

/**
 * @param {DuelReplay["seats"]} seats
 * @param {number} number
 * @param {SetResult} result
 */
function setRows(seats, number, { winner, playMs, seats: sides }) {
  const head = element(
    "th",
    { scope: "rowgroup", rowspan: sides.length },
    formatNumber(number),
    element("small", {}, formatDuration(playMs)),
    winner === null && element("small", {}, translate("course.drawn")),
  );
  const rows = sides.map((side, seat) =>
    element(
      "tr",
      { class: seat === winner && "won" },
      seat === 0 && head,
      element(
        "td",
        { class: "name" },
        seatName(seats, seat),
        seat === winner && element("span", { role: "img", "aria-label": translate("won") }, " ★"),
      ),
      ...Object.values(COLUMNS).map((of) =>
        element("td", { class: "number" }, formatNumber(of(side))),
      ),
    ),
  );
  return element("tbody", {}, ...rows);
}

/**
 * @param {DuelReplay["seats"]} seats
 * @param {number} seat
 * @param {SeatResult} result
 */
function ladderCard(seats, seat, { setsWon, longestChain, ladderPoints: points }) {
  if (!points) return null;
  const level = seats[1 - seat].computer;
  const lines = [
    [translate("ladder.sets", { count: setsWon }), formatNumber(points.forSets)],
    [translate("ladder.win"), formatNumber(points.forWin)],
    [translate("ladder.chain", { count: longestChain }), formatNumber(points.forChain)],
    ...(level ? [[translate(`ladder.${level}`), `× ${formatNumber(points.percent / 100)}`]] : []),
    [translate("ladder.total"), formatNumber(points.total)],
  ];
  const terms = lines.flatMap(([name, value]) => [
    element("dt", {}, name),
    element("dd", {}, value),
  ]);
  return element(
    "section",
    {},
    element("h3", {}, seatName(seats, seat)),
    element("dl", {}, ...terms),
    element("p", { class: "working" }, localised(points.working)),
  );
}

/** @param {string} working */
function localised(working) {
  return preferences.language === "de" ? working.replace(",", ";").replaceAll(".", ",") : working;
}
