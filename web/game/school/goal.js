import { say } from "../words.js";

/** @param {import("../../lib/client/messages.js").Lesson["goal"]} goal */
export function goalInWords({ measure, amount }) {
  return say(`school.goal.${measure}`, { amount });
}
