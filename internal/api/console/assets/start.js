// Shows the first verdict as it arrives, and leaves the rest of the page, with its token, as it is.
async function awaitVerdict() {
  try {
    const response = await fetch("/console/start", { signal: AbortSignal.timeout(10000) });
    const verdict = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("verdict");
    if (verdict) return document.getElementById("waiting").replaceWith(verdict);
  } catch {
    // The next round tries again.
  }
  setTimeout(awaitVerdict, 2000);
}

if (document.getElementById("waiting")) setTimeout(awaitVerdict, 2000);
