// Offers the browser's time zone, if it is not the one that is set.
"use strict";

const offer = document.getElementById("browsers-zone");
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zone && zone !== offer.dataset.current) {
  offer.querySelector("button").value = offer.querySelector("b").textContent = zone;
  offer.hidden = false;
}
