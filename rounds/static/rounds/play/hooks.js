// How the scripts of higher apps follow the play page, and set conditions on its next round.

/** @import { Round, Wallet } from "../types.js" */

/**
 * @typedef {object} Snapshot
 * @property {Round | null} round  The round on the board, open or just ended.
 * @property {Wallet} wallet
 */

/**
 * @typedef {object} Conditions
 * @property {number | null} [mines]  Fixes the mine count.
 * @property {number | null} [stake]  Fixes the stake.
 * @property {object} [fields]  Added to the request that starts a round.
 * @property {string} [refusal]  Why no round may start now.
 */

/** @type {Conditions} */
export let conditions = {};
/** @type {Snapshot | null} */
let latest = null;
/** @type {((snapshot: Snapshot) => void)[]} */
const listeners = [];
let redraw = () => {};

/**
 * Calls the listener with the present state, and again whenever the server confirms another.
 * @param {(snapshot: Snapshot) => void} listener
 */
export function onTableChange(listener) {
  listeners.push(listener);
  if (latest) listener(latest);
}

/** Replaces the earlier conditions. @param {Conditions} next */
export function setConditions(next) {
  conditions = next;
  redraw();
}

/** For the page itself. @param {Snapshot} snapshot */
export function publish({ round, wallet }) {
  if (latest?.round === round && latest.wallet === wallet) return;
  latest = { round, wallet };
  for (const listener of listeners) listener(latest);
}

/** For the page itself. @param {() => void} callback */
export function onConditionsChange(callback) {
  redraw = callback;
}
