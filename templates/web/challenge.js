// Another game is another page, so its link takes along who was to play.
"use strict";

const form = document.querySelector("form.challenge");
document.querySelector(".picker nav").addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link) return;
  const address = new URL(link.href);
  const chosen = new FormData(form);
  address.searchParams.set("opponent", chosen.get("opponent") || chosen.get("userid").trim());
  for (const name of ["others", "first"]) {
    if (chosen.has(name)) address.searchParams.set(name, chosen.get(name));
  }
  link.href = address;
});
