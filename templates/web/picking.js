// Choosing a move on the picture, by taps, dragging or keys. The page's own script does all that needs
// the server, in `askForPreview`.
// It knows no game: docs/game-interface.md lists the attributes that a picture gives it.
"use strict";

const SPOTS = "[data-pick], [data-move], [data-draft]";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
// In pixels: a spot that is too small for a finger, and its size once the picture is zoomed.
const [SMALL, ZOOMED] = [24, 46];
// A pointer that strays fewer pixels than this is still making a tap.
const STRAY = 6;

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const picked = () => one('[data-pick][aria-pressed="true"]');
const followers = () => all('[data-after][display="inline"] :is([data-move], [data-draft])');
const firstSpots = () => all(SPOTS).filter((spot) => !spot.closest("[data-after]"));
const zoomed = () => one("#picture > svg[data-whole]");
const isChoosing = () => Boolean(picked() || zoomed() || one(".preview") || earlierPictures.length);
// While a move is made in parts: the picture before each draft.
const earlierPictures = [];
let pointer = ""; // The kind that was last put down: a mouse, a pen or a finger.
// From a press on a piece until its release: the spot, the piece, the press, and any copy that is carried.
let drag = null;
let hasDragged = false; // The click that ends a drag is no tap.
const drafted = () => one("#picture > svg").dataset.drafted ?? "";

function preparePicking() {
  const fresh = all(SPOTS).filter((spot) => !spot.hasAttribute("role"));
  for (const spot of fresh) spot.setAttribute("role", "button");
  if (!fresh.length) return;
  one("#move-form").noValidate = true; // An empty field is a pick half made, which we say better.
  pick(null);
}

// The whole picture is one stop for Tab, and the arrows lead on from there.
function makeTabStop(spot) {
  for (const other of all(SPOTS)) other.setAttribute("tabindex", other === spot ? 0 : -1);
}

// Show what follows from picking `spot`, or from nothing, in place of any preview.
function pick(spot) {
  const [form, picture] = [one("#move-form"), one("#picture > svg")];
  if (!form || !picture || !one(SPOTS)) return;
  zoomOut();
  one(".preview")?.remove();
  for (const mark of ["tried", "chosen"]) one(`.${mark}`)?.classList.remove(mark);
  let prompt = picture.dataset.prompt;
  for (const other of all("[data-pick]")) other.setAttribute("aria-pressed", other === spot);
  for (const group of all("[data-after]")) {
    const follows = group.dataset.after === spot?.dataset.pick;
    group.setAttribute("display", follows ? "inline" : "none");
    if (follows) prompt = group.dataset.prompt;
  }
  makeTabStop(followers()[0] ?? spot ?? firstSpots()[0]);
  form.dataset.label ??= one("#confirm").textContent;
  one("#confirm").textContent = form.dataset.label;
  one("#confirm").disabled = isChoosing();
  one("#cancel").hidden = !isChoosing();
  if (prompt) one("#prompt").textContent = prompt;
}

function choose(spot, byKey) {
  if (one(".preview")) pick(picked()); // With secrets, the spots stay in reach during a preview.
  if ("atOnce" in spot.dataset) return playAtOnce(spot);
  if (spot.dataset.move || spot.dataset.draft) return askForPreview(spot, byKey);
  one("#move").value = drafted();
  pick(spot);
  if (byKey) followers()[0]?.focus({ preventScroll: true });
}

function playAtOnce(spot) {
  one("#move").value = spot.dataset.move;
  one("#move-form").requestSubmit();
}

// Where the spots are small, the first tap only brings its part of the picture closer.
function zoomIn(tap) {
  const picture = tap.target.closest("#picture > svg[data-zoom]:not([data-whole])");
  const spot = picture && (tap.target.closest(SPOTS) ?? followers()[0] ?? firstSpots()[0]);
  const size = spot?.getBoundingClientRect().width;
  if (!tap.detail || pointer === "mouse" || !(size < SMALL)) return false;
  // What was tapped stays under the finger, so a second tap there chooses it.
  const { x, y } = inPicture(tap);
  const [{ width, height }, share] = [picture.viewBox.baseVal, size / ZOOMED];
  picture.dataset.whole = picture.getAttribute("viewBox");
  picture.setAttribute("viewBox", [x - x * share, y - y * share, width * share, height * share].join(" "));
  one("#cancel").hidden = false;
  const aim = tap.target.closest(SPOTS);
  tryOut(aim);
  const where = aim ? `This is ${aim.getAttribute("aria-label")}. ` : "";
  one("#announcer").textContent = one("#prompt").textContent = `${where}Tap again to choose.`;
  return true;
}

