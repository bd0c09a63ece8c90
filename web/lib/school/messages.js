// The replies of `SchoolService`; school.proto describes each field.

import { flag, list, message, number, text } from "../client/fields.js";
import { advice } from "../client/messages.js";

/** @import { Reader } from "../client/fields.js" */
/** @import { Measure } from "./goal.js" */

const bothLanguages = message({ de: text, en: text });

/** @typedef {ReturnType<typeof lesson>} Lesson */
export const lesson = message({
  lessonId: text,
  title: bothLanguages,
  tip: bothLanguages,
  board: list(text),
  candyCountdown: number,
  pairs: list(message({ pivot: number, partner: number })),
  goal: message({ measure: /** @type {Reader<Measure>} */ (text), amount: number }),
});

export const listLessonsResponse = message({ lessons: list(lesson), nextPageToken: text });

export const lessonAdvice = message({ advice, goalReachable: flag });
