// Takes each step on the board to think on without a reload. Every step has an address of its own.
"use strict";

const STEPS = { ArrowLeft: "back", ArrowRight: "forward" };
const PATIENCE = 30_000;

let errands = Promise.resolve();

// Requests take turns, so that quick steps all count.
function inTurn(errand) {
  one("#picture").setAttribute("aria-busy", true);
  errands = errands
    .then(errand)
    .catch(() => {
      one("#offline").hidden = false;
      revealTrouble();
    })
    .then(() => one("#picture").removeAttribute("aria-busy"));
  return errands;
}

async function ask(url) {
  const answer = await fetch(url, { signal: AbortSignal.timeout(PATIENCE) });
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  if (!one("main.think, .draft", page)) throw new Error(answer.statusText);
  return page;
}

function show(page, { isNew = true, toSpot = false } = {}) {
  const [focused, { address }] = [document.activeElement, one("main", page).dataset];
  earlierPictures.length = 0;
  for (const part of all("[data-part]", page)) document.getElementById(part.id).replaceChildren(...part.childNodes);
  history[isNew && address !== location.pathname + location.search ? "pushState" : "replaceState"](null, "", address);
  preparePicking();
  if (!focused.isConnected) {
    const next = toSpot ? one('#picture [tabindex="0"]') : document.getElementById(focused.id);
    (next ?? one("#picture")).focus({ preventScroll: true });
  }
  one("#announcer").textContent = one("#moment").innerText;
  revealTrouble();
}

function revealTrouble() {
  all(".refusal:not([hidden])").at(-1)?.scrollIntoView({ block: "nearest" });
}

function addressWith(changes) {
  const form = one("#move-form");
  const fields = new URLSearchParams(new FormData(form));
  if ("draft" in changes) fields.delete("move");
  for (const [name, value] of Object.entries(changes)) fields.set(name, value);
  return `${form.action}?${fields}`;
}

// Nothing is played here, so a move needs no Confirm.
function askForPreview(spot, byKey) {
  return inTurn(async () => {
    if (!spot.isConnected) return;
    const { move, draft } = spot.dataset;
    const page = await ask(addressWith(move ? { move } : { draft }));
    if (one(".draft", page)) showDraft(page, draft, byKey);
    else show(page, { toSpot: byKey });
  });
}

function follow(id) {
  inTurn(async () => {
    const link = document.getElementById(id);
    if (link) show(await ask(link.href));
  });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-step]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  follow(link.id);
  if (link.closest("#saved")) scrollTo(0, 0);
});

document.addEventListener("keydown", (event) => {
  const { key, target, altKey, ctrlKey, metaKey, defaultPrevented } = event;
  if (!(key in STEPS) || altKey || ctrlKey || metaKey || defaultPrevented) return;
  if (isChoosing() || target.matches("input, select, pre")) return;
  event.preventDefault();
  follow(STEPS[key]);
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.id !== "move-form") return;
  event.preventDefault();
  if (!one("#move").value.trim()) return one("#move").focus();
  inTurn(async () => form.isConnected && show(await ask(addressWith({}))));
});

addEventListener("popstate", () => inTurn(async () => show(await ask(location.href), { isNew: false })));

preparePicking();
revealTrouble();
