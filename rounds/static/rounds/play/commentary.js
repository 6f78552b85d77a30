// Says where a round stands, for the eye and for screen readers alike.

/** @import { Game, Odds, Round } from "../types.js" */
import {
  counted,
  isPositive,
  multiplierText,
  netOf,
  netText,
  percentText,
  pickReturnText,
  wholeText,
} from "../../mines/numbers.js";

/**
 * @typedef {object} Comment
 * @property {string} [headline]  The result of a round that has ended.
 * @property {string} text
 * @property {string} [spoken]  Read out first: what the eye gets from the board and the figures.
 * @property {"win" | "lost" | "caution"} [tone]
 */

/** @param {Round} round @param {Game} game @returns {Comment} */
export function describeOpen(round, game) {
  const { gross, stake, bank_credit: credit, support } = round;
  const spoken =
    gross === null || credit === null
      ? ""
      : `${multiplierText(gross, stake)}: banking gives ${counted(credit, "coin")}, net ${netText(netOf(gross, stake))}. `;
  const [next] = round.options;
  if (next.cut_by_cap) return { spoken, text: capWarning(round, round), tone: "caution" };
  if (game.cells_differ && !round.can_bank) {
    return { text: "Pick a cell. The riskier it is, the more it pays." };
  }
  if (game.cells_differ) {
    const left = `${counted(support.current, "board")} still ${support.current === 1 ? "fits" : "fit"}`;
    return {
      spoken,
      text: `${left} your picks. Pick again, or bank.`,
    };
  }
  const chance = percentText(next.support, support.current);
  return {
    spoken,
    text: `The next pick is ${chance} safe and pays ${multiplierText(next.gross ?? "0", stake)}.`,
  };
}

/** @param {Round} round @param {boolean} byReload @returns {Comment} */
export function describeEnded({ status, gross, stake, credit, payout_cap: cap }, byReload) {
  const net = netOf(gross ?? "0", stake);
  /** @param {string} text @returns {Comment} */
  const lost = (text) => ({ headline: `Net ${netText(net)}`, text, tone: "lost" });
  if (status === "lost") return lost(`You hit a mine. The stake of ${stake} is lost.`);
  if (status === "abandoned") {
    return lost(
      `${byReload ? "Reloading abandoned the round" : "Round abandoned"}. The stake is lost.`,
    );
  }
  if (status === "voided")
    return { text: "The operator voided this round and returned your stake." };
  const capped = cap ? "Payout capped" : "No cell within the limit, so capped";
  const ending = { cleared: "Board cleared", capped }[status] ?? "Banked";
  const text = `${ending} at ${multiplierText(gross ?? "0", stake)}: ${counted(credit ?? 0, "coin")}.`;
  return isPositive(net)
    ? { headline: `You won! Net ${netText(net)}`, text, tone: "win" }
    : { headline: `Net ${netText(net)}`, text };
}

/** @param {Round} round */
export function abandonQuestion({ stake, bank_credit: credit }) {
  const worth = credit === null ? "" : ` Banking it would give ${counted(credit, "coin")}.`;
  return `Abandon this round?${worth} You get nothing, and the stake of ${stake} is not refunded.`;
}

/** @param {Odds | null} odds @param {number} stake @param {Game} game @returns {Comment} */
export function describeOffer(odds, stake, game) {
  if (odds?.options[0].cut_by_cap) {
    return { text: capWarning(odds, { stake, payout_cap: game.payout_cap }), tone: "caution" };
  }
  if (game.cells_differ)
    return {
      text: "Cells show their chance of being safe, and their prize. Start when you are ready.",
    };
  if (!odds) return { text: "Choose a stake and the number of mines." };
  const chance = percentText(odds.options[0].support, odds.support.current);
  return { text: `The first pick is ${chance} safe. Start when you are ready.` };
}

/** @param {Odds} odds @param {{stake: number, payout_cap: number | null}} terms */
function capWarning({ gross, support, options: [next] }, { stake, payout_cap: cap }) {
  const pick = {
    risked: gross ?? String(stake),
    prize: String(cap),
    safe: next.support,
    boards: support.current,
  };
  return (
    `Warning: the cap cuts the next prize to ${wholeText(cap ?? 0)} coins, ` +
    `so on average that pick returns ${pickReturnText(pick)} of what it risks.`
  );
}
