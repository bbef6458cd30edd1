// A board's page works without this file. It adds picking, and updates without a reload.
// It knows no game: docs/writing-a-game.md lists the attributes that a picture gives it.
"use strict";

const SPOTS = "[data-pick], [data-move]";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STEPS = { ArrowLeft: "#back", ArrowRight: "#forward" };

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const pause = (seconds) => new Promise((done) => setTimeout(done, seconds * 1000));
const parse = (html) => new DOMParser().parseFromString(html, "text/html");

// Changing the page

let errands = Promise.resolve();
let watch = new AbortController();
let isPosting = false;

// Requests take turns, so that an old answer never lands on top of a newer one.
function inTurn(errand) {
  errands = errands.then(errand).then(
    () => { one("#offline").hidden = true; },
    () => { one("#offline").hidden = false; },
  );
  return errands;
}

async function load(url, options, sentForm) {
  const answer = await fetch(url, options);
  if (answer.status >= 500) throw new Error(answer.statusText);
  show(parse(await answer.text()), sentForm);
}

function show(page, sentForm) {
  const [old, main, focused] = [one("main"), one("main", page), document.activeElement];
  const hadFocus = old.contains(focused);
  // A move half picked and a message half written outlast an update that leaves them valid.
  for (const kept of all("[data-keep]", old)) {
    const twin = page.getElementById(kept.id);
    if (kept !== sentForm && twin?.dataset.keep === kept.dataset.keep) twin.replaceWith(kept);
  }
  if (one("#as-text[open]", old)) one("#as-text", main)?.setAttribute("open", "");
  old.replaceWith(main);
  document.title = page.title;
  if (main.dataset.here) history.replaceState(null, "", main.dataset.here);
  if (sentForm?.id === "move-form") pick(null);
  prepare();
  if (hadFocus) {
    const same = focused.isConnected ? focused : document.getElementById(focused.id);
    (same ?? one("#picture"))?.focus({ preventScroll: true });
  }
  one(".refusal", main)?.scrollIntoView({ block: "nearest" });
  one("#announcer").textContent = all(".headline, .news, .chat li:last-child")
    .map((part) => part.textContent)
    .join(". ");
  watch.abort();
}

// The words above the board change in length, and must not push the buttons from under a finger.
async function replay(link) {
  const place = () => one(".steps")?.getBoundingClientRect().top ?? 0;
  const before = place();
  await load(link.href);
  scrollBy(0, place() - before);
}

// A browser has few connections to one host, so a tab that is out of sight waits only briefly.
async function hasChanged(url, signal) {
  const request = new AbortController();
  const timer = setTimeout(() => request.abort(), document.hidden ? 2000 : 60000);
  signal.addEventListener("abort", () => request.abort());
  try {
    const answer = await fetch(url, { signal: request.signal });
    one("#offline").hidden = answer.status < 500;
    return answer.status < 500 && (await answer.text()) !== "same";
  } catch {
    if (!request.signal.aborted) one("#offline").hidden = false;
    return false;
  } finally {
    clearTimeout(timer);
  }
}

async function keepWatch() {
  while (one("main").dataset.wait) {
    watch = new AbortController();
    const { signal } = watch;
    const { wait, here } = one("main").dataset;
    const ended = new Promise((done) => signal.addEventListener("abort", done));
    if (await hasChanged(wait, signal)) await inTurn(() => signal.aborted || load(here));
    await Promise.race([ended, pause(document.hidden ? 20 : 2)]);
  }
}

// Picking

function prepare() {
  one("#picture")?.setAttribute("tabindex", "-1");
  const fresh = all(SPOTS).filter((spot) => !spot.hasAttribute("role"));
  for (const spot of fresh) {
    spot.setAttribute("role", "button");
    spot.setAttribute("tabindex", "0");
  }
  if (fresh.length) pick(null);
  const [list, current] = [one(".moves"), one(".moves [aria-current]")];
  if (current) list.scrollTop = current.offsetTop - list.clientHeight / 2;
}

