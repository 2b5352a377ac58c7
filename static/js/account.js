// The upload box names its file and refuses an oversized one unsent; secrets can be copied.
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

  document.addEventListener("click", async ({ target }) => {
    if (!target.matches("[data-copy]")) return;
    const secret = document.getElementById(target.dataset.copy);
    getSelection().selectAllChildren(secret);
    // Browsers offer the clipboard only over HTTPS and on localhost.
    await navigator.clipboard?.writeText(secret.textContent);
    target.textContent = navigator.clipboard ? "Copied" : "Selected";
  });
})();
