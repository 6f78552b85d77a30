// Says where a round stands, for the eye and for screen readers alike.

/** @import { Game, Odds, Round } from "../types.js" */
import {
  counted,
  multiplierText,
  percentText,
  pickReturnText,
  signedText,
  wholeText,
} from "../../mines/numbers.js";

/**
 * @typedef {object} Comment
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
      : `${multiplierText(gross, stake)}: banking gives ${outcome(credit, stake)}. `;
  const [next] = round.options;
  if (next.cut_by_cap) return { spoken, text: capWarning(round, round), tone: "caution" };
  if (game.reload_abandons && !round.can_bank)
    return { text: "Pick a cell. Reloading abandons this round." };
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
  const lost = `The stake of ${stake} is lost.`;
  if (status === "lost") return { text: `You hit a mine. ${lost}`, tone: "lost" };
  if (status === "abandoned") {
    return {
      text: `${byReload ? "Reloading abandoned the round" : "Round abandoned"}. ${lost}`,
      tone: "lost",
    };
  }
  if (status === "voided")
    return { text: "The operator voided this round and returned your stake." };
  const limit = cap ? "The payout cap is reached" : "No cell is left within the limit";
  const ending =
    { cleared: "Board cleared", capped: `${limit}, so the round was capped` }[status] ?? "Banked";
  const coins = credit ?? 0;
  const text = `${ending} at ${multiplierText(gross ?? "0", stake)}: ${outcome(coins, stake)}.`;
  return coins > stake ? { text: `You won! ${text}`, tone: "win" } : { text };
}

/** @param {Odds | null} odds @param {number} stake @param {Game} game @returns {Comment} */
export function describeOffer(odds, stake, game) {
  if (odds?.options[0].cut_by_cap) {
    return { text: capWarning(odds, { stake, payout_cap: game.payout_cap }), tone: "caution" };
  }
  if (game.cells_differ) return { text: "Cells show their chance of being safe, and their prize." };
  if (!odds) return { text: "Choose a stake and the number of mines." };
  const chance = percentText(odds.options[0].support, odds.support.current);
  return { text: `The first pick is ${chance} safe. Start when you are ready.` };
}

/** @param {number} credit @param {number} stake */
function outcome(credit, stake) {
  return `${counted(credit, "coin")} (net ${signedText(credit - stake)})`;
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
