for (const all of document.querySelectorAll("[data-ticks-all]")) {
  all.addEventListener("change", () => {
    for (const box of all.form.querySelectorAll("[name=concern], [name=item]")) box.checked = all.checked;
  });
}

// In a large company a list holds only the nearest colleagues, and this finds the others.
for (const list of document.querySelectorAll("select[data-search]")) {
  const nearest = [...list.options];
  const box = Object.assign(document.createElement("input"), { type: "search", placeholder: list.dataset.hint });
  box.ariaLabel = list.dataset.hint;
  list.after(box);
  // Enter would press the form's first button, and hand work to whoever is showing.
  box.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  box.addEventListener("input", async () => {
    const words = box.value.trim();
    if (!words) return list.replaceChildren(...nearest);
    const { results } = await (await fetch(`${list.dataset.search}?${new URLSearchParams({ q: words })}`)).json();
    if (words !== box.value.trim()) return;
    list.replaceChildren(nearest[0], ...results.map((each) => new Option(each.label, each.id)));
    list.selectedIndex = results.length === 1 ? 1 : 0;
  });
}
