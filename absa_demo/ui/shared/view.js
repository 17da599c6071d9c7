// Gradio gives this script `props`, `trigger` and `watch`; events.py puts `name` and `area` first.
const RETRY_MS = 4000;
let asked, askedAt;
addEventListener("workspace-keys", ({ detail: keys }) => {
  const isDue = keys[name] !== asked || Date.now() - askedAt > RETRY_MS;
  if (keys[name] !== props.value && isDue && document.querySelector(area)?.offsetParent) {
    [asked, askedAt] = [keys[name], Date.now()];
    trigger("input");
  }
});
// The workspace may have moved on while this was being drawn.
watch("value", () => {
  asked = undefined;
  setTimeout(() => dispatchEvent(new Event("workspace-ask")));
});
dispatchEvent(new Event("workspace-ask"));
