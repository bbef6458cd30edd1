// Hands a move's public link to the device's share sheet, or else to the clipboard.
"use strict";

async function share(link) {
  if (navigator.share) return navigator.share({ title: link.dataset.title, url: link.href });
  await navigator.clipboard.writeText(link.href);
  link.style.minWidth = `${link.offsetWidth}px`;
  one("#announcer").textContent = link.textContent = "Link copied";
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("#share");
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  // Where the device offers neither, the link is followed, and can be copied from the address bar.
  share(link).catch((error) => error.name === "AbortError" || location.assign(link.href));
});
