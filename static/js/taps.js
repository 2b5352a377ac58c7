// Keeps taps dependable: focus stays put, a failure is announced, and Back shows the latest state.
(() => {
  const latestButtons = new Map();
  const filmOf = (form) => form.id.split("-")[1];
  const currentViewer = () => document.getElementById("main").dataset.viewer;
  let viewer = currentViewer();
  let refocus = null;

  // A tap may wait in a queue while the answer to an earlier one replaces its button.
  document.addEventListener("htmx:configRequest", ({ detail }) => {
    const button = detail.triggeringEvent?.submitter;
    if (!button || !detail.elt.matches(".taps")) return;
    for (const name of ["tap", "stars", "score"]) detail.formData.delete(name);
    detail.formData.set(button.name, button.value);
  });

  document.addEventListener("htmx:beforeSwap", ({ detail: { target } }) => {
    const focused = document.activeElement;
    if (target.matches(".taps") && (target.contains(focused) || focused.closest(".toast"))) {
      refocus = () => {
        const same = target.querySelector(`[data-key="${focused.dataset.key}"]`);
        (same ?? target.querySelector("button")).focus({ preventScroll: true });
      };
    } else if (target.id === "more" && target.contains(focused)) {
      const last = target.previousElementSibling;
      refocus = () => last.nextElementSibling?.querySelector("a, button")?.focus();
    }
  });

  document.addEventListener("htmx:afterSwap", ({ target }) => {
    if (target.id === "toasts" || target.id === "liked") return;
    refocus?.();
    refocus = null;
    const buttons = target.matches(".taps") && target.querySelector(".buttons");
    if (buttons) latestButtons.set(filmOf(target), buttons.innerHTML);
    if (viewer !== currentViewer()) latestButtons.clear();
    viewer = currentViewer();
  });

  document.addEventListener("htmx:historyRestore", ({ detail }) => {
    if (detail.cacheMiss) return;
    for (const [film, markup] of latestButtons) {
      const buttons = document.querySelector(`#card-${film} .buttons`);
      if (buttons) buttons.innerHTML = markup;
    }
  });

  // A filter or a shuffle may have taken the card away, so its Undo goes as a plain form.
  document.addEventListener("htmx:targetError", ({ target }) => target.matches(".toast form") && target.submit());

  function announceFailure({ detail: { elt, xhr, requestConfig } }) {
    if (elt.closest("[data-background]")) return;
    const loggedOut = xhr.status === 401;
    const outcome = requestConfig.verb === "get" ? "That did not load." : "That was not saved.";
    const causes = {
      0: "The site cannot be reached.",
      401: "Your login has expired.",
      403: "This page is out of date, so reload it.",
    };
    const toast = document.getElementById("failure").content.firstElementChild.cloneNode(true);
    toast.querySelector("p").textContent = `${outcome} ${causes[xhr.status] ?? "Please try again."}`;
    const login = toast.querySelector("a");
    login.hidden = !loggedOut;
    login.href += `?next=${encodeURIComponent(location.pathname + location.search)}`;
    document.getElementById("toasts").replaceChildren(toast);
  }

  document.addEventListener("htmx:sendError", announceFailure);
  document.addEventListener("htmx:timeout", announceFailure);
  document.addEventListener("htmx:afterRequest", (event) => {
    // A request that was replaced by a newer one has no status, and is no failure.
    if (event.detail.failed && event.detail.xhr.status) announceFailure(event);
  });
})();
