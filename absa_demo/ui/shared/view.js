// Gradio gives this script `props`, `trigger` and `watch`; events.py puts `name` and `area` first.
const RETRY_MS = 4000;
let asked, askedAt;
addEventListener("absa-keys", ({ detail: keys }) => {
  const isDue = keys[name] !== asked || Date.now() - askedAt > RETRY_MS;
  const place = document.querySelector(area);
  // Drawing would wipe out what is being typed.
  const isEdited = place?.querySelector("[data-field]:focus");
  if (keys[name] !== props.value && isDue && place?.offsetParent && !isEdited) {
    [asked, askedAt] = [keys[name], Date.now()];
    trigger("input");
  }
});
// The workspace may have moved on while this was being drawn.
watch("value", () => {
  asked = undefined;
  // Gradio keeps the boxes that it redraws, and a browser keeps what was typed in them.
  requestAnimationFrame(() => {
    for (const box of document.querySelectorAll(`${area} [data-field]:not(:focus)`)) {
      box.value = box.defaultValue;
    }
  });
  absa.askSoon();
});
window.absa?.askSoon();
