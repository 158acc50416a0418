const POLL_MS = 1200;
const TOAST_MS = 3500;

const chat = document.querySelector(".chat");
const list = chat.querySelector(".messages");
const toastBox = chat.querySelector(".toast");
const token = document.querySelector("[name=csrfmiddlewaretoken]").value;
const drawn = new Map();
let toastTimer;
let latestRequest = 0;

function toast({ type, content }) {
  Object.assign(toastBox, { className: `toast ${type}`, textContent: content, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toastBox.hidden = true), TOAST_MS);
}

// Only what has changed is drawn again, so what is being typed on a card stays.
function show(messages) {
  const isFirstDraw = drawn.size === 0;
  const wasAtTheEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 2;
  let newest;
  for (const { id, html } of messages) {
    if (!drawn.has(id)) newest = list.appendChild(Object.assign(document.createElement("li"), { id }));
    if (drawn.get(id) !== html) document.getElementById(id).innerHTML = html;
    drawn.set(id, html);
  }
  if (newest) list.scrollTo({ top: newest.offsetTop, behavior: isFirstDraw ? "instant" : "smooth" });
  else if (wasAtTheEnd) list.scrollTop = list.scrollHeight;
}

async function refresh() {
  const request = ++latestRequest;
  const { messages, unread } = await (await fetch(chat.dataset.news)).json();
  if (request !== latestRequest) return;
  show(messages);
  for (const mark of document.querySelectorAll("[data-unread]")) {
    const count = unread[mark.dataset.unread];
    Object.assign(mark, { textContent: count, hidden: !count });
  }
}

function offline() {
  toast({ type: "error", content: chat.dataset.offline });
}

async function poll() {
  if (!document.hidden) await refresh().catch(offline);
  setTimeout(poll, POLL_MS);
}

async function post(address, fields) {
  const body = new URLSearchParams(fields);
  const answer = await (await fetch(address, { method: "POST", headers: { "X-CSRFToken": token }, body })).json();
  if (answer.toast) toast(answer.toast);
  await refresh();
}

// A button in a form sends that form's fields along, each under the start of its name.
list.addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  const fields = [...(target.closest(".fields")?.querySelectorAll("[name]") ?? [])];
  const filled = Object.fromEntries(fields.map(({ name, value }) => [name.split("_")[0], value]));
  post(chat.dataset.press, { message: target.closest("li").id, control: target.dataset.control, ...filled }).catch(offline);
});

chat.addEventListener("submit", (event) => {
  event.preventDefault();
  post(event.target.action, new FormData(event.target, event.submitter)).catch(offline);
  event.target.reset();
});

document.querySelector(".cast [aria-current]").scrollIntoView({ block: "nearest", inline: "center" });
poll();
