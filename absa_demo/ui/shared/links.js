// Gradio gives this script `element`. A link in it with `data-tab` leads to a place in that tab.
element.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-tab]");
  if (!link) return;
  event.preventDefault();
  const tabs = [...document.querySelectorAll('[role="tab"], .overflow-dropdown button')];
  tabs.find((tab) => tab.textContent.trim() === link.dataset.tab)?.click();
  // A tab's content does not exist until the tab is opened.
  const arrive = (tries) => {
    const place = document.querySelector(link.hash);
    if (place?.offsetParent) place.scrollIntoView();
    else if (tries) setTimeout(arrive, 50, tries - 1);
  };
  arrive(100);
});
