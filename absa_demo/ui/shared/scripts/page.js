// The browser's half of page.py: it keeps the workspace's secret, sends actions, shows their
// replies, and asks the server what is new. Gradio gives it `server`, `props` and `watch`.
const SECRET = "absa-demo-workspace", TAB = "absa-demo-tab";
const TABS = '[role="tab"], .overflow-dropdown button';
const BUSY_MS = 250, IDLE_MS = 3000, TYPING_MS = 200, DONE_MS = 8000;
const UNANSWERED = "The server did not take that. Please try again.";
// Only its path can be trusted: behind a proxy, the server may not know the scheme or the port.
const root = new URL(window.gradio_config.root).pathname.replace(/\/$/, "");

// A browser that refuses storage still works, until the page is closed.
const storage = (kind) => {
  try {
    return window[kind] ?? {};
  } catch {
    return {};
  }
};
const [kept, keptForTab] = [storage("localStorage"), storage("sessionStorage")];
const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
// The secret travels in bodies and headers, which reach no log. A cookie would go to every port of
// localhost, and Safari refuses one inside a Space's frame.
const secret = () => (kept[SECRET] ||= hex(crypto.getRandomValues(new Uint8Array(32))));

async function request(path, options) {
  const headers = { "X-Absa-Workspace": secret() };
  const answer = await fetch(`${root}/workspace${path}`, { ...options, headers }).catch(() => null);
  if (!answer?.ok) throw new Error((await answer?.text()) || UNANSWERED);
  return answer;
}

// Messages. One stands until the next action or change of tab.

const toast = Object.assign(document.createElement("div"), { id: "toast", className: "markup" });
document.querySelector(".gradio-container").append(toast);
toast.addEventListener("click", ({ target }) => target.matches("button") && say());
let fading;

function say(text, kind = "problem") {
  clearTimeout(fading);
  toast.replaceChildren();
  if (!text) return;
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const role = kind === "problem" ? "alert" : "status";
  const message = make("p", { className: `notice ${kind}`, role, textContent: text });
  toast.append(message, make("button", { ariaLabel: "Dismiss", textContent: "✕" }));
  if (kind === "done") fading = setTimeout(say, DONE_MS);
  // A Space's frame is as tall as the page, so its foot can be out of sight.
  toast.scrollIntoView({ block: "nearest" });
}

// News

let timer, isAsking, askAgain;
const announce = (keys) => dispatchEvent(new CustomEvent("absa-keys", { detail: keys }));

function askSoon(delay = 15) {
  clearTimeout(timer);
  timer = setTimeout(ask, delay);
}

async function ask() {
  if (document.hidden || (askAgain = isAsking)) return;
  isAsking = true;
  try {
    announce(await (await request("/keys", { signal: AbortSignal.timeout(10000) })).json());
    document.body.classList.remove("offline");
  } catch {
    document.body.classList.add("offline");
  }
  isAsking = false;
  const isBusy = [...document.querySelectorAll(".working, .when-offline")].some((e) => e.offsetParent);
  askSoon(askAgain ? 0 : isBusy || document.querySelector(".markup[aria-busy]") ? BUSY_MS : IDLE_MS);
}
document.addEventListener("visibilitychange", () => askSoon());

// Actions

const pending = [];
let lastAction = Promise.resolve();

function takeReply(reply) {
  if (!reply) return say(UNANSWERED);
  say(reply.problem ?? reply.done, reply.problem ? "problem" : "done");
  if (reply.keys) announce(reply.keys);
  askSoon(reply.keys && BUSY_MS);
}
watch("value", () => takeReply(props.value));

// A browser gives its clipboard only to a secure page. Elsewhere the text is saved as a file.
async function saveFile(sent, isCopied) {
  const answer = await request("/download", { method: "POST", body: JSON.stringify(sent) });
  const file = await answer.blob();
  const copy = async () => navigator.clipboard.writeText(await file.text());
  if (isCopied && (await copy().then(() => true, () => false))) return { done: "Copied." };
  const href = URL.createObjectURL(file);
  const download = decodeURIComponent(answer.headers.get("X-File-Name"));
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  return {};
}

