// Keeps a board's page up to date, and sends its forms, without a reload. The page works without it.
"use strict";

const STEPS = { ArrowLeft: "#back", ArrowRight: "#forward" };
// With this, a play link keeps its chat when the board ends.
const HEADERS = { "X-Open-Page": "1" };
const PATIENCE = 30_000;

const pause = (seconds) => new Promise((done) => setTimeout(done, seconds * 1000));
const parse = (html) => new DOMParser().parseFromString(html, "text/html");

// Its answer was some other page than a board's. The message is that page's reason.
class Refused extends Error {}

let errands = Promise.resolve();
let watch = new AbortController();
let isOffline = false;
let isSending = false; // A form waits for its turn, or for its answer.
// The forms that were sent but not answered. Each has its `name` for the server, its `content`, `what`
// to call it, any `chat`, and `isLost` once the server has said that it did not arrive.
const DOUBTS = `doubts ${one("main").dataset.board}`;
let doubts = JSON.parse(drafts()?.getItem(DOUBTS) ?? "[]");
const openDoubts = () => doubts.filter(({ isLost }) => !isLost);

// They outlast a reload, as a draft does.
function setDoubts(left) {
  doubts = left;
  drafts()?.setItem(DOUBTS, JSON.stringify(openDoubts()));
}

function warn(text) {
  const banner = one("#offline");
  if (all("#notices .refusal").some((said) => text.startsWith(said.textContent))) text = "";
  if (banner.textContent !== text) Object.assign(banner, { textContent: text, hidden: !text });
}

function setOffline(offline, reason = "") {
  isOffline = offline;
  const [open, lost] = [openDoubts().at(-1), doubts.findLast(({ isLost }) => isLost)];
  if (reason || isSending) warn(reason);
  else if (offline) warn(`The server does not answer. ${open ? `${open.what} may not have been sent.` : "Trying again…"}`);
  else warn(lost ? `${lost.what} was not sent. The server is back, so try again.` : "");
}

// Requests take turns, so that an old answer never lands on top of a newer one.
function inTurn(errand) {
  errands = errands.then(errand).then(
    () => setOffline(false),
    (error) => {
      const isRefused = error instanceof Refused;
      if (isRefused) setDoubts([]);
      setOffline(!isRefused, isRefused ? error.message : "");
      if (!isRefused) watch.abort("offline");
    },
  );
  return errands;
}

async function ask(url, options) {
  const headers = { ...HEADERS, "X-Sent-Form": doubts.map(({ name }) => name).join(" ") };
  const answer = await fetch(url, { ...options, headers, signal: AbortSignal.timeout(PATIENCE) });
  if (answer.status >= 500) throw new Error(answer.statusText);
  const page = parse(await answer.text());
  if (one("main.board, .preview, .draft", page)) return { page, ok: answer.ok };
  throw new Refused(one(".refusal, .lead", page)?.textContent ?? "You are not signed in. Load this page again.");
}

function show(page, how) {
  redraw(page, how);
  const done = one("main").dataset.done.split(" ");
  for (const { name, chat } of doubts) if (chat && done.includes(name)) clearDraft(chat);
  setDoubts(doubts.filter(({ name }) => !done.includes(name)).map((doubt) => ({ ...doubt, isLost: true })));
  watch.abort();
}

function askForPreview(spot, byKey) {
  one("#picture").setAttribute("aria-busy", true);
  return inTurn(async () => {
    if (!spot.isConnected || one(".preview")) return;
    const form = one("#move-form");
    const { move, draft } = spot.dataset;
    const asked = { ...(move ? { move } : { draft }), revision: form.elements.revision.value };
    const { page, ok } = await ask(`${form.action}/preview?${new URLSearchParams(asked)}`);
    if (!ok) show(page);
    else if (move) showPreview(page, spot);
    else showDraft(page, draft, byKey);
  }).then(() => one("#picture").removeAttribute("aria-busy"));
}

async function replay(link) {
  if (!link) return;
  const isFarOff = !link.closest("#steps, #action");
  show((await ask(link.href)).page, { isReplay: true });
  if (isFarOff) revealBoard();
}

function revealBoard() {
  if (one("#picture").getBoundingClientRect().top < -40) scrollTo(0, 0);
}

// A form that is sent again keeps its name, so that the server carries it out once.
function named(form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  const content = JSON.stringify([form.action, ...body].filter(([field]) => !["key", "once"].includes(field)));
  const earlier = doubts.find((doubt) => doubt.content === content);
  const name = earlier?.name ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  body.set("once", name);
  const what = { "move-form": "Your move", "chat-form": "Your message" }[form.id] ?? "That";
  return { body, doubt: { name, content, what, chat: body.get("chat")?.replaceAll("\r", "") } };
}

async function send(form, { body, doubt }) {
  setDoubts([...doubts.filter(({ name }) => name !== doubt.name), doubt]);
  const { page, ok } = await ask(form.action, { method: "POST", body });
  return () => {
    show(page, { hasMoved: ok && form.id === "move-form" });
    setDoubts([]);
  };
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
    show((await ask(one("main").dataset.here)).page);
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
    if (isOffline || openDoubts().length || (wait && (await hasChanged(wait, signal)))) {
      await inTurn(() => signal.aborted || catchUp());
    }
    await (isOffline ? pause(2) : Promise.race([ended, pause(document.hidden ? 20 : 2)]));
  }
}

// Events

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-step]");
  for (const question of all(".asking")) question.open &&= question.contains(event.target);
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  inTurn(() => replay(link.id ? document.getElementById(link.id) : link));
});

document.addEventListener("keydown", (event) => {
  const { key, target, altKey, ctrlKey, metaKey, defaultPrevented } = event;
  if (key === "Escape") for (const question of all(".asking")) question.open = false;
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
  if (isSending) return;
  if (form.id === "move-form" && !one("#move").value.trim()) {
    one("#announcer").textContent = one("#prompt").textContent = "First choose a move on the board, or type one.";
    return;
  }
  const [label, sending] = [button.textContent, named(form, button)];
  button.setAttribute("aria-busy", true);
  button.textContent = "Sending…";
  isSending = true;
  warn("");
  inTurn(async () => {
    try {
      const showAnswer = await send(form, sending).finally(() => {
        isSending = false;
        button.removeAttribute("aria-busy");
        button.textContent = label;
      });
      if (form.closest("#tools")) revealBoard(); // A tool's answer is read with the board.
      showAnswer();
    } catch (error) {
      if (error instanceof Refused) await catchUp().catch(() => {}); // The page may be another player's by now.
      throw error;
    }
  });
});

// The second half of a double click may not land on what has taken the place of its button.
document.addEventListener("click", (event) => {
  const { target, detail } = event;
  const isDouble = detail > 1 && target.closest("button:not(#cancel), .button:not([data-step]), #picture") && !target.closest(SPOTS);
  if (!isDouble) return;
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
