// A button with `data-copy` copies the text of the element with that id.

import { byId } from "../mines/dom.js";

const SAY_SO_MS = 2500;

for (const button of document.querySelectorAll("button[data-copy]")) {
  const label = button.textContent;
  button.removeAttribute("hidden");
  button.addEventListener("click", () => {
    getSelection()?.selectAllChildren(byId(button.getAttribute("data-copy") ?? ""));
    // `navigator.clipboard` is missing on plain HTTP, where many evenings are hosted.
    const copied = document.execCommand("copy");
    if (copied) getSelection()?.removeAllRanges();
    button.textContent = copied ? "Copied" : "Selected for you to copy";
    setTimeout(() => button.replaceChildren(label ?? ""), SAY_SO_MS);
  });
}
