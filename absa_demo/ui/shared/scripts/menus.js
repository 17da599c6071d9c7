// Closes menus and the drawer, and passes files to Gradio's hidden upload boxes.
const KEEPS_DRAWER = '.drawer, .last-edit, #toast, [data-action="open_sentences"]';

// A menu closes at a click elsewhere, at Escape, and when one of its buttons has done its work.
const closeMenus = (kept) => {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (menu !== kept) menu.querySelector("summary").click();
  }
};
document.addEventListener("click", ({ target, isTrusted }) => {
  if (isTrusted) setTimeout(closeMenus, 0, !target.closest("button") && target.closest("details.menu"));
  const isElsewhere = isTrusted && target.isConnected && !target.closest(KEEPS_DRAWER);
  if (isElsewhere) document.querySelector(".drawer [data-escape]")?.click();
  // An upload button is Gradio's, and cannot stand inside a view. So it is hidden, and pressed from here.
  const upload = target.closest("[data-upload]")?.dataset.upload;
  if (upload) document.getElementById(upload).click();
});
const escape = (event) => {
  if (event.key !== "Escape" || !document.querySelector("details.menu[open]")) return;
  event.stopPropagation();
  closeMenus();
};
document.addEventListener("keydown", escape, { capture: true });

// A file can be dropped anywhere on Reviews, also while the box for it is folded away.
const isLoose = ({ target, dataTransfer }) =>
  dataTransfer.types.includes("Files") && target.closest("#reviews") && !target.closest("#uploads");
document.addEventListener("dragover", (event) => isLoose(event) && event.preventDefault());
document.addEventListener("drop", (event) => {
  if (!isLoose(event)) return;
  event.preventDefault();
  const input = document.querySelector("#reviews-file input[type=file]");
  input.files = event.dataTransfer.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
});
