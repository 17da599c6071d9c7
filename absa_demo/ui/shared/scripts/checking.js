// Changes a sentence's verdicts in the browser. The server hears of them when they are accepted.
const shownState = (verdict) => verdict.querySelector(".state:not([hidden])");

document.addEventListener("click", ({ target, detail }) => {
  const card = document.querySelector("#check-card .check");
  // After a click with the mouse, Enter must accept, and not press the same button again.
  if (detail && target.closest(":is(#check-card, #check-progress) button")) card?.focus({ preventScroll: true });
  const verdict = target.closest("#check-card .verdict");
  if (!verdict) return;
  const state = shownState(verdict);
  state.hidden = true;
  (state.nextElementSibling ?? verdict.querySelector(".state")).hidden = false;
  const accept = card.querySelector(".accept"), sent = JSON.parse(accept.dataset.fields);
  const labels = [...card.querySelectorAll(".verdict")].map((each) => [
    each.dataset.judges,
    shownState(each).dataset.label,
  ]);
  accept.dataset.fields = JSON.stringify({ ...sent, labels: Object.fromEntries(labels) });
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event, area = document.querySelector("#check-card");
  if (!area?.offsetParent || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const isTyping = target.matches("textarea, input:not([type=radio])");
  const isPressing = key === "Enter" && target.matches("a, summary, button:not(.verdict, [role=tab])");
  const button = area.querySelector(`[data-key="${CSS.escape(key.toLowerCase())}"]`);
  if (isTyping || isPressing || !button) return;
  event.preventDefault();
  button.click();
});
