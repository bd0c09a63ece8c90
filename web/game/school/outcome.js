/** After an attempt: solved or failed, and where to go from here. */

import { button, byId, element, fill } from "../../ui/dom.js";
import { translatePage } from "../../ui/i18n.js";
import { say } from "../words.js";

/** @typedef {"next" | "again" | "list"} Sequel */

/**
 * It lies over the top of the tray, so the board that the attempt left stays in view.
 *
 * @param {boolean} isSolved
 * @param {boolean} hasNext
 * @returns {Promise<Sequel>}
 */
export async function showOutcome(isSolved, hasNext) {
  const panel = byId("outcome");
  const key = isSolved ? "school.solved" : "school.failed";
  /** @type {Sequel[]} */
  const afterSuccess = hasNext ? ["next", "again", "list"] : ["list", "again"];
  /** @type {Sequel[]} */
  const sequels = isSolved ? afterSuccess : ["again", "list"];
  /** @type {Sequel} */
  const chosen = await new Promise((choose) => {
    const buttons = sequels.map((sequel) =>
      button("", () => choose(sequel), { "data-text": `school.${sequel}` }),
    );
    buttons[0].classList.add("primary");
    fill(
      panel,
      element("h2", { id: "outcome-title", class: isSolved ? "good" : "bad", "data-text": key }),
      element("p", { id: "outcome-text", "data-text": `${key}.text` }),
      ...buttons,
    );
    translatePage(say, panel);
    panel.hidden = false;
    buttons[0].focus({ preventScroll: true });
  });
  panel.hidden = true;
  return chosen;
}
