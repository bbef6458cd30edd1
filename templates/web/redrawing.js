// Brings a board's page in line with a newer one, and disturbs no finger, focus or draft.
"use strict";

// A form gets a new name each time that it is drawn, which is no change.
const contentOf = (part) => part.innerHTML.replaceAll(/name="once" value="\w+"/g, "");
// Each part as the server last sent it.
const served = new Map(all("[data-part]").map((part) => [part.id, contentOf(part)]));
let tallest = 0; // Of the pictures so far, as a share of their width.

function redraw(page, { hasMoved = false, isReplay = false } = {}) {
  const [main, focused] = [one("main"), document.activeElement];
  replaceParts(page);
  delete main.dataset.wait;
  Object.assign(main.dataset, one("main", page).dataset);
  one(".account")?.replaceWith(one(".account", page));
  document.title = page.title;
  history.replaceState(null, "", main.dataset.address);
  prepare();
  if (hasMoved || !focused.isConnected || focused.id === "picture") moveFocusOn(focused, { hasMoved, isReplay });
  const [headline, ...news] = all(".headline span, .news, .offer p, .new-chat, .hint").map((part) => part.innerText);
  const words = [`${headline}.`, ...news].join(" ");
  if (one("#announcer").textContent !== words) one("#announcer").textContent = words;
}

function replaceParts(page) {
  const isSamePicture = served.get("picture") === contentOf(one("#picture", page));
  if (!isSamePicture) earlierPictures.length = 0;
  for (const part of all("[data-part]", page)) {
    const old = document.getElementById(part.id);
    if (served.get(part.id) === contentOf(part)) continue;
    served.set(part.id, contentOf(part));
    // A move half picked and a message half written outlast an update that leaves them valid.
    const kept = isSamePicture ? "#move-form, #chat-form" : "#chat-form";
    const [form, twin] = [one(kept, old), one(kept, part)];
    if (form && twin && form.dataset.writer === twin.dataset.writer) {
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
  keepRoom();
  const [list, links] = [one(".moves"), all(".moves a")];
  const current = one(".moves [aria-current]") ?? links[0];
  for (const link of links) link.tabIndex = link === current ? 0 : -1;
  if (current) list.scrollTop = current.offsetTop - list.clientHeight / 2;
  const draft = drafts()?.getItem(one("#chat-form")?.dataset.writer);
  if (draft && !one("#chat").value) one("#chat").value = draft;
  reportRead();
}

// A picture may lose a row of buttons, as in a preview. Its room stays, so that nothing under it moves up.
function keepRoom() {
  const { width, height } = one("#picture").getBoundingClientRect();
  tallest = Math.max(tallest, height / width);
  one(".stage").style.aspectRatio = 1 / tallest;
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
  drafts()?.setItem(one("#chat-form").dataset.writer, one("#chat").value);
}

// What was typed during a slow save stays.
function clearDraft(sent) {
  const chat = one("#chat");
  if (!chat) return;
  if (chat.value.startsWith(sent)) chat.value = chat.value.slice(sent.length);
  keepDraft();
}

function reportRead() {
  const line = one("[data-read]");
  if (!line || document.hidden) return;
  const { read, key, to } = line.dataset;
  delete line.dataset.read;
  fetch(read, { method: "POST", body: new URLSearchParams({ key, to }) }).catch(() => {});
}
