// The upload box names its file and refuses an oversized one unsent.
(() => {
  document.addEventListener("change", ({ target }) => {
    if (!target.matches("[data-largest]")) return;
    const [file] = target.files;
    const [label] = target.labels;
    label.dataset.prompt ??= label.textContent;
    label.textContent = file?.name ?? label.dataset.prompt;
    target.setCustomValidity(file?.size > target.dataset.largest ? target.dataset.tooLarge : "");
    if (file) target.reportValidity();
  });
})();
