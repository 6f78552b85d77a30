/** @import { PlayerState } from "../types.js" */
import { byId, embedded } from "../../mines/dom.js";
import { Actions } from "../actions.js";
import { Panel } from "./panel.js";
import { Seeds } from "./seeds.js";

/** @type {PlayerState} */
const state = embedded("state");

/** @type {Actions} */
export const actions = new Actions(byId("notices"), {
  catchUp: () => seeds.catchUp(),
  onChange: () => panel.show(),
});
export const seeds = new Seeds(state, actions);

// The server lists the pair just revealed, or leads on to the verifier. An alarm is read first.
const panel = new Panel(seeds, () => {
  if (seeds.tamperWatch.memory.alarms.length === 0) location.reload();
});

panel.show();
seeds.review();
