// Gives every figure in the page buttons that save it as SVG and PNG. snapshot.js comes first.
const FIGURES = "[data-figure], .block.chart, #by-group, #groups";
const PNG_WIDTH = 2400, MAX_PNG_SIDE = 16000, MAX_PNG_PIXELS = 16e6; // the last two for Safari

const make = (name, className, ...children) => {
  const made = Object.assign(document.createElement(name), { className });
  made.append(...children);
  return made;
};

const hasContent = (figure) =>
  figure.querySelector(figure.matches(".chart") ? ".trace, .hm" : ":scope > :not(.save) *");

const addButtons = () => {
  for (const figure of document.querySelectorAll(FIGURES)) {
    const bar = figure.querySelector(":scope > .save");
    if (!hasContent(figure)) bar?.remove();
    else if (!bar) {
      const buttons = ["SVG", "PNG"].map((format) => make("button", "", format));
      figure.append(make("div", "save unsaved", "Save as", ...buttons));
    }
  }
};
new MutationObserver(addButtons).observe(document.body, { childList: true, subtree: true });
addButtons();

// A figure with no caption of its own goes by the heading above it, and by its tab's account of the
// model and the file. Any filter on the reviews is named too.
const caption = (figure) => {
  const before = (selector) =>
    [...figure.closest(".tabitem").querySelectorAll(selector)].findLast(
      (other) =>
        other.offsetParent && other.compareDocumentPosition(figure) & Node.DOCUMENT_POSITION_FOLLOWING,
    );
  const line = (...parts) => [...parts, before(".filtered")?.firstChild.data].filter(Boolean).join(" ");
  if (figure.dataset.figure) return [figure.dataset.figure, line(figure.dataset.source)];
  const heading = figure.querySelector(".heading") ?? before(".heading");
  // Advice on where to click means nothing on a slide.
  const help = heading?.querySelector("p")?.textContent.replace(/\s*Click [^.]*\./g, "");
  const named = figure.querySelector(".js-plotly-plot")?.layout?.meta?.source;
  const account = before(".account")?.textContent.replace(/ [\d,]+ rows?: .*/, "");
  return [heading?.querySelector("h3")?.textContent ?? "Chart", line(help, named ?? account)];
};

// A copy is laid out at a slide's width and in the light theme, and is gone before the next paint.
const drawForSlide = (figure, title, source) => {
  const copy = figure.cloneNode(true);
  for (const part of copy.querySelectorAll(".unsaved, .heading, .chips")) part.remove();
  for (const word of copy.querySelectorAll("[data-aspect]")) {
    word.append(make("span", "aspect-tag", word.dataset.aspect));
  }
  const header = make("div", "caption", make("h3", "", title), make("p", "muted", source));
  const stage = make("div", "markup staged", header, copy);
  const plot = figure.querySelector(".js-plotly-plot");
  if (plot) stage.style.setProperty("width", `${plot.offsetWidth}px`, "important");
  const wasDark = document.body.classList.contains("dark");
  document.body.classList.remove("dark");
  figure.after(stage);
  try {
    return snapshot(stage);
  } finally {
    stage.remove();
    document.body.classList.toggle("dark", wasDark);
  }
};

const asPng = async (svg, width, height) => {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode();
  const limits = [MAX_PNG_SIDE / Math.max(width, height), (MAX_PNG_PIXELS / width / height) ** 0.5];
  const scale = Math.min(Math.max(2, PNG_WIDTH / width), ...limits);
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [width * scale, height * scale];
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
};

document.addEventListener("click", async ({ target }) => {
  if (!target.matches(".save button")) return;
  const figure = target.closest(FIGURES), format = target.textContent.toLowerCase();
  const [title, source] = caption(figure);
  const { markup, width, height } = drawForSlide(figure, title, source);
  const svg = new Blob([markup], { type: "image/svg+xml" });
  const href = URL.createObjectURL(format === "svg" ? svg : await asPng(svg, width, height));
  const name = title.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-").slice(0, 80) ?? "chart";
  Object.assign(document.createElement("a"), { href, download: `${name}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
});
