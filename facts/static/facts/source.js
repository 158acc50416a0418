// Proposes a Bitable's mapping as its link is pasted, and previews its rows as the mapping is edited.
document.addEventListener("DOMContentLoaded", () => {
  const panel = document.getElementById("table-preview");
  if (!panel) return;
  const form = panel.closest("form");
  const mapping = document.getElementById("columns-group");
  const field = (name) => form.elements[`columns-0-${name}`];
  const address = () => (form.elements.address?.value ?? panel.dataset.address).trim();
  let latest, pause;
  // Whether the mapping is only our guess, which another link may replace.
  let isGuess = false;

  async function refresh() {
    latest?.abort();
    panel.hidden = !mapping || !/^https:\/\/[^/]+\/(base|wiki)\//.test(address());
    if (panel.hidden) return;
    const kind = form.elements.kind;
    if (kind && kind.value !== "bitable") {
      kind.value = "bitable";
      kind.dispatchEvent(new Event("change", { bubbles: true }));
    }
    const body = new FormData(form);
    body.set("address", address());
    if (isGuess) ["title", "owner", "due", "status"].forEach((name) => body.delete(field(name).name));
    if (!panel.children.length) panel.textContent = panel.dataset.waiting;
    const { signal } = (latest = new AbortController());
    try {
      const answer = await (await fetch(panel.dataset.url, { method: "POST", body, signal })).json();
      panel.innerHTML = answer.html;
      for (const [name, value] of Object.entries(answer.proposed ?? {})) {
        field(name)[typeof value === "boolean" ? "checked" : "value"] = value;
        isGuess = true;
      }
    } catch {
      if (!signal.aborted) panel.textContent = panel.dataset.failed;
    }
  }

  mapping?.querySelectorAll("input[type=text]").forEach((input) => input.setAttribute("list", "table-columns"));
  mapping?.addEventListener("input", () => {
    isGuess = false;
    latest?.abort();
  });
  mapping?.addEventListener("change", refresh);
  form.elements.address?.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(refresh, 400);
  });
  refresh();
});
