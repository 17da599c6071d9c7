// The browser's half of the workspace: it keeps the secret, and asks the server what is new.
const SECRET = "absa-demo-workspace", TAB = "absa-demo-tab";
const BUSY_MS = 250, IDLE_MS = 3000;
const root = window.gradio_config.root.replace(/\/$/, "");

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
const secret = () => (kept[SECRET] ||= hex(crypto.getRandomValues(new Uint8Array(32))));

// The secret travels in a header, which reaches no log and no other site. A cookie would go to
// every port of localhost, and Safari refuses one inside a Space's frame.
const plainFetch = window.fetch.bind(window);
let sending = 0;
window.fetch = async (address, options = {}) => {
  if (!String(address).startsWith(`${root}/`)) return plainFetch(address, options);
  const headers = new Headers(options.headers);
  headers.set("X-Absa-Workspace", secret());
  if (options.method !== "POST") return plainFetch(address, { ...options, headers });
  document.body.classList.toggle("waiting", ++sending > 0);
  try {
    return await plainFetch(address, { ...options, headers });
  } finally {
    document.body.classList.toggle("waiting", --sending > 0);
    askSoon();
  }
};

let timer, isAsking, askAgain;
const askSoon = (delay = 15) => {
  clearTimeout(timer);
  timer = setTimeout(ask, delay);
};
async function ask() {
  if (document.hidden) return;
  if ((askAgain = isAsking)) return;
  isAsking = true;
  try {
    const answer = await fetch(`${root}/workspace/keys`, { signal: AbortSignal.timeout(10000) });
    if (!answer.ok) throw new Error(answer.statusText);
    dispatchEvent(new CustomEvent("workspace-keys", { detail: await answer.json() }));
    document.body.classList.remove("offline");
  } catch {
    document.body.classList.add("offline");
  }
  isAsking = false;
  const isBusy = document.querySelector(".working, body.offline");
  askSoon(askAgain ? 0 : isBusy ? BUSY_MS : IDLE_MS);
}
addEventListener("workspace-ask", () => askSoon());
document.addEventListener("visibilitychange", () => askSoon());
document.addEventListener("focusout", ({ target }) => target.dataset?.field && askSoon());

document.addEventListener("click", async ({ target }) => {
  if (target.closest("#delete-my-data")) {
    const answer = await fetch(`${root}/workspace`, { method: "DELETE" }).catch(() => null);
    if (!answer?.ok) return askSoon();
    delete kept[SECRET];
    keptForTab.deleted = "yes";
    location.reload();
  }
  const tab = target.closest('[role="tab"], .overflow-dropdown button');
  if (tab) {
    keptForTab[TAB] = tab.textContent.trim();
    askSoon(30);
    // A chart that was drawn in a hidden tab has guessed its width.
    setTimeout(() => dispatchEvent(new Event("resize")), 50);
  }
});
// Another tab has deleted the data, of which this one still shows some.
addEventListener("storage", ({ key, oldValue }) => key === SECRET && oldValue && location.reload());

document.body.classList.toggle("deleted", Boolean(keptForTab.deleted));
delete keptForTab.deleted;
const reopen = (tries) => {
  const tabs = [...document.querySelectorAll('[role="tab"]')];
  const last = tabs.find((tab) => tab.textContent.trim() === keptForTab[TAB]);
  if (last) last.click();
  else if (tries) setTimeout(reopen, 50, tries - 1);
};
if (keptForTab[TAB]) reopen(40);
askSoon();