function zoomOut() {
  const picture = zoomed();
  picture?.setAttribute("viewBox", picture.dataset.whole);
  delete picture?.dataset.whole;
}

function showPicture(picture, byKey) {
  one("#picture > svg").replaceWith(picture);
  one("#move").value = drafted(); // So that the rest can be typed.
  preparePicking();
  pick(null);
  if (byKey) firstSpots()[0].focus({ preventScroll: true });
}

function showDraft(page, draft, byKey) {
  zoomOut();
  one(".draft > svg", page).dataset.drafted = `${draft} `;
  earlierPictures.push(one("#picture > svg"));
  showPicture(one(".draft > svg", page), byKey);
  one("#announcer").textContent = one("#prompt").textContent;
}

// The piece that led to the draft is picked again, as it is after a preview.
function leaveDraft(byKey) {
  const picture = earlierPictures.pop();
  const spot = one('[data-pick][aria-pressed="true"]', picture);
  showPicture(picture, byKey);
  if (spot) choose(spot, byKey);
}

function dropDrafts() {
  const [first] = earlierPictures.splice(0);
  if (first) one("#picture > svg").replaceWith(first);
}

function showPreview(page, spot) {
  spot.classList.add("chosen");
  one("#picture").prepend(one(".preview", page));
  one("#announcer").textContent = one("#prompt").textContent = one(".verdict", page).textContent;
  one("#move").value = spot.dataset.move;
  one("#cancel").hidden = one("#confirm").disabled = false;
  one("#confirm").textContent = one("#confirm").dataset.confirm;
  one("#confirm").focus();
}

// From a preview or a draft to the pick that led to it, and from a pick to none.
function stepBack(byKey, mayLeaveDraft = true) {
  if (!isChoosing()) return;
  const spot = picked();
  if (zoomed() && !one(".preview")) return pick(spot);
  if (!spot && !one(".preview")) return mayLeaveDraft && leaveDraft(byKey);
  if (one(".preview") && spot) return choose(spot, byKey);
  const previewed = firstSpots().find((each) => each.dataset.move === one("#move").value);
  one("#move").value = drafted();
  pick(null);
  if (byKey) (spot ?? previewed ?? firstSpots()[0]).focus({ preventScroll: true });
}

// Left and right go in reading order, so that they reach every spot.
function focusNeighbour(from, [across, down]) {
  const middle = (spot) => {
    const box = spot.getBoundingClientRect();
    return { spot, x: box.x + box.width / 2, y: box.y + box.height / 2 };
  };
  const { x, y } = middle(from);
  const peers = (from.closest("[data-after]") ? followers() : firstSpots()).map(middle);
  if (across) {
    peers.sort((a, b) => (Math.abs(a.y - b.y) > 4 ? a.y - b.y : a.x - b.x));
    const place = peers.findIndex((peer) => peer.spot === from) + across;
    return peers.at(place % peers.length).spot.focus();
  }
  const distance = (peer) => Math.abs(peer.y - y) + 3 * Math.abs(peer.x - x);
  const ahead = peers.filter((peer) => (peer.y - y) * down > 4);
  ahead.sort((a, b) => distance(a) - distance(b))[0]?.spot.focus();
}

function tryOut(spot) {
  one(".tried")?.classList.remove("tried");
  spot?.classList.add("tried");
}

// Dragging is a pick and a tap in one stroke.

const inPicture = ({ clientX, clientY }) =>
  new DOMPoint(clientX, clientY).matrixTransform(one("#picture > svg").getScreenCTM().inverse());
