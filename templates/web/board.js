// Keeps a board's page up to date, and sends its forms, without a reload. The page works without it.
"use strict";

const STEPS = { ArrowLeft: "#back", ArrowRight: "#forward" };
// With this, a play link keeps its chat when the board ends.
const HEADERS = { "X-Open-Page": "1" };
const PATIENCE = 30_000;
// A finger that was on its way down when the page changed meant what was there before.
const REACTION = 600;

const pause = (seconds) => new Promise((done) => setTimeout(done, seconds * 1000));
const parse = (html) => new DOMParser().parseFromString(html, "text/html");

// Asking the server

// Its answer was some other page than a board's. The message is that page's reason.
class Refused extends Error {}

let errands = Promise.resolve();
let watch = new AbortController();
let isOffline = false;
// A form that was sent but not answered: our id for it, what to call it, and any chat in it.
let unsure = null;

function warn(text) {
  const banner = one("#offline");
  if (all("#notices .refusal").some((said) => text.startsWith(said.textContent))) text = "";
  if (banner.textContent === text) return;
  keepingPlace(() => Object.assign(banner, { textContent: text, hidden: !text }));
}

function setOffline(offline, reason = "") {
  isOffline = offline;
  const what = unsure?.name;
  if (reason) warn(reason);
  else if (offline) warn(`The server does not answer. ${unsure ? `${what} may not have been sent.` : "Trying again…"}`);
  else warn(unsure ? `${what} was not sent. The server is back, so try again.` : "");
}

// Requests take turns, so that an old answer never lands on top of a newer one.
function inTurn(errand) {
  errands = errands.then(errand).then(
    () => setOffline(false),
    (error) => {
      const isRefused = error instanceof Refused;
      if (isRefused) unsure = null;
      setOffline(!isRefused, isRefused ? error.message : "");
      if (!isRefused) watch.abort("offline");
    },
  );
  return errands;
}

async function ask(url, options) {
  const headers = unsure ? { ...HEADERS, "X-Sent-Form": unsure.id } : HEADERS;
  const answer = await fetch(url, { ...options, headers, signal: AbortSignal.timeout(PATIENCE) });
  if (answer.status >= 500) throw new Error(answer.statusText);
  const page = parse(await answer.text());
  if (one("main.board, .preview", page)) return { page, ok: answer.ok };
  throw new Refused(one(".refusal, .lead", page)?.textContent ?? "You are not signed in. Load this page again.");
}

function askForPreview(spot) {
  one("#picture").setAttribute("aria-busy", true);
  inTurn(async () => {
    if (!spot.isConnected || one(".preview")) return;
    const form = one("#move-form");
    const asked = { move: spot.dataset.move, revision: form.elements.revision.value };
    const { page, ok } = await ask(`${form.action}/preview?${new URLSearchParams(asked)}`);
    if (ok) showPreview(page, asked.move);
    else show(page);
  }).then(() => one("#picture").removeAttribute("aria-busy"));
}

async function replay(link) {
  if (!link) return;
  const isFarOff = !link.closest("#steps, #action");
  show((await ask(link.href)).page, { isReplay: true });
  if (isFarOff && one("#picture").getBoundingClientRect().top < -40) scrollTo(0, 0);
}

async function send(form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  const text = body.get("chat")?.replaceAll("\r", "");
  const name = { "move-form": "Your move", "chat-form": "Your message" }[form.id] ?? "That";
  unsure = { id: crypto.getRandomValues(new Uint32Array(4)).join("-"), name, text };
  const { page, ok } = await ask(form.action, { method: "POST", body });
  if (!ok) unsure = null;
  return () => show(page, { hasMoved: ok && form.id === "move-form" });
}

// A browser has few connections to one host, so a tab that is out of sight waits only briefly.
async function hasChanged(url, signal) {
  const request = new AbortController();
  const timer = setTimeout(() => request.abort(), document.hidden ? 2000 : 2 * PATIENCE);
  signal.addEventListener("abort", () => request.abort());
  try {
    return (await (await fetch(url, { headers: HEADERS, signal: request.signal })).text()) !== "same";
  } catch {
    return !request.signal.aborted; // Loading the page will show whether the server is there.
  } finally {
    clearTimeout(timer);
  }
}

