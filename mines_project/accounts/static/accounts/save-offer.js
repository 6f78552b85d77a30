// Offers a guest an account when a round has just been won, until they say "Not now".

import { byId } from "../mines/dom.js";
import { isPositive, netOf } from "../mines/numbers.js";
import { recall, remember } from "../mines/storage.js";
import { onTableChange } from "../rounds/play/hooks.js";

const DECLINED = "save-offer-declined";
// On a phone the offer lies below the first screen, so the header repeats its link.
const offers = [byId("save-offer"), byId("save-shortcut")];

/** @param {boolean} isShown */
function show(isShown) {
  for (const offer of offers) offer.hidden = !isShown;
}

onTableChange(({ round }) => {
  const hasEnded = round !== null && round.status !== "active";
  const isWon = hasEnded && isPositive(netOf(round.gross ?? "0", round.stake));
  show(isWon && recall(DECLINED) !== true);
});

byId("save-later").addEventListener("click", () => {
  remember(DECLINED, true);
  show(false);
  byId("table").focus({ preventScroll: true });
});
