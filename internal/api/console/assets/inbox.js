// Decides a call without leaving the inbox, so that the scroll position and the reasons typed on other cards stay.
"use strict";

async function decideInPlace(form, button) {
  const card = form.closest(".card"), body = new URLSearchParams(new FormData(form, button));
  body.set("inPlace", "true");
  // Unlike disabling the buttons, this leaves the focus where it is.
  form.ariaBusy = "true";
  let answer = new Document();
  try {
    const response = await fetch(form.action, { method: "POST", body, signal: AbortSignal.timeout(30000) });
    answer = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    // The notice below says so.
  }
  form.ariaBusy = null;
  for (const old of all(".notice", card)) old.remove();
  const notices = all("main > .notice", answer), outcome = answer.querySelector(".outcome");
  if (!outcome && !notices.length) {
    notices.push(Object.assign(document.createElement("p"), {
      className: "notice deny", role: "alert", textContent: "The service did not answer. If this call stays pending, try again.",
    }));
  }
  form.after(...notices);
  if (!outcome) return;
  // The outcome takes the room of the buttons, so no other card slides under a finger.
  outcome.style.minHeight = `${form.offsetHeight}px`;
  const hadFocus = form.contains(document.activeElement) || document.activeElement === document.body;
  form.replaceWith(outcome);
  localize(outcome);
  card.querySelector(".heading .badge").replaceWith(answer.querySelector(".card .heading .badge"));
  card.classList.add("settled", "decided");
  if (hadFocus) outcome.focus({ preventScroll: true });
}

document.getElementById("inbox").addEventListener("submit", (event) => {
  if (!event.target.closest(".card")) return;
  event.preventDefault();
  if (!event.target.ariaBusy) decideInPlace(event.target, event.submitter);
});
