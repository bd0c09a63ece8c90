/** What a visitor has chosen. It is kept on the device, and holds for every page. */

const THEMES = /** @type {const} */ (["kitchen", "marbles", "wool"]);
const LANGUAGES = /** @type {const} */ (["de", "en"]);

/**
 * @typedef {object} Preferences
 * @property {typeof THEMES[number]} theme
 * @property {typeof LANGUAGES[number]} language
 * @property {boolean} signs
 * @property {boolean} landingMarks
 * @property {"fine" | "coarse"} swipe
 * @property {boolean} sound
 * @property {boolean} music
 */

const STORAGE_KEY = "speedbonbon.preferences";

/** The values of each preference, its default first. */
export const CHOICES = {
  theme: THEMES,
  language: navigator.language.startsWith("de") ? LANGUAGES : [...LANGUAGES].reverse(),
  signs: [true, false],
  landingMarks: [true, false],
  swipe: ["fine", "coarse"],
  sound: [true, false],
  music: [false, true],
};

/** @type {Set<() => void>} */
const listeners = new Set();

/** @type {Readonly<Preferences>} */
export const preferences = load();
applyToPage();

/**
 * @template {keyof Preferences} Name
 * @param {Name} name
 * @param {Preferences[Name]} value
 */
export function setPreference(name, value) {
  Object.assign(preferences, { [name]: value });
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(preferences));
  } catch {
    // Without storage the choice lasts as long as the page.
  }
  applyToPage();
  for (const listener of listeners) listener();
}

/** @param {() => void} listener */
export function onPreferenceChange(listener) {
  listeners.add(listener);
}

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export function prefersReducedMotion() {
  return reducedMotion.matches;
}

function load() {
  /** @type {Record<string, unknown>} */
  let stored = {};
  try {
    stored = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "{}") ?? {};
  } catch {
    // Blocked or damaged storage gives the defaults.
  }
  const chosen = Object.entries(CHOICES).map(([name, values]) => [
    name,
    [...values].find((value) => value === stored[name]) ?? values[0],
  ]);
  return /** @type {Preferences} */ (Object.fromEntries(chosen));
}

function applyToPage() {
  document.documentElement.dataset.theme = preferences.theme;
  document.documentElement.lang = preferences.language;
}
