// Decides which tab may play a round that a reload abandons.
//
// The tab that starts the round keeps a claim to it. Browsers report a discarded tab as reloaded,
// and copy a tab's storage into its duplicate, so neither of those facts is enough. A real reload
// is one whose page saw itself leave; a duplicate is one whose original still answers.

/** @import { Held } from "./tab-ownership-store.js" */
import { load, save } from "./tab-ownership-store.js";

const ANSWER_MS = 1000;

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
