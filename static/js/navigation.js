// Makes htmx's page swaps behave like navigation: error pages, focus, scroll and the Back button.
(() => {
  const SNAPSHOTS = "htmx-history-cache";
  const isNavigation = (detail) => detail.target === document.body;

  // htmx keeps snapshots of pages in this tab. They must not outlive their viewer's login.
  function forgetOtherViewers() {
    const viewer = document.getElementById("main").dataset.viewer;
    if (sessionStorage.getItem("viewer") !== viewer) sessionStorage.removeItem(SNAPSHOTS);
    sessionStorage.setItem("viewer", viewer);
  }

  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (!isNavigation(detail)) return;
    // A login can lead on to a page with styles of its own, such as the admin.
    detail.shouldSwap = detail.serverResponse.includes("data-viewer=");
    if (detail.shouldSwap) detail.isError = false;
    else if (detail.xhr.status < 300) location.assign(detail.xhr.responseURL);
  });

  document.addEventListener("htmx:afterSwap", ({ detail, target }) => {
    if (target !== document.body || !detail.xhr) return;
    forgetOtherViewers();
    scrollTo(0, 0);
    const first = document.querySelector("[aria-invalid=true], [autofocus]") ?? document.getElementById("main");
    first.focus({ preventScroll: first.id === "main" });
  });

  // Snapshots are markup, so what was typed, ticked and scrolled has to be written into it.
  document.addEventListener("htmx:beforeHistorySave", () => {
    for (const input of document.querySelectorAll("main :is(.filters, [role=search]) input")) {
      input.defaultValue = input.value;
      input.defaultChecked = input.checked;
    }
    for (const option of document.querySelectorAll("option")) option.defaultSelected = option.selected;
    for (const rail of document.querySelectorAll(".row > ul")) rail.dataset.left = rail.scrollLeft;
  });

  document.addEventListener("htmx:historyRestore", () => {
    forgetOtherViewers();
    for (const rail of document.querySelectorAll("[data-left]")) rail.scrollLeft = rail.dataset.left;
  });

  forgetOtherViewers();
})();
