// Copies a token or link that is shown only once.

const field = document.getElementById("shown-once");
const button = document.getElementById("copy");
const caption = document.getElementById("copy-status");

if (field instanceof HTMLInputElement && button && caption) {
  button.hidden = false;
  field.addEventListener("focus", () => field.select());
  button.addEventListener("click", async () => {
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
      caption.textContent = "Copied. It cannot be shown again.";
    } catch {
      // A page on plain HTTP has no clipboard.
      caption.textContent = "It is selected. Copy it with your keyboard or menu.";
    }
  });
}
