// Offers a guest an account when a round has just been won, until they say "Not now".

import { byId } from "../mines/dom.js";
import { isPositive, netOf } from "../mines/numbers.js";
import { recall, remember } from "../mines/storage.js";
import { onTableChange } from "../rounds/play/hooks.js";

const DECLINED = "save-offer-declined";
const offer = byId("save-offer");

onTableChange(({ round }) => {
  const hasEnded = round !== null && round.status !== "active";
  const isWon = hasEnded && isPositive(netOf(round.gross ?? "0", round.stake));
  offer.hidden = !isWon || recall(DECLINED) === true;
});

byId("save-later").addEventListener("click", () => {
  remember(DECLINED, true);
  offer.hidden = true;
  byId("table").focus({ preventScroll: true });
});