// Show what follows from picking `spot`, or from nothing, in place of any preview.
function pick(spot) {
  const [form, picture] = [one("#move-form"), one("#picture > svg")];
  if (!form || !picture || !one(SPOTS)) return;
  one(".preview")?.remove();
  let prompt = picture.dataset.prompt;
  for (const other of all("[data-pick]")) other.setAttribute("aria-pressed", other === spot);
  for (const group of all("[data-after]")) {
    const follows = group.dataset.after === spot?.dataset.pick;
    group.setAttribute("display", follows ? "inline" : "none");
    if (follows) prompt = group.dataset.prompt;
  }
  form.dataset.label ??= one("#confirm").textContent;
  one("#confirm").textContent = form.dataset.label;
  one("#cancel").hidden = !spot;
  if (prompt) one("#prompt").textContent = prompt;
}

const picked = () => one('[data-pick][aria-pressed="true"]');
const followers = () => all('[data-after][display="inline"] [data-move]');

function choose(spot) {
  if (spot.dataset.move) return inTurn(() => preview(spot));
  one("#move").value = "";
  pick(spot);
  followers()[0]?.focus({ preventScroll: true });
}

async function preview(spot) {
  const form = one("#move-form");
  if (!spot.isConnected || one(".preview")) return;
  const asked = { move: spot.dataset.move, revision: form.elements.revision.value };
  const answer = await fetch(`${form.action}/preview?${new URLSearchParams(asked)}`);
  const page = parse(await answer.text());
  if (answer.status >= 500) throw new Error(answer.statusText);
  if (!answer.ok) return show(page);
  one("#picture").prepend(one(".preview", page));
  one("#announcer").textContent = one("#prompt").textContent = one(".verdict", page).textContent;
  one("#move").value = asked.move;
  one("#cancel").hidden = false;
  one("#confirm").textContent = one("#confirm").dataset.confirm;
  one("#confirm").focus();
}

// From a preview to the pick that led to it, and from a pick to none.
function stepBack() {
  const spot = picked();
  if (one(".preview") && spot) return choose(spot);
  if (one(".preview")) one("#move").value = "";
  pick(null);
  spot?.focus({ preventScroll: true });
}

function focusNeighbour(from, [across, down]) {
  const middle = (spot) => {
    const box = spot.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
  };
  const [x, y] = middle(from);
  const distance = (spot) => {
    const [toX, toY] = middle(spot);
    const ahead = (toX - x) * across + (toY - y) * down;
    return ahead > 1 ? ahead + 3 * Math.abs((toX - x) * down + (toY - y) * across) : Infinity;
  };
  const peers = from.closest("[data-after]")
    ? followers()
    : all(SPOTS).filter((spot) => !spot.closest("[data-after]"));
  const ahead = peers.filter((spot) => distance(spot) < Infinity);
  ahead.sort((a, b) => distance(a) - distance(b))[0]?.focus();
}

// Events

document.addEventListener("click", (event) => {
  const [spot, step] = [event.target.closest(SPOTS), event.target.closest("a[data-step]")];
  if (spot) {
    choose(spot);
  } else if (step && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    inTurn(() => replay(document.getElementById(step.id) ?? step));
  } else if (event.target.closest("#cancel, #picture > svg")) {
    stepBack();
  }
});

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const { key, target } = event;
  const spot = target.closest(SPOTS);
  // A key that is held down must not run on from picking to confirming.
  if (event.repeat && key === "Enter" && !target.matches("textarea")) return event.preventDefault();
  if (key === "Escape") {
    stepBack();
  } else if (spot && (key === "Enter" || key === " ")) {
    choose(spot);
  } else if (spot && key in ARROWS) {
    focusNeighbour(spot, ARROWS[key]);
  } else if (key in STEPS && !target.matches("input, textarea, pre, .wide")) {
    inTurn(() => one(STEPS[key]) && replay(one(STEPS[key])));
  } else {
    return;
  }
  event.preventDefault();
});

for (const type of ["pointerover", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    const spot = target.closest("[data-move]");
    if (!spot) return;
    one(".tried")?.classList.remove("tried");
    spot.classList.add("tried");
  });
}

document.addEventListener("input", ({ target }) => target.id === "move" && pick(null));

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (isPosting) return;
  isPosting = true;
  const form = event.target;
  const body = new URLSearchParams(new FormData(form, event.submitter));
  await inTurn(() => load(form.action, { method: "POST", body }, form));
  isPosting = false;
});

// The second half of a double click would land on whatever the first has put in that place.
document.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button, #picture") || event.target.closest(SPOTS)) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

document.addEventListener("visibilitychange", () => watch.abort());

prepare();
keepWatch();
