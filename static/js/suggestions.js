// Works the list under a search field (parts/finder.html) as an ARIA combobox.
(() => {
  const isField = (element) => element.matches?.("[role=combobox]");
  const listOf = (field) => document.getElementById(field.getAttribute("aria-controls"));
  const activeIn = (field) => listOf(field).querySelector("[aria-selected=true]");

  function activate(field, option) {
    activeIn(field)?.removeAttribute("aria-selected");
    field.removeAttribute("aria-activedescendant");
    if (!option) return;
    option.setAttribute("aria-selected", "true");
    option.scrollIntoView({ block: "nearest" });
    field.setAttribute("aria-activedescendant", option.id);
  }

  function close(field) {
    activate(field, null);
    listOf(field).replaceChildren();
    field.setAttribute("aria-expanded", "false");
  }

  // The field itself is a stop on the way round, so that Enter can search for what was typed.
  function step(field, by) {
    const stops = [null, ...listOf(field).querySelectorAll("a")];
    activate(field, stops.at((stops.indexOf(activeIn(field)) + by) % stops.length));
  }

  document.addEventListener("keydown", (event) => {
    const { target: field, key } = event;
    if (!isField(field) || event.isComposing) return;
    const isOpen = field.getAttribute("aria-expanded") === "true";
    if (key === "ArrowDown" && !isOpen) field.dispatchEvent(new Event("input"));
    else if (key === "ArrowDown" || key === "ArrowUp") step(field, key === "ArrowDown" ? 1 : -1);
    else if (key === "Enter" && activeIn(field)) activeIn(field).click();
    else if (key === "Escape" && isOpen) close(field);
    else return;
    event.preventDefault();
  });

  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    const field = detail.requestConfig.elt;
    if (isField(field) && field !== document.activeElement) detail.shouldSwap = false;
  });

  document.addEventListener("htmx:afterSwap", ({ target, detail }) => {
    if (!target.matches(".suggestions")) return;
    const field = detail.requestConfig.elt;
    field.removeAttribute("aria-activedescendant");
    field.setAttribute("aria-expanded", target.childElementCount > 0);
  });

  document.addEventListener("input", ({ target }) => isField(target) && activate(target, null));
  document.addEventListener("focusout", ({ target }) => isField(target) && listOf(target) && close(target));
  // The field keeps the focus, or the list would close before the click arrived.
  document.addEventListener("mousedown", (event) => event.target.closest(".suggestions") && event.preventDefault());
  // Leaving the field is no change of filters.
  document.addEventListener("change", (event) => isField(event.target) && event.stopPropagation(), true);
  document.addEventListener("htmx:historyRestore", () => document.querySelectorAll("[role=combobox]").forEach(close));
})();