async function catchUp() {
  const { viewer } = one("main").dataset;
  try {
    show((await ask(one("main").dataset.here)).page, { isNews: true });
  } catch (error) {
    if (error instanceof Refused) {
      // The link or the board is gone, so there is nothing to wait for and nothing to send.
      delete one("main").dataset.wait;
      for (const part of all("#picture, #action, #steps, #choices, #notices, #send")) part.inert = true;
    }
    throw error;
  }
  if (viewer && viewer !== one("main").dataset.viewer && !one("#notices .refusal")) {
    throw new Refused(`You are no longer signed in as ${viewer}.`);
  }
}

async function keepWatch() {
  for (;;) {
    watch = new AbortController();
    const { signal } = watch;
    const { wait } = one("main").dataset;
    const ended = new Promise((done) => signal.addEventListener("abort", done));
    if (isOffline || (wait && (await hasChanged(wait, signal)))) {
      await inTurn(() => signal.aborted || catchUp());
    }
    await (isOffline ? pause(2) : Promise.race([ended, pause(document.hidden ? 20 : 2)]));
  }
}

// Changing the page

// Each part as the server last sent it.
const served = new Map(all("[data-part]").map((part) => [part.id, part.innerHTML]));
let newsAt = -Infinity;

// Scroll so that what is being typed in, or else the row of buttons, stays where it is.
function keepingPlace(change, touched) {
  const anchor = touched ?? one("#say:focus-within") ?? one("#steps");
  const box = (part) => part.getBoundingClientRect();
  const covered = () => box(one(".state")).bottom - box(one(".preview") ? one("#action") : one("footer")).top;
  const [before, wasClear] = [box(anchor).top, covered() <= 0];
  change();
  if (!anchor.hidden) scrollBy(0, box(anchor).top - before);
  if (wasClear && covered() > 0) scrollBy(0, -covered()); // A move that waits for Confirm matters more.
}

function show(page, { isNews = false, hasMoved = false, isReplay = false } = {}) {
  const [main, state, focused] = [one("main"), one(".state"), document.activeElement];
  const [offered, wasEnded] = [one(".offer")?.textContent, !one("#choices form")];
  // At the top of the page, scrolling cannot make up for words that go away.
  state.style.minHeight = isNews ? `${state.offsetHeight}px` : "";
  keepingPlace(() => replaceParts(page), isReplay ? focused.closest("[data-part]") : null);
  if (isNews && (offered !== one(".offer")?.textContent || wasEnded !== !one("#choices form"))) {
    newsAt = performance.now();
  }
  delete main.dataset.wait;
  Object.assign(main.dataset, one("main", page).dataset);
  if (unsure && main.dataset.wasDone) {
    if (unsure.text) clearDraft(unsure.text);
    unsure = null;
  }
  Object.assign(one(".account"), { href: one(".account", page).getAttribute("href"), text: one(".account", page).text });
  document.title = page.title;
  history.replaceState(null, "", main.dataset.address);
  prepare();
  if (hasMoved || !focused.isConnected || focused.id === "picture") moveFocusOn(focused, { hasMoved, isReplay });
  const [headline, ...news] = all(".headline, .news, .offer p, .new-chat").map((part) => part.innerText);
  const words = [`${headline}.`, ...news].join(" ");
  if (one("#announcer").textContent !== words) one("#announcer").textContent = words;
  watch.abort();
}

function replaceParts(page) {
  const isSamePicture = served.get("picture") === one("#picture", page).innerHTML;
  for (const part of all("[data-part]", page)) {
    const old = document.getElementById(part.id);
    if (served.get(part.id) === part.innerHTML) continue;
    served.set(part.id, part.innerHTML);
    // A move half picked and a message half written outlast an update that leaves them valid.
    const kept = isSamePicture ? "#move-form, #chat-form" : "#chat-form";
    const [form, twin] = [one(kept, old), one(kept, part)];
    if (form && twin && form.dataset.draft === twin.dataset.draft) {
      for (const field of all("[name=key], [name=revision]", form)) field.remove();
      form.prepend(...all("[name=key], [name=revision]", twin));
      continue;
    }
    for (const { id } of all("#as-text[open], #values[open]", old)) one(`#${id}`, part)?.setAttribute("open", "");
    old.replaceChildren(...part.childNodes);
    old.hidden = part.hidden;
    if (part.id === "said") showLastWords();
  }
}