const followerUnder = ({ clientX, clientY }) =>
  document.elementFromPoint(clientX, clientY)?.closest("[data-after] :is([data-move], [data-draft])");

function grab(press) {
  const spot = press.target.closest("[data-pick]");
  if (!spot || !press.isPrimary || press.button || zoomed() || one("#picture[aria-busy]")) return null;
  const box = spot.getBoundingClientRect();
  if (pointer !== "mouse" && box.width < SMALL && spot.closest("[data-zoom]")) return null;
  // Like pieces in a reserve share one pick.
  const distance = (piece) => Math.abs(piece.getBoundingClientRect().x - box.x);
  const pieces = all("[data-piece]").filter((piece) => piece.dataset.piece === spot.dataset.pick);
  const [piece] = pieces.sort((a, b) => distance(a) - distance(b));
  return piece ? { spot, piece, press } : null;
}

function carry(event) {
  const [picture, { spot, piece, press }] = [one("#picture > svg"), drag];
  if (!spot.isConnected) return putBack(); // The board has changed under the finger.
  if (!drag.copy) {
    if (Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < STRAY) return;
    one("#move").value = drafted();
    pick(spot);
    drag.copy = picture.appendChild(piece.cloneNode(true));
    drag.copy.setAttribute("pointer-events", "none");
    piece.setAttribute("opacity", 0.3);
  }
  const [from, to] = [inPicture(press), inPicture(event)];
  const { a, b, c, d, e, f } = picture.getScreenCTM().inverse().multiply(piece.getScreenCTM());
  drag.copy.setAttribute("transform", `matrix(${[a, b, c, d, e + to.x - from.x, f + to.y - from.y]})`);
  tryOut(followerUnder(event));
}

function putBack(held = drag) {
  held?.copy?.remove();
  held?.piece.removeAttribute("opacity");
  if (held === drag) drag = null;
}

// The piece lies where it was dropped until the server has answered. Dropped elsewhere, it stays picked.
async function drop(release) {
  const held = drag;
  drag = null;
  hasDragged = Boolean(held.copy);
  const target = hasDragged && followerUnder(release);
  if (target) await choose(target, false);
  putBack(held);
}

document.addEventListener("pointerdown", (event) => {
  pointer = event.pointerType;
  hasDragged = false;
  putBack();
  drag = grab(event);
});
document.addEventListener("pointermove", (event) => drag && carry(event));
document.addEventListener("pointerup", (event) => drag && drop(event));
document.addEventListener("pointercancel", () => putBack());
// A swipe scrolls the page, unless it began on a piece that can move.
one("#picture").addEventListener("touchmove", (event) => drag && event.preventDefault(), { passive: false });

document.addEventListener("click", (event) => {
  if ((hasDragged && event.detail) || zoomIn(event)) return;
  const { target, detail } = event;
  const spot = target.closest(SPOTS);
  if (spot) choose(spot, detail === 0);
  else if (target.closest("#cancel, #picture > svg")) stepBack(detail === 0, Boolean(target.closest("#cancel")));
});

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const { key, target } = event;
  const spot = target.closest(SPOTS);
  // A key that is held down must not run on from picking to confirming.
  if (event.repeat && key === "Enter" && !target.matches("textarea")) return event.preventDefault();
  if (key === "Escape") stepBack(true);
  else if (spot && (key === "Enter" || key === " ")) choose(spot, true);
  else if (spot && key in ARROWS) focusNeighbour(spot, ARROWS[key]);
  else return;
  event.preventDefault();
});

// Only a mouse or the keyboard tries a move out. After a tap it would look chosen.
document.addEventListener("pointermove", ({ target, pointerType }) => {
  if (pointerType === "mouse") tryOut(target.closest("[data-move], [data-draft]"));
});

document.addEventListener("focusin", ({ target }) => {
  if (!target.matches(SPOTS)) return;
  makeTabStop(target);
  if (target.matches(":not([data-pick]):focus-visible")) tryOut(target);
});

document.addEventListener("input", ({ target }) => {
  if (target.id !== "move") return;
  dropDrafts();
  pick(null);
});
