// A form that is on its way is not sent again. The server would ignore the second copy, but the
// browser would throw away the answer to the first. It is no module, so that it is ready as soon
// as a form is.
(() => {
  // After this long the answer is not coming, and the button works again.
  const PATIENCE_MS = 12_000;

  /** @param {Element} form */
  const release = (form) => form.removeAttribute("aria-busy");

  addEventListener("submit", (event) => {
    const form = event.target;
    if (!(form instanceof HTMLFormElement) || event.defaultPrevented) return;
    if (form.getAttribute("method") !== "post") return;
    if (form.hasAttribute("aria-busy")) return event.preventDefault();
    form.setAttribute("aria-busy", "true");
    setTimeout(release, PATIENCE_MS, form);
  });

  addEventListener("pageshow", (event) => {
    if (event.persisted) document.querySelectorAll("form[aria-busy]").forEach(release);
  });
})();
