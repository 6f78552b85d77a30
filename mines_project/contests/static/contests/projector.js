// The large view: full screen on request, and a screen that stays awake.

import { byId } from "../mines/dom.js";

const button = byId("full-screen");
button.hidden = !document.fullscreenEnabled;
button.addEventListener("click", () => document.documentElement.requestFullscreen());

/** The browser lets go whenever the page is hidden, and may refuse, as on plain HTTP. */
function stayAwake() {
  if (!document.hidden) navigator.wakeLock?.request().catch(() => {});
}

document.addEventListener("visibilitychange", stayAwake);
stayAwake();
