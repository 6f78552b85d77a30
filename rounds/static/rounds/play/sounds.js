// Sound and vibration for what the server confirms, behind one remembered switch.

/** @import { Round } from "../types.js" */
import { byId } from "../../mines/dom.js";
import { isPositive, netOf } from "../../mines/numbers.js";
import { recall, remember } from "../../mines/storage.js";
import { onTableChange } from "./hooks.js";

const BASE_HZ = 392;
const RANGE_SEMITONES = 30;
const NOTE_SECONDS = 0.22;
const NOTE_GAP_SECONDS = 0.075;

/** @typedef {{semitones: number[], buzz: number[]}} Effect */

let on = recall("sound") !== false;
/** @type {AudioContext | undefined} */
let audio;
/** @type {Round | null} */
let before = null;

/** Climbs with every gain, quickly at first, and never leaves the range. @param {Round} round */
function pitchOf({ multiplier }) {
  const doublings = Math.max(0, Math.log2(multiplier ?? 1));
  return (RANGE_SEMITONES * doublings) / (doublings + 2);
}

/** Only a round that was won gets a rising tune. @param {Round} round @returns {Effect | null} */
function effectOf(round) {
  const pitch = pitchOf(round);
  if (round.id !== before?.id) return round.picks.length ? null : { semitones: [-5], buzz: [] };
  if (before.status !== "active") return null;
  if (round.status === "active") {
    return round.picks.length > before.picks.length ? { semitones: [pitch], buzz: [12] } : null;
  }
  if (round.status === "lost") return { semitones: [-17], buzz: [90] };
  if (!isPositive(netOf(round.gross ?? "0", round.stake))) return { semitones: [-10], buzz: [] };
  return { semitones: [0, 4, 7, 12].map((step) => pitch / 2 + step), buzz: [20, 50, 35] };
}

/** @param {Effect} effect */
function play({ semitones, buzz }) {
  if (!on || !audio) return;
  for (const [index, semitone] of semitones.entries()) {
    const at = audio.currentTime + index * NOTE_GAP_SECONDS;
    const frequency = BASE_HZ * 2 ** (semitone / 12);
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0, at).linearRampToValueAtTime(0.16, at + 0.01);
    volume.gain.exponentialRampToValueAtTime(0.001, at + NOTE_SECONDS);
    tone.connect(volume).connect(audio.destination);
    tone.start(at);
    tone.stop(at + NOTE_SECONDS);
  }
  if (buzz.length) navigator.vibrate?.(buzz);
}

/** Browsers let sound begin only during a click or a key press. */
function wake() {
  if (!on) return;
  audio ??= new AudioContext();
  // With no loudspeaker this is refused, and the game is silent.
  audio.resume().catch(() => {});
}

function showSwitch() {
  byId("sound-switch").setAttribute("aria-pressed", String(on));
}

byId("sound-switch").addEventListener("click", () => {
  on = !on;
  remember("sound", on);
  showSwitch();
  wake();
  play({ semitones: [0], buzz: [12] });
});
for (const type of ["click", "keydown"]) byId("table").addEventListener(type, wake);

onTableChange(({ round }) => {
  const effect = round && effectOf(round);
  before = round;
  if (effect) play(effect);
});
showSwitch();
