// The pages work without this script. It adds the live inbox, local times, search and confirmations.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function localize(within) {
  const format = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" });
  for (const time of all("time", within)) {
    time.title = time.textContent;
    time.textContent = format.format(new Date(time.dateTime));
  }
  // The server says how long is left, since this device's clock may be wrong.
  for (const badge of all("[data-left]", within)) badge.dataset.ends = Date.now() + badge.dataset.left * 1000;
}

function countDown() {
  for (const badge of all("[data-ends]")) {
    const left = Math.round((badge.dataset.ends - Date.now()) / 1000);
    badge.textContent = left > 0 ? `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")} left` : "expired";
  }
}

// A card that is no longer pending stays in its place, so that no other one slides under a finger.
function settle(card) {
  card.classList.add("settled");
  for (const control of all("button, input", card)) control.disabled = true;
  for (const badge of all("[data-ends]", card)) {
    delete badge.dataset.ends;
    Object.assign(badge, { className: "badge", textContent: "no longer pending" });
  }
}

async function refresh(inbox) {
  const state = document.getElementById("inbox-state");
  try {
    const response = await fetch("/console/approvals", { signal: AbortSignal.timeout(10000) });
    if (!response.ok) throw new Error(response.status === 401 ? "Signed out: reload the page" : "The service cannot list approvals");
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const card of all(".card", inbox)) if (!fresh.getElementById(card.id)) settle(card);
    for (const card of all(".card", fresh).filter((card) => !document.getElementById(card.id))) {
      inbox.lastElementChild.before(card);
      localize(card);
    }
    const pending = all(".card:not(.settled)", inbox).length;
    document.title = `${pending ? `(${pending}) ` : ""}Approvals · pdp`;
    setText(state, `Live · ${pending} waiting`);
  } catch (error) {
    setText(state, `Not live. ${error.name === "Error" ? error.message : "The service is out of reach"}.`);
  }
  countDown();
  setTimeout(refresh, 2000, inbox);
}

// A screen reader speaks a status whenever it is written.
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function searchTools(form) {
  const search = form.elements.search, rows = all("tbody tr", form), tickAll = document.getElementById("tick-all");
  const filter = () => {
    for (const row of rows) {
      row.hidden = !row.dataset.search.toLowerCase().includes(search.value.trim().toLowerCase());
      // A change in bulk must not reach a tool that is out of sight.
      if (row.hidden) for (const box of all("input", row)) box.checked = false;
    }
    document.getElementById("no-tools").hidden = rows.some((row) => !row.hidden);
  };
  search.addEventListener("input", filter);
  tickAll?.addEventListener("change", () => {
    for (const box of all("tbody tr:not([hidden]) input", form)) box.checked = tickAll.checked;
  });
  filter();
}

// Typing that begins on the text as it was served, not on one that the browser put back, begins at the latest version.
function followLatest(notice) {
  const text = document.getElementById("text");
  text.addEventListener("beforeinput", () => {
    if (text.value !== text.defaultValue) return;
    const address = new URL(location);
    address.searchParams.set("version", (text.form.elements.version.value = notice.dataset.version));
    history.replaceState(null, "", address);
    notice.remove();
  }, { once: true });
}

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

localize(document);
countDown();
setInterval(countDown, 1000);
for (const notice of all("#newer")) followLatest(notice);
for (const form of all("#tools")) searchTools(form);
for (const inbox of all("#inbox")) {
  // The next card now stands where the decided one was, and must not get the second half of a double tap.
  inbox.inert = document.querySelector(".notice") !== null;
  setTimeout(() => (inbox.inert = false), 700);
  refresh(inbox);
}
