/** A visit to the chain school: from the list into a lesson, on to the next, and back. */

import { Attempt } from "../../lib/school/attempt.js";
import { client } from "../../ui/identity.js";
import { PlayScreen } from "../play-screen.js";
import { showScreen } from "../screens.js";
import { LessonList } from "./lesson-list.js";
import { lessonStage } from "./lesson-stage.js";
import { showOutcome } from "./outcome.js";
import { markSolved } from "./solved.js";

/** @import { Lesson } from "../../lib/client/messages.js" */
/** @import { Sequel } from "./outcome.js" */

const list = new LessonList();

/** Settles when the player goes back to the lobby. */
export async function visitSchool() {
  const { lessons } = await client.listLessons();
  for (let index; (index = await list.choose(lessons)) !== null;) {
    for (let sequel; (sequel = await tryLesson(lessons, index)) !== "list";) {
      if (sequel === "next") index++;
    }
  }
}

/**
 * @param {Lesson[]} lessons
 * @param {number} index
 * @returns {Promise<Sequel>}
 */
async function tryLesson(lessons, index) {
  const attempt = new Attempt(lessons[index]);
  const place = { number: index + 1, total: lessons.length };
  const stage = lessonStage(attempt, place, () => markSolved(attempt.lesson.lessonId));
  showScreen("play");
  const screen = new PlayScreen(stage);
  const exit = await screen.play();
  if (exit === "again") return "again";
  if (exit === "leave" || attempt.state !== "over") return "list";
  const sequel = showOutcome(attempt.outcome === "solved", place.number < place.total);
  return screen.lingerUntil(sequel);
}
