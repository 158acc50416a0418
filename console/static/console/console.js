for (const all of document.querySelectorAll("[data-ticks-all]")) {
  all.addEventListener("change", () => {
    for (const box of all.form.querySelectorAll("[name=concern]")) box.checked = all.checked;
  });
}
