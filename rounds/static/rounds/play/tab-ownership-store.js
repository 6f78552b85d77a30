// Keeps a tab's claim between its pages.
//
// Where storage is blocked, the window's name stands in, since it too belongs to one tab. A name
// set while the page unloads is lost, so the fact that it left goes in a cookie.

const KEY = "mines.claim";
const LEFT_COOKIE = "mines_left";

/**
 * @typedef {object} Held
 * @property {string} key  The start's Idempotency-Key.
 * @property {string} [round]  Missing until the start is answered.
 * @property {boolean} [left]  The page was seen to unload.
 * @property {boolean} [reloaded]  The round is owed an abandon.
 */

/** @param {Held | null} held */
export function save(held) {
  const text = held ? JSON.stringify(held) : "";
  try {
    sessionStorage.setItem(KEY, text);
  } catch {
    window.name = text;
    if (!held) return;
    const left = held.left ? held.key : "";
    // biome-ignore lint/suspicious/noDocumentCookie: cookieStore is missing on plain HTTP.
    document.cookie = `${LEFT_COOKIE}=${left}; path=/; SameSite=Strict`;
  }
}

/** @returns {Held | null} */
export function load() {
  const stored = parse(() => sessionStorage.getItem(KEY));
  const named = parse(() => window.name);
  return (
    stored ?? (named && { ...named, left: document.cookie.includes(`${LEFT_COOKIE}=${named.key}`) })
  );
}

/** @param {() => string | null} read @returns {Held | null} */
function parse(read) {
  try {
    const held = JSON.parse(read() ?? "");
    return typeof held.key === "string" ? held : null;
  } catch {
    return null;
  }
}
