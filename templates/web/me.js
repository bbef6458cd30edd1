// Draws the list of boards anew on coming back to it, and now and then while it is in sight.
"use strict";

async function refresh() {
  if (document.hidden) return;
  const answer = await fetch(location.pathname).catch(() => null);
  if (answer?.redirected) return location.reload();
  if (!answer?.ok) return;
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  const [old, main] = [document, page].map((each) => each.querySelector("main"));
  // A form gets a new name each time that it is drawn, which is no change.
  for (const name of main.querySelectorAll("[name=once]")) name.value = old.querySelector("[name=once]").value;
  if (old.isEqualNode(main)) return;
  const focused = document.activeElement.href;
  old.replaceWith(main);
  document.title = page.title;
  [...main.querySelectorAll("a")].find((link) => link.href === focused)?.focus({ preventScroll: true });
}

document.addEventListener("visibilitychange", refresh);
setInterval(refresh, 20_000);
