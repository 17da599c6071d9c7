// Saves a figure as SVG or PNG, from the buttons of the `figure` macro. snapshot.js comes first.
const PNG_WIDTH = 2400, MAX_PNG_SIDE = 16000, MAX_PNG_PIXELS = 16e6; // the last two for Safari

const make = (name, className, ...children) => {
  const made = Object.assign(document.createElement(name), { className });
  made.append(...children);
  return made;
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
  const figure = target.closest("[data-figure]"), format = target.textContent.toLowerCase();
  // Any filter on the reviews is named too.
  const filters = [...figure.closest(".tabitem").querySelectorAll(".filtered")].filter((e) => e.offsetParent);
  const title = figure.dataset.figure;
  const source = [figure.dataset.source, ...filters.map((each) => each.firstChild.data.trim())].join(" ");
  const { markup, width, height } = drawForSlide(figure, title, source);
  const svg = new Blob([markup], { type: "image/svg+xml" });
  const href = URL.createObjectURL(format === "svg" ? svg : await asPng(svg, width, height));
  const name = title.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-").slice(0, 80) ?? "chart";
  Object.assign(document.createElement("a"), { href, download: `${name}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
});
