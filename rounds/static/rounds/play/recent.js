// The last few results, each leading to its replay.

/** @import { Game, Result } from "../types.js" */
import { byId, element } from "../../mines/dom.js";
import { counted, multiplierText, signedText } from "../../mines/numbers.js";

const SHOWN = 4;

export class Recent {
  /** @type {Set<string>} */
  #listed = new Set();

  /** @param {Result[]} results  Newest first. @param {Game[]} games */
  constructor(results, games) {
    this.games = games;
    for (const result of results.toReversed()) this.add(result);
  }

  /** Ignores a round that is open, or listed already. @param {Result} result */
  add({ id, game, mines, stake, gross, credit }) {
    if (gross === null || credit === null || this.#listed.has(id)) return;
    this.#listed.add(id);
    const name = this.games.find((each) => each.id === game)?.name;
    const link = element(
      "a",
      { href: `/history/${id}/` },
      element("span", {}, `${name}, ${counted(mines, "mine")}`),
      element("span", { class: "muted" }, multiplierText(gross, stake)),
      element("strong", { class: credit > stake ? "gain" : "muted" }, signedText(credit - stake)),
    );
    byId("recent").prepend(element("li", {}, link));
    byId("recent").children[SHOWN]?.remove();
  }
}
