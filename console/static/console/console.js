for (const all of document.querySelectorAll("[data-ticks-all]")) {
  all.addEventListener("change", () => {
    for (const box of all.form.querySelectorAll("[name=concern], [name=item]")) box.checked = all.checked;
  });
}