// Actions go one at a time, so that they arrive in the order of the clicks.
async function send(source, fields = []) {
  const isSent = (field) => field.name && (field.type !== "radio" || field.checked);
  const named = [...fields].filter(isSent).map((field) => [field.name, valueOf(field)]);
  const all = { ...JSON.parse(source.dataset.fields), ...Object.fromEntries(named) };
  const sent = { name: source.dataset.action, fields: all }, press = JSON.stringify(sent);
  if (pending.at(-1) === press) return; // a double click
  pending.push(press);
  toast.ariaBusy = "true";
  dispatchEvent(new CustomEvent("absa-action", { detail: !named.length }));
  const isDownload = "download" in source.dataset;
  const answer = lastAction
    .then(() => (isDownload ? saveFile(sent, "copy" in source.dataset) : server.act({ ...sent, secret: secret() })))
    .catch((error) => (isDownload ? { problem: error.message } : null));
  if (!isDownload) lastAction = answer;
  const reply = await answer;
  pending.splice(pending.indexOf(press), 1);
  if (!pending.length) toast.ariaBusy = null;
  takeReply(reply);
}

function valueOf(field) {
  return field.type === "checkbox" ? field.checked : field.value;
}

const typing = new WeakMap(); // a field -> the timer that will send it
document.addEventListener("input", ({ target }) => {
  if (!target.matches("[data-action][data-live]")) return;
  clearTimeout(typing.get(target));
  typing.set(target, setTimeout(sendField, TYPING_MS, target));
});
function sendField(field) {
  clearTimeout(typing.get(field));
  typing.delete(field);
  send(field, [field]);
}
document.addEventListener("change", ({ target }) => target.dataset.action && sendField(target));
// A field that is typed in and emptied again fires no change, and a redraw would refill it.
document.addEventListener("focusout", ({ target }) => typing.has(target) && sendField(target));
document.addEventListener("submit", (event) => {
  if (!event.target.dataset.action) return;
  event.preventDefault();
  send(event.target, event.target.elements);
});
document.addEventListener("click", ({ target }) => {
  const source = target.closest("[data-action]");
  if (!source || source.matches("form, input, select, textarea")) return;
  source.closest(".pager")?.nextElementSibling?.scrollTo(0, 0);
  send(source);
});
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey) && target.matches("form textarea")) {
    event.preventDefault();
    target.form.requestSubmit();
  }
  const closers = [...document.querySelectorAll("#toast button, [data-escape]")];
  if (key === "Escape") closers.findLast((button) => button.offsetParent)?.click();
});

// Tabs. The content of one does not exist until it is opened.

function once(find, then, tries = 100) {
  const found = find();
  if (found) then(found);
  else if (tries) setTimeout(once, 50, find, then, tries - 1);
}
const tabCalled = (title) => [...document.querySelectorAll(TABS)].find((tab) => tab.textContent.trim() === title);

document.addEventListener("click", (event) => {
  const tab = event.target.closest(TABS), link = event.target.closest("a[data-tab]");
  if (tab) {
    keptForTab[TAB] = tab.textContent.trim();
    if (event.isTrusted) say();
    askSoon(30);
  } else if (link) {
    event.preventDefault();
    tabCalled(link.dataset.tab).click();
    const place = () => [document.querySelector(link.hash)].find((each) => each?.offsetParent);
    once(place, (found) => found.scrollIntoView());
  } else if (event.target.closest(".label-wrap")) {
    askSoon(30); // an accordion may have uncovered a view
  }
});
if (keptForTab[TAB]) once(() => tabCalled(keptForTab[TAB]), (tab) => tab.click());

// "Delete my data"

document.addEventListener("click", async ({ target }) => {
  if (!target.closest("#delete-my-data")) return;
  try {
    await request("", { method: "DELETE" });
  } catch (error) {
    return say(error.message);
  }
  delete kept[SECRET];
  keptForTab.deleted = "yes";
  location.reload();
});
// Another tab has deleted the data, of which this one still shows some.
addEventListener("storage", ({ key, oldValue }) => key === SECRET && oldValue && location.reload());
if (keptForTab.deleted) say("Your data is deleted.", "done");
delete keptForTab.deleted;

window.absa = { secret, askSoon, isSending: () => pending.length > 0, unanswered: () => say(UNANSWERED) };
askSoon();
