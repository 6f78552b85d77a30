// Shows a check's progress and its verdict. Whatever comes from a file goes in as text.

/** @import { Explanation } from "./explanations.js" */
/** @import { Verification } from "./verification.js" */
import { element } from "../mines/dom.js";
import { counted, wholeText } from "../mines/numbers.js";
import { faultText, shown } from "./faults.js";

const LEVELS = { sound: "success", unsound: "error", unreadable: "warning" };

/** @typedef {Node | string} Content */

export class Result {
  #bar = element("progress", { "aria-label": "Progress of the check" });

  /** @param {HTMLElement} area  A live region. */
  constructor(area) {
    this.area = area;
  }

  /** A verdict must never stand beside anything that it was not reached from. */
  clear() {
    this.area.replaceChildren();
  }

  /** @param {string} doing */
  showStep(doing) {
    this.#bar.removeAttribute("value");
    this.#show(element("div", { class: "check-progress" }, paragraph(doing), this.#bar));
  }

  /** @param {number} share */
  showProgress(share) {
    this.#bar.value = share;
  }

  /** @param {Content[]} content  Why there is no verdict. */
  showNotChecked(...content) {
    this.#show(element("div", { class: "notice warning" }, ...content));
  }

  /** @param {string} reason */
  showUnreadable(reason) {
    this.#showVerdict("unreadable", "This could not be checked", paragraph(reason));
  }

  /** Such as running out of memory, which says nothing of the statement. @param {unknown} error */
  showCrash(error) {
    this.showUnreadable("This browser could not finish the check. Try the command mines verify.");
    reportError(error);
  }

  /**
   * @param {Verification} result
   * @param {{toReveal: Content[], unproved: string[]}} advice  How to make the other boards
   *   checkable, and what this check had to take on trust.
   */
  showSound(result, { toReveal, unproved }) {
    const { revealed, unrevealed, lost } = result.caveats;
    const all = revealed.rounds + unrevealed.rounds + lost.rounds;
    const waiting = `${counted(unrevealed.rounds, "board")} cannot be checked yet, because the server seed is still in use. `;
    const notes = [...result.caveats.sentences(), ...unproved, ALWAYS_UNPROVED];
    this.#showVerdict(
      "sound",
      soundHeadline(revealed.rounds, all),
      paragraph(balanceInWords(result)),
      ...(unrevealed.rounds ? [paragraph(waiting, ...toReveal)] : []),
      element("h3", {}, "What this cannot prove"),
      list(notes),
      details(result),
    );
  }

  /** @param {Verification} result @param {Explanation} explanation @param {Content[]} more */
  showUnsound(result, { slips, warnings }, ...more) {
    this.#showVerdict(
      "unsound",
      warnings.length ? "This history does not check out" : "Look again at what you gave",
      ...[...warnings, ...slips].map((text) => paragraph(element("strong", {}, text))),
      ...(result.unknownRules ? [paragraph(result.unknownRules)] : []),
      ...more,
      details(result),
    );
  }

  /** @param {keyof typeof LEVELS} verdict @param {string} headline @param {Content[]} content */
  #showVerdict(verdict, headline, ...content) {
    const attributes = { class: `notice verdict ${LEVELS[verdict]}`, "data-verdict": verdict };
    this.#show(element("div", attributes, element("h2", {}, headline), ...content));
  }

  /** @param {HTMLElement} content */
  #show(content) {
    this.area.replaceChildren(content);
    content.firstElementChild?.scrollIntoView({ block: "nearest" });
  }
}

const ALWAYS_UNPROVED =
  "The operator holds the keys, and could look at a board while you play. They cannot change it unnoticed.";

/** @param {Content[]} content */
export function paragraph(...content) {
  return element("p", {}, ...content);
}

/** @param {string[]} items @param {Record<string, string>} [attributes] */
function list(items, attributes) {
  return element("ul", attributes, ...items.map((text) => element("li", {}, text)));
}

/** A round whose board is unknown never counts as checked. @param {number} checked @param {number} all */
function soundHeadline(checked, all) {
  if (all === 0) return "Every coin checks out, and there is no round to check yet";
  if (checked < all)
    return `${wholeText(checked)} of ${counted(all, "round")} and every coin check out`;
  return `${all === 1 ? "Your 1 round" : `All ${counted(all, "round")}`} and every coin check out`;
}

/** @param {Verification} result */
function balanceInWords({ wallet }) {
  const coins = `${wholeText(wallet?.balance ?? 0)} coin${wallet?.balance === 1n ? "" : "s"}`;
  const inPlay = wallet?.in_play ? `, with ${wallet.in_play} more in play` : "";
  return `Each payout follows the rules, and they add up to your balance of ${coins}${inPlay}.`;
}

/** @param {Verification} result */
function details({ file: { header }, wallet, earlier, faults, stoppedEarly }) {
  const facts = Object.entries({
    Wallet: header.wallet,
    Issued: header.issued_at,
    "Ledger head": wallet && `${wallet.sequence}:${wallet.hash}`,
    "Signing key": header.public_key,
    "Earlier statement issued": earlier?.file.header.issued_at,
  }).filter(([, value]) => value);
  const rows = facts.map(([name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", { class: "hash" }, shown(value))),
  );
  return element(
    "details",
    {},
    element("summary", {}, "Details"),
    ...(faults.length ? [list(faults.map(faultText), { class: "hash faults" })] : []),
    ...(stoppedEarly ? [paragraph("There are more faults than these.")] : []),
    element("dl", { class: "facts" }, ...rows),
  );
}
