// Decides which tab may play a round that a reload abandons.
//
// The tab that starts the round keeps a claim to it. Browsers report a discarded tab as reloaded,
// and copy a tab's storage into its duplicate, so neither of those facts is enough. A real reload
// is one whose page saw itself leave; a duplicate is one whose original still answers.

const ANSWER_MS = 1000;
const KEY = "mines.claim";
const LEFT_COOKIE = "mines_left";

/**
 * @typedef {object} Held
 * @property {string} key  The start's Idempotency-Key.
 * @property {string} [round]  Missing until the start is answered.
 * @property {boolean} [left]  The page was seen to unload.
 * @property {boolean} [reloaded]  The round is owed an abandon.
 */

export class TabOwnership {
  /** @type {Held | null} */
  held = null;
  #channel = new BroadcastChannel("mines.claim");
  /** @type {() => void} */
  #onAnswer = () => {};

  constructor() {
    this.#channel.addEventListener("message", ({ data }) => {
      if (this.held && data.asking === this.held.key)
        this.#channel.postMessage({ answering: data.asking });
      if (data.answering) this.#onAnswer();
    });
    addEventListener("pagehide", () => this.held && save({ ...this.held, left: true }));
    addEventListener("pageshow", ({ persisted }) => persisted && this.held && save(this.held));
    this.#warnBeforeReloading();
  }

  /** @param {Held | null} held */
  hold(held) {
    this.held = held;
    this.#onAnswer = () => {};
    save(held);
  }

  /**
   * Takes over the claim of this tab's last page, if it had one.
   * @param {() => void} onLost  Called if a slow original answers after all.
   */
  async inherit(onLost) {
    const { left, ...earlier } = load() ?? { key: "" };
    if (!earlier.key) return;
    const discarded = "wasDiscarded" in document && document.wasDiscarded === true;
    if (left && !discarded && navigationType() === "reload") {
      return this.hold({ ...earlier, reloaded: true });
    }
    this.#channel.postMessage({ asking: earlier.key });
    const answered = await new Promise((resolve) => {
      this.#onAnswer = () => resolve(true);
      setTimeout(resolve, left || discarded ? 0 : ANSWER_MS, false);
    });
    if (answered) return this.hold(null);
    this.hold(earlier);
    this.#onAnswer = () => {
      this.hold(null);
      onLost();
    };
  }

  /** Following one of the site's links is no reload, and needs no warning. */
  #warnBeforeReloading() {
    let byLink = false;
    addEventListener("click", ({ target, ctrlKey, metaKey, shiftKey, altKey }) => {
      const link =
        target instanceof Element && target.closest("a[href]:not([download], [href^='#'])");
      byLink = Boolean(link) && !(ctrlKey || metaKey || shiftKey || altKey);
    });
    addEventListener("beforeunload", (event) => {
      if (this.held && !byLink) event.preventDefault();
      byLink = false;
    });
  }
}

function navigationType() {
  const [entry] = performance.getEntriesByType("navigation");
  return entry instanceof PerformanceNavigationTiming ? entry.type : "navigate";
}

/**
 * Where storage is blocked, the window's name stands in, since it too belongs to one tab. A name
 * set while the page unloads is lost, so the fact that it left goes in a cookie.
 * @param {Held | null} held
 */
function save(held) {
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
function load() {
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
