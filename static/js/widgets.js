// The "Why this?" sheet, the rows' arrows and chips, copying, and notes for the eye and the ear.
(() => {
  const byId = (id) => document.getElementById(id);

  // Everything outside a modal dialog is inert, so the notes move in while it is open.
  document.addEventListener("htmx:afterSwap", ({ target }) => {
    if (target.id !== "sheet") return;
    byId("toasts").replaceChildren();
    byId("dialog").append(byId("toasts"));
    byId("dialog").showModal();
  });

  function tidy() {
    byId("toasts").replaceChildren();
    document.body.append(byId("toasts"));
    byId("sheet").replaceChildren();
  }

  document.addEventListener("close", ({ target }) => target.isConnected && tidy(), true);
  document.addEventListener("htmx:historyRestore", ({ detail }) => {
    if (detail.cacheMiss) return;
    byId("dialog").removeAttribute("open");
    tidy();
  });

  document.addEventListener("click", ({ target }) => {
    if (target.id === "dialog") target.close();
    const arrow = target.closest("[data-scroll]");
    const rail = arrow?.closest(".row").querySelector(".rail");
    rail?.scrollBy({ left: arrow.dataset.scroll * rail.clientWidth * 0.8, behavior: "smooth" });
  });

  document.addEventListener("click", async ({ target }) => {
    if (!target.dataset.copy) return;
    const source = byId(target.dataset.copy);
    getSelection().selectAllChildren(source);
    // A site on a home network has no HTTPS, and so no clipboard API.
    const copied = navigator.clipboard
      ? await navigator.clipboard.writeText(source.textContent).then(() => true, () => false)
      : document.execCommand("copy");
    byId("announcer").textContent = target.textContent = copied ? "Copied" : "Selected";
  });

  // On a phone the chips run off the screen, where a chosen one would steer the list unseen.
  document.addEventListener("htmx:load", ({ target }) => {
    for (const chips of target.querySelectorAll(".chips")) {
      const chosen = chips.querySelector("label:has(:checked), [aria-current]");
      if (chosen) chips.scrollLeft = chosen.offsetLeft - (chips.clientWidth - chosen.offsetWidth) / 2;
    }
  });

  // Results change away from the focus, where a screen reader would not notice.
  document.addEventListener("htmx:afterSwap", ({ target }) => {
    if (target.id === "results") byId("announcer").textContent = target.querySelector("[data-announce]")?.textContent;
  });

  document.addEventListener("animationend", ({ animationName, target }) => {
    if (animationName === "toast-out") target.remove();
  });
})();
