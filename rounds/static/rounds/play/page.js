// Wires the play page: each click or key asks the table for one move.

import { byId, embedded } from "../../mines/dom.js";
import { Actions } from "../actions.js";
/** @import { Game, Result, Round, PlayerState } from "../types.js" */
import { Board } from "../board.js";
import { Panel } from "../fairness/panel.js";
import { Seeds } from "../fairness/seeds.js";
import { conditions, onConditionsChange, publish } from "./hooks.js";
import { Recent } from "./recent.js";
import { draw } from "./screen.js";
import { Table } from "./table.js";
import { Terms } from "./terms.js";

/** @type {PlayerState & {game: Game, games: Game[], round: Round | null, recent: Result[]}} */
const state = embedded("state");
const { game, games } = state;

/** @type {Actions} */
const actions = new Actions(byId("notices"), { catchUp: () => table.catchUp(), onChange: redraw });
const seeds = new Seeds(state, actions);
const table = new Table({ game, wallet: state.wallet, seeds, actions });
const panel = new Panel(seeds);
const recent = new Recent(state.recent, games);
const board = new Board(byId("board"), game, (cell) => play("reveal", { cell }));
const terms = new Terms(game, actions, () => {
  table.round = table.openRound;
  redraw();
});

function redraw() {
  draw({ table, terms, board, games });
  if (table.round) recent.add(table.round);
  panel.show();
  publish(table);
}

/** @param {"reveal" | "bank" | "abandon"} move @param {object} [body] */
async function play(move, body, round = table.openRound) {
  if (round) await actions.run(() => table.move(round, move, body));
}

async function bank() {
  if (table.openRound?.can_bank) await play("bank");
}

async function start() {
  if (conditions.refusal) return;
  if (table.openRound || table.elsewhere || terms.stake > table.wallet.balance) return;
  await actions.run(() => table.start(terms));
  if (table.openRound) board.focus();
}

/**
 * The second click of a double click would land on whatever the first one put there.
 * @param {string} id @param {() => Promise<void>} action
 */
function onPress(id, action) {
  const button = byId(id);
  button.addEventListener("click", async ({ detail }) => {
    if (detail > 1) return;
    await action();
    if (button.offsetParent === null) byId("main-button").focus();
  });
}

onPress("main-button", () => (table.openRound ? bank() : start()));
onPress("refill", () => actions.run(() => table.refill()));
onPress("look-again", () => actions.run(() => table.catchUp()));
onPress("abandon-elsewhere", () => play("abandon", {}, table.elsewhere));
onPress("abandon", async () => {
  if (confirm("Abandon this round? Its stake is not refunded.")) await play("abandon");
});

byId("table").addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const shortcut = { b: bank, s: start }[event.key.toLowerCase()];
  // A key that is held down must not play by itself.
  if (!event.repeat) shortcut?.();
  else if (event.key === "Enter") event.preventDefault();
});

addEventListener("pageshow", ({ persisted }) => persisted && actions.run(() => table.catchUp()));

onConditionsChange(redraw);

// Single keys act only while the table has the focus, so that they never get in the way.
byId("table").focus({ preventScroll: true });
actions.run(() => table.arrive(state.round));
seeds.review();
