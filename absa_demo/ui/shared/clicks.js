// Gradio gives this script `trigger`; events.py puts `area` in front of it.
const send = (pick) => {
  if (typeof pick !== "string") return;
  trigger("click", { pick });
  document.querySelector(`${area} .evidence .passages`)?.scrollTo(0, 0); // Gradio reuses the list
  // On a narrow screen the sentences are below the charts, out of sight.
  const panel = document.querySelector(`${area} .evidence`);
  const top = panel?.getBoundingClientRect().top;
  if (top > innerHeight - 120 || top < -120) panel.scrollIntoView({ behavior: "smooth" });
};

document.addEventListener("click", (event) => {
  send(event.target.closest(`${area} [data-pick]`)?.dataset.pick);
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
