// Works out each of a board's rolls from its seed, by the formula on the page. It sends nothing.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const counted = (count, word) => `${count} ${word}${count === 1 ? "" : "s"}`;

function say(id, text, kind = "") {
  Object.assign(document.getElementById(id), { textContent: text, className: `verdict ${kind}` });
}

async function sha256(text) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return [...new Uint8Array(digest)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

// Both sides of the comparison are multiplied by 2^256, so that nothing is rounded.
async function roll(seed, number, outcomes) {
  const total = outcomes.reduce((sum, { weight }) => sum + weight, 0n);
  const point = BigInt(`0x${await sha256(`${seed}:${number}`)}`) * total;
  let sum = 0n;
  return outcomes.find(({ weight }) => (sum += weight) << 256n > point).words;
}

function readOutcomes(list) {
  const read = (item) => {
    const [words, text, weight] = [...item.children].map((part) => part.textContent);
    return { words, text, weight: BigInt(weight) };
  };
  return all("li", list).map(read).sort((a, b) => (a.text < b.text ? -1 : 1));
}

async function readSeed(line) {
  const [given, workedOut] = all("code", line);
  const text = given.textContent;
  const fingerprint = await sha256(text);
  workedOut.textContent = fingerprint;
  workedOut.parentElement.hidden = false;
  return { text, fingerprint, rollsBefore: Number(text.split("+")[1] ?? 0), hasRolled: false };
}

async function checkRolls(seeds) {
  const [lists, rows] = [all(".outcomes").map(readOutcomes), all("#rolls tbody tr")];
  const wrong = [];
  let checked = 0;
  for (const [index, row] of rows.entries()) {
    const [number, [, played, result, list]] = [index + 1, row.cells];
    const seed = seeds.findLast(({ rollsBefore }) => rollsBefore < number);
    if (!seed) continue;
    seed.hasRolled = true;
    checked += 1;
    const due = await roll(seed.text, number, lists[list.textContent - 1]);
    const isRight = due === played.textContent;
    result.textContent = `${due} ${isRight ? "✓" : "✗ differs"}`;
    row.classList.toggle("wrong", !isRight);
    if (!isRight) wrong.push(number);
  }
  report(rows.length, checked, wrong);
}

function report(total, checked, wrong) {
  if (wrong.length) {
    const count = `${wrong.length} of ${counted(checked, "roll")} ${wrong.length > 1 ? "differ" : "differs"}`;
    say("verdict", `The check fails: ${count} from what the seed gives, starting with roll ${wrong[0]}.`, "wrong");
  } else if (checked < total) {
    const rest = checked ? ` The seed gives the other ${checked}.` : "";
    say("verdict", `${counted(total - checked, "roll")} came before the seed, as on an imported board, and cannot be checked.${rest}`);
  } else if (total) {
    say("verdict", `Every roll follows from the seed. Your device has worked out ${counted(total, "roll")}.`, "right");
  } else {
    say("verdict", "Nothing was rolled on this board.");
  }
}

// Each seed that has rolled must have been promised, or a server could add one and call it a restore.
function compare(seeds, pasted) {
  // A mail client may have wrapped and quoted the line, or put invisible marks into it.
  const text = pasted.normalize("NFKC").toLowerCase().replace(/[\s>\p{Pd}\p{Cf}]/gu, "");
  const promised = seeds.filter(({ fingerprint }) => text.includes(fingerprint));
  const rest = promised.reduce((left, { fingerprint }) => left.replaceAll(fingerprint, " "), text);
  if (!text) return ["Until you compare it, nothing shows that this is the seed that was promised."];
  if (seeds.some((seed) => text.includes(seed.text))) {
    return ["That holds the seed itself, so it was written after the end. Use the board's first mail."];
  }
  if (/[0-9a-f]{64}/.test(rest)) {
    return ["The check fails: that is not the fingerprint of this board's seed. Make sure that the mail is this board's.", "wrong"];
  }
  if (!promised.length) return ["That holds no whole fingerprint, which has 64 characters from 0 to 9 and a to f."];
  if (seeds.some((seed) => seed.hasRolled && !promised.includes(seed))) {
    return ["That fits one seed, but another has rolled too. Paste the fingerprints from the first mail and from the mail of each restore. If you were told of no restore, the check fails."];
  }
  return ["It matches, so the seed is the one that was promised.", "right"];
}

async function check() {
  if (!crypto.subtle) {
    say("verdict", "Nothing has been checked: a browser works out SHA-256 only on a page that comes by HTTPS, and this one does not. You can follow the formula below by hand.");
    return;
  }
  say("verdict", "Checking…");
  const seeds = await Promise.all(all(".seed").map(readSeed));
  await checkRolls(seeds);
  const field = document.getElementById("promised");
  const update = () => say("comparison", ...compare(seeds, field.value));
  field.addEventListener("input", update);
  update();
  document.getElementById("comparing").hidden = false;
}

check().catch((error) => say("verdict", `The check could not be finished: ${error.message}`, "wrong"));
