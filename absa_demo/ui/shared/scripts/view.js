// One view. Gradio gives this script `element`, `props`, `trigger` and `watch`, and page.py `name`.
const RETRY_MS = 4000;
const typedIn = new WeakSet(); // fields whose text has not been sent
const unfolded = new Map(); // the id of a <details> -> whether the visitor left it open
let asked, askedAt, followsClick;

function takeKeys({ detail: keys }) {
  if (!element.isConnected) return;
  const isStale = keys[name] !== props.value.drawn && element.closest(".block").parentNode.offsetParent;
  element.ariaBusy = isStale ? "true" : null;
  if (isStale && (keys[name] !== asked || Date.now() - askedAt > RETRY_MS)) {
    [asked, askedAt] = [keys[name], Date.now()];
    trigger("input");
  }
  show();
}

// Gradio patches the old HTML into the new, which would cut off what is being typed.
function show() {
  const focused = element.querySelector(":is(input, textarea, select):focus");
  if (props.shown === props.value.html || (focused && (typedIn.has(focused) || absa.isSending()))) return;
  const revealed = element.querySelector("[data-reveal]")?.dataset.reveal;
  props.shown = props.value.html;
  queueMicrotask(() => settle(revealed));
}

function settle(revealed) {
  // A browser keeps what was entered in a field, whatever its new HTML says.
  for (const field of element.querySelectorAll("input, textarea")) {
    if (!typedIn.has(field)) [field.value, field.checked] = [field.defaultValue, field.defaultChecked];
  }
  for (const option of element.querySelectorAll("option")) option.selected = option.defaultSelected;
  for (const fold of element.querySelectorAll("details[id]")) fold.open = unfolded.get(fold.id) ?? fold.open;
  const panel = element.querySelector("[data-reveal]");
  if (!panel || panel.dataset.reveal === revealed) return;
  panel.querySelector(".passages")?.scrollTo(0, 0);
  const { top } = panel.getBoundingClientRect();
  if (followsClick && (top > innerHeight - 160 || top < -120)) panel.scrollIntoView({ behavior: "smooth" });
}

const forget = (fields) => [...fields].forEach((field) => typedIn.delete(field));
element.addEventListener("input", ({ target }) => typedIn.add(target));
element.addEventListener("change", ({ target }) => target.dataset.action && forget([target]));
for (const kind of ["submit", "reset"]) element.addEventListener(kind, ({ target }) => forget(target.elements));
element.addEventListener("focusout", ({ target }) => {
  if (target.dataset.action) forget([target]);
  setTimeout(show);
});
element.addEventListener("click", ({ target }) => {
  const fold = !target.closest("summary [data-action]") && target.closest("summary")?.parentNode;
  if (fold?.id) unfolded.set(fold.id, !fold.open);
});
addEventListener("absa-action", ({ detail: isClick }) => (followsClick = isClick));
addEventListener("absa-keys", takeKeys);
watch("value", () => {
  [asked, element.ariaBusy] = [undefined, null];
  show();
  // The workspace may have moved on meanwhile. Asking would slow any view that is still being drawn.
  if (!document.querySelector(".markup[aria-busy]")) absa.askSoon();
});
props.shown = props.value.html;
window.absa?.askSoon();
