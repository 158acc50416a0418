const POLL_MS = 1200;
const TOAST_MS = 3500;

const chat = document.querySelector(".chat");
const list = chat.querySelector(".messages");
const toastBox = chat.querySelector(".toast");
const reply = chat.querySelector(".reply input");
const token = document.querySelector("[name=csrfmiddlewaretoken]").value;
const drawn = new Map();
let drawnSteps;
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

// The guide's answer: its button is marked, and its form is filled in once, for the visitor to change or send.
function suggest(answer) {
  for (const button of list.querySelectorAll(".suggested")) button.classList.remove("suggested");
  const button = [...list.querySelectorAll("[data-control]")].findLast((each) => {
    const value = JSON.parse(each.dataset.control)[1];
    return answer.do && [value.do, value.of].includes(answer.do);
  });
  button?.classList.add("suggested");
  const form = button?.closest(".fields");
  if (!form || form.dataset.isFilled || JSON.parse(button.dataset.control)[1].of) return;
  form.dataset.isFilled = true;
  for (const field of form.querySelectorAll("[name]")) field.value ||= answer[purposeOf(field)] ?? "";
  button.scrollIntoView({ block: "nearest" });
}

function purposeOf(field) {
  return field.name.split("_")[0];
}

// When the session has ended, loading the page again leads to the login and back.
async function call(address, options) {
  const response = await fetch(address, options);
  if (!response.redirected && response.status !== 403) return { ok: response.ok, ...(await response.json()) };
  location.reload();
  return new Promise(() => {});
}

async function refresh() {
  const request = ++latestRequest;
  const { messages, unread, steps, suggested } = await call(chat.dataset.news + location.search);
  if (request !== latestRequest) return;
  show(messages);
  suggest(suggested);
  if (steps !== drawnSteps) document.querySelector(".steps").innerHTML = drawnSteps = steps;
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

// Resolves to whether it was taken.
async function post(address, fields) {
  const options = { method: "POST", headers: { "X-CSRFToken": token }, body: new URLSearchParams(fields) };
  const answer = await call(address, options).catch(offline);
  if (answer?.toast) toast(answer.toast);
  if (answer) refresh().catch(offline);
  return Boolean(answer?.ok);
}

// A button in a form sends that form's fields along.
list.addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  const fields = [...(target.closest(".fields")?.querySelectorAll("[name]") ?? [])];
  const filled = Object.fromEntries(fields.map((field) => [purposeOf(field), field.value]));
  post(chat.dataset.press, { message: target.closest("li").id, control: target.dataset.control, ...filled });
});

chat.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { target: form, submitter } = event;
  const fields = new FormData(form, submitter);
  if (submitter) submitter.disabled = true;
  const wasTaken = await post(form.action, fields);
  if (submitter) submitter.disabled = false;
  if (wasTaken && form.contains(reply) && reply.value === fields.get("text")) {
    reply.value = "";
    sessionStorage.removeItem(location.pathname);
  }
});

// What is typed outlasts a login.
if (reply) {
  reply.value = sessionStorage.getItem(location.pathname) ?? "";
  reply.addEventListener("input", () => sessionStorage.setItem(location.pathname, reply.value));
}

document.querySelector(".cast [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
poll();
