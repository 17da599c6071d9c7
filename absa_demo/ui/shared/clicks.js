// Gradio gives this script `trigger`; events.py puts `area` in front of it.
// Areas may lie inside each other, and a click belongs to the nearest.
const areas = (window.absaPickAreas ??= []);
areas.push(area);
const nearest = (target, selector) => {
  const found = target.closest(selector);
  return found?.closest(areas.join())?.matches(area) ? found : null;
};

const send = (pick) => {
  if (typeof pick !== "string") return;
  trigger("click", { pick });
  document.querySelector(`${area} .evidence .passages`)?.scrollTo(0, 0); // Gradio reuses the list
  // On a narrow screen the sentences are below the charts, out of sight.
  const panel = document.querySelector(`${area} .evidence`);
  const top = panel?.getBoundingClientRect().top;
  if (top > innerHeight - 120 || top < -120) panel.scrollIntoView({ behavior: "smooth" });
};

// A list of boxes is sent whole, as it stands.
const sendRows = (list) => {
  const values = (row) => [...row.querySelectorAll("[data-field]")].map((box) => box.value);
  send(JSON.stringify({ rows: [...list.children].map(values) }));
};

document.addEventListener("click", ({ target }) => {
  const picked = nearest(target, "[data-pick]");
  send(picked?.dataset.pick);
  picked?.closest("details.wrong")?.removeAttribute("open");
  const row = nearest(target, "[data-remove]")?.parentElement;
  if (!row) return;
  // An empty row is no aspect. So it stays out of any change that is sent before the redraw.
  for (const box of row.querySelectorAll("[data-field]")) box.value = "";
  sendRows(row.parentElement);
});
document.addEventListener("change", ({ target }) => {
  if (target.matches(`${area} [data-field]`)) sendRows(target.closest("ul"));
});
document.addEventListener("keydown", ({ target, key, isComposing }) => {
  if (key === "Enter" && !isComposing && target.matches(`${area} [data-field]`)) target.blur();
});

// A slider's own button would go back to the value that the page opened with, for any model.
const reset = (event) => {
  if (!event.target.closest(`${area} [data-testid="reset-button"]`)) return;
  event.stopPropagation();
  send('{"reset": true}');
};
document.addEventListener("click", reset, { capture: true });

// Plotly drops its listeners when Gradio redraws a chart, so each change is checked.
const onPoint = (event) => send(event.points[0]?.customdata);
new MutationObserver(() => {
  for (const chart of document.querySelectorAll(`${area} .js-plotly-plot`)) {
    chart.removeListener?.("plotly_click", onPoint);
    chart.on?.("plotly_click", onPoint);
  }
}).observe(document.body, { childList: true, subtree: true });
