// Saves a figure as SVG or PNG, from the buttons of the `figure` macro.
//
// `snapshot(element)` redraws laid-out HTML and SVG as one SVG file of plain shapes and text.
// A foreignObject would be shorter, but programs for slides cannot show one.
const MARGIN = 24;
const FONT = ["font-family", "font-size", "font-style", "font-weight"];
const COPIED = ["paint-order", "opacity", "stroke-width", "stroke-dasharray", "text-anchor", "white-space"];
const NOT_XML = /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|\p{Cs}/gu;
const ruler = document.createElement("canvas").getContext("2d");

const shape = (name, attributes = {}, ...children) => {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) {
    made.setAttribute(key, typeof value === "number" ? +value.toFixed(2) : value);
  }
  made.append(...children);
  return made;
};
const styles = (style, names) =>
  Object.fromEntries(names.map((name) => [name, style.getPropertyValue(name)]));

// A computed colour is `rgb(…)` or, once mixed, `color(srgb …)`. Older programs know only hex.
const paint = (role, colour, opacity = 1) => {
  if (!/^(rgb|color)/.test(colour)) return { [role]: colour };
  const [red, green, blue, alpha = 1] = colour.match(/[\d.]+(e-\d+)?/g).map(Number);
  const byte = (value) => Math.round(colour.startsWith("color") ? value * 255 : value);
  const hex = [red, green, blue].map((value) => byte(value).toString(16).padStart(2, "0"));
  return { [role]: `#${hex.join("")}`, [`${role}-opacity`]: alpha * opacity };
};

function copyVector(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  if (!(node instanceof SVGElement)) return "";
  const style = getComputedStyle(node);
  if (style.display === "none" || node.matches("title")) return "";
  const kept = [...node.attributes].filter(({ name }) => !/^(class|style|data-|xmlns)/.test(name));
  const attributes = {
    ...Object.fromEntries(kept.map(({ localName, value }) => [localName, value])),
    ...paint("fill", style.fill, style.fillOpacity),
    ...paint("stroke", style.stroke, style.strokeOpacity),
    ...styles(style, node.matches("text, tspan") ? [...COPIED, ...FONT] : COPIED),
  };
  return shape(node.localName, attributes, ...[...node.childNodes].map(copyVector));
}

function* drawBox(style, { x, y, width, height }) {
  const rx = Math.min(parseFloat(style.borderTopLeftRadius), height / 2, width / 2);
  const fill = paint("fill", style.backgroundColor);
  if (fill["fill-opacity"]) yield shape("rect", { x, y, width, height, rx, ...fill });
  const sides = { Top: [0, 0, 1, 0], Right: [1, 0, 1, 1], Bottom: [0, 1, 1, 1], Left: [0, 0, 0, 1] };
  const drawn = Object.keys(sides).filter((side) => parseFloat(style[`border${side}Width`]));
  const pen = (side) => ({
    ...paint("stroke", style[`border${side}Color`]),
    "stroke-width": parseFloat(style[`border${side}Width`]),
    "stroke-dasharray": style[`border${side}Style`] === "dashed" ? "4 3" : "none",
  });
  if (drawn.length === 4) {
    return yield shape("rect", { x, y, width, height, rx, fill: "none", ...pen("Top") });
  }
  for (const side of drawn) {
    const [x1, y1, x2, y2] = sides[side].map((at, i) => (i % 2 ? y + at * height : x + at * width));
    yield shape("line", { x1, y1, x2, y2, ...pen(side) });
  }
}

// Yields a text's pieces that lie on one line each: all of it, its words, or their letters.
function* pieces(node, start = 0, end = node.length, patterns = [/\S(.*\S)?/gs, /\S+/g, /\S/gu]) {
  for (const { 0: text, index } of node.data.slice(start, end).matchAll(patterns[0])) {
    const range = new Range(), [first, last] = [start + index, start + index + text.length];
    range.setStart(node, first);
    range.setEnd(node, last);
    const lines = range.getClientRects();
    if (lines.length > 1 && patterns[1]) yield* pieces(node, first, last, patterns.slice(1));
    else if (lines.length) yield [text, lines[lines.length - 1]];
  }
}

function decoration(style, x, baseline, width) {
  const isThrough = style.textDecorationLine === "line-through";
  const y = baseline + (isThrough ? -parseFloat(style.fontSize) / 3 : 6);
  const wave = `q1.5 -3 3 0${" t3 0".repeat(Math.max(0, width / 3 - 1))}`;
  return shape("path", {
    d: `M${x} ${y} ${style.textDecorationStyle === "wavy" ? wave : `h${width}`}`,
    fill: "none",
    ...paint("stroke", style.textDecorationColor),
    "stroke-width": 1.6,
    "stroke-dasharray": style.textDecorationStyle === "dotted" ? "2 2" : "none",
  });
}

function* drawText(node, style) {
  ruler.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  const ascent = ruler.measureText("").fontBoundingBoxAscent;
  const look = { ...styles(style, FONT), ...paint("fill", style.color) };
  for (const [text, { x, y, width }] of pieces(node)) {
    // The length keeps words from colliding where the file is opened with other fonts.
    const place = { x, y: y + ascent, textLength: width, lengthAdjust: "spacingAndGlyphs" };
    const shown = style.textTransform === "uppercase" ? text.toUpperCase() : text;
    yield shape("text", { ...place, ...look }, shown);
    if (style.textDecorationLine !== "none") yield decoration(style, x, y + ascent, width);
  }
}

function* drawElement(element) {
  const style = getComputedStyle(element);
  if (style.display === "none" || style.visibility === "hidden") return;
  if (element instanceof SVGSVGElement) {
    const { x, y, width, height } = element.getBoundingClientRect();
    const copy = copyVector(element);
    for (const [key, value] of Object.entries({ x, y, width, height, overflow: "visible" })) {
      copy.setAttribute(key, value);
    }
    return yield copy;
  }
  const parts = [...element.getClientRects()].flatMap((box) => [...drawBox(style, box)]);
  const isShut = element.matches("details:not([open])");
  for (const child of isShut ? [element.firstElementChild] : element.childNodes) {
    if (child.nodeType === Node.TEXT_NODE) parts.push(...drawText(child, style));
    else if (child instanceof Element) for (const part of drawElement(child)) parts.push(part);
  }
  if (style.opacity === "1") yield* parts;
  else yield shape("g", { opacity: style.opacity }, ...parts);
}

function snapshot(element) {
  const box = element.getBoundingClientRect();
  const width = Math.ceil(Math.max(box.width, element.scrollWidth) + 2 * MARGIN);
  const height = Math.ceil(box.height + 2 * MARGIN);
  const drawing = shape("g", { transform: `translate(${MARGIN - box.x} ${MARGIN - box.y})` });
  for (const part of drawElement(element)) drawing.append(part);
  const paper = shape("rect", { width, height, fill: "#fff" });
  const svg = shape("svg", { width, height, viewBox: `0 0 ${width} ${height}` }, paper, drawing);
  const markup = new XMLSerializer().serializeToString(svg).replace(NOT_XML, "\ufffd");
  return { markup, width, height };
}

// The buttons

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
