// Offers the browser's time zone, if it is not the one that is set.
"use strict";

const offer = document.getElementById("browsers-zone");
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zone && zone !== offer.dataset.current) {
  const button = offer.querySelector("button");
  button.value = zone;
  button.textContent = `Use this device's zone, ${zone}`;
  offer.hidden = false;
}
