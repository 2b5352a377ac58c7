// Keeps the figures and progress bars current. It never reloads: a form may be half filled in.

const POLL_MS = 2000;

async function poll() {
  if (!document.hidden) {
    // The server may be restarting: the next poll tries again.
    const response = await fetch(document.getElementById("running").dataset.url).catch(() => null);
    if (response?.ok && !response.redirected) {
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      for (const part of [...page.body.children]) document.getElementById(part.id).replaceWith(part);
    }
  }
  setTimeout(poll, POLL_MS);
}

setTimeout(poll, POLL_MS);
