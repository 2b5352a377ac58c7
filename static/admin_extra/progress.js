// Keeps the progress bars current, and reloads the list when a run starts or ends.

const POLL_MS = 1000;

// A reload would cancel the navigation that is under way.
let leavingSince = -Infinity;
const isLeaving = () => performance.now() - leavingSince < 10 * POLL_MS;
addEventListener("beforeunload", () => (leavingSince = performance.now()));

async function poll() {
  const shown = document.getElementById("training-progress");
  if (!document.hidden) {
    // The server may be restarting: the next poll tries again.
    const response = await fetch(shown.dataset.url).catch(() => null);
    const text = response?.ok && (await response.text());
    if (text && !isLeaving()) {
      const page = new DOMParser().parseFromString(text, "text/html");
      const fresh = page.getElementById(shown.id);
      // With no panel in the answer, the login has expired; the reload asks for it.
      if (fresh?.dataset.runs !== shown.dataset.runs) return location.reload();
      shown.replaceWith(fresh);
    }
  }
  setTimeout(poll, POLL_MS);
}

setTimeout(poll, POLL_MS);
