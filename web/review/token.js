// The moderator's token. It lives in this tab alone, and is never part of an address for long.

const STORAGE_KEY = "speedbonbon.moderator";

/** Moves a token from the fragment, which no server sees, out of the address bar. */
export function takeToken() {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given) {
    history.replaceState(null, "", location.pathname + location.search);
    return given;
  }
  try {
    return sessionStorage.getItem(STORAGE_KEY) ?? "";
  } catch {
    return "";
  }
}

/** @param {string} token Empty to forget it. */
export function keepToken(token) {
  try {
    if (token) sessionStorage.setItem(STORAGE_KEY, token);
    else sessionStorage.removeItem(STORAGE_KEY);
  } catch {
    // Without storage the token lasts as long as the page.
  }
}

/**
 * The token in what was pasted, which may be wrapped, quoted or a whole header.
 * @param {string} text
 */
export function tokenIn(text) {
  return text.replace(/^.*Bearer\s/is, "").replace(/[^\w.-]/g, "");
}