// To the lost element's twin, or to what comes next. Never to a field, which opens a phone's keyboard.
function moveFocusOn(lost, { hasMoved, isReplay }) {
  const spot = !isReplay && one('#picture [tabindex="0"]'); // On a spot, the arrows would not replay.
  const twin = lost.matches(".moves a") ? one(".moves [aria-current]") : document.getElementById(lost.id);
  const wanted = hasMoved ? [one("[data-follows-move]"), spot] : [twin?.id !== "picture" && twin, spot];
  [...wanted, one("#picture")].find((each) => each && !each.disabled).focus({ preventScroll: true });
}

function prepare() {
  one("#picture").tabIndex = -1;
  preparePicking();
  const [list, links] = [one(".moves"), all(".moves a")];
  const current = one(".moves [aria-current]") ?? links[0];
  for (const link of links) link.tabIndex = link === current ? 0 : -1;
  if (current) list.scrollTop = current.offsetTop - list.clientHeight / 2;
  const draft = drafts()?.getItem(one("#chat-form")?.dataset.draft);
  if (draft && !one("#chat").value) one("#chat").value = draft;
  reportRead();
}

function showLastWords() {
  one(".chat")?.scrollTo(0, one(".chat").scrollHeight);
}

// A browser may be set to keep nothing, and then even asking throws.
function drafts() {
  try {
    return sessionStorage;
  } catch {
    return null;
  }
}

function keepDraft() {
  drafts()?.setItem(one("#chat-form").dataset.draft, one("#chat").value);
}

// What was typed during a slow save stays. The next message is a new one, even if it says the same.
function clearDraft(sent) {
  const { chat, once } = one("#chat-form")?.elements ?? {};
  if (!chat) return;
  if (chat.value.startsWith(sent)) chat.value = chat.value.slice(sent.length);
  once.value += "+";
  keepDraft();
}

function reportRead() {
  const line = one("[data-read]");
  if (!line || document.hidden) return;
  const { read, key, to } = line.dataset;
  delete line.dataset.read;
  fetch(read, { method: "POST", body: new URLSearchParams({ key, to }) }).catch(() => {});
}

// Events

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-step]");
  if (!event.target.closest("#leaving")) one("#leaving")?.removeAttribute("open");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  inTurn(() => replay(link.id ? document.getElementById(link.id) : link));
});

document.addEventListener("keydown", (event) => {
  const { key, target, altKey, ctrlKey, metaKey, defaultPrevented } = event;
  if (key === "Escape") one("#leaving")?.removeAttribute("open");
  if (!(key in STEPS) || altKey || ctrlKey || metaKey || defaultPrevented) return;
  if (isChoosing() || target.matches("input, textarea, pre")) return;
  event.preventDefault();
  inTurn(() => replay(one(STEPS[key])));
});

document.addEventListener("input", ({ target }) => target.id === "chat" && keepDraft());

document.addEventListener("submit", (event) => {
  const [form, button] = [event.target, event.submitter ?? one("button:last-of-type", event.target)];
  if (!("stays" in form.dataset)) return;
  event.preventDefault();
  if (one("button[aria-busy]")) return;
  if (form.id === "move-form" && !one("#move").value.trim()) {
    one("#announcer").textContent = one("#prompt").textContent = "First choose a move on the board, or type one.";
    return;
  }
  const label = button.textContent;
  button.setAttribute("aria-busy", true);
  button.textContent = "Sending…";
  inTurn(async () => {
    try {
      const showAnswer = await send(form, button).finally(() => {
        button.removeAttribute("aria-busy");
        button.textContent = label;
      });
      showAnswer();
    } catch (error) {
      if (error instanceof Refused) await catchUp().catch(() => {}); // The page may be another player's by now.
      throw error;
    }
  });
});

// Neither the second half of a double click nor a late finger may land on what has just appeared.
document.addEventListener("click", (event) => {
  const { target, detail } = event;
  const isDouble = detail > 1 && target.closest("button, .button:not([data-step]), #picture") && !target.closest(SPOTS);
  const isLate = detail > 0 && performance.now() - newsAt < REACTION && target.closest(".offer button, #rematch");
  if (!isDouble && !isLate) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

document.addEventListener("visibilitychange", () => {
  reportRead();
  watch.abort();
});

prepare();
showLastWords();
keepWatch();
