for (const button of document.querySelectorAll(".file button")) {
  const label = button.textContent;
  const sample = button.closest(".file").querySelector("pre");
  button.hidden = false;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(sample.textContent + "\n");
    } catch {
      // A page that is served without HTTPS may not write to the clipboard.
      getSelection().selectAllChildren(sample);
      document.execCommand("copy");
    }
    button.textContent = button.dataset.done;
    setTimeout(() => (button.textContent = label), 1500);
  });
}

// Paper cannot scroll, so what is wider than the page's 170 mm is printed smaller.
const PRINTED_WIDTH = 620;
addEventListener("beforeprint", () => {
  for (const wide of document.querySelectorAll(".wide, .formula")) {
    wide.style.width = "min-content";
    wide.style.maxWidth = "none";
    wide.style.setProperty("--fit", Math.min(1, PRINTED_WIDTH / wide.scrollWidth));
    wide.style.width = wide.style.maxWidth = "";
  }
});
