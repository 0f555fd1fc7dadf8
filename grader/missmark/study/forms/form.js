// Sends what is typed to Python, shows the HTML that comes back, and keeps a draft of each answer
// in the browser until Python says that it is saved. form.py describes the messages.

const PAUSE_MS = 200; // in typing, before it is sent
const PATIENCE_MS = 3000; // for a reply, before the student is told
const SHELL = `<div class="missmark-bar"><div data-slot="bar"></div>
  <div data-slot="alert" role="alert"></div><div data-slot="notice" role="alert"></div></div>`;

class MissmarkForm extends HTMLElement {
  static channels = new Map();
  page = null;
  waiting = new Map(); // the drafts that went with each request, by its id
  shown = new WeakMap(); // each slot's HTML

  connectedCallback() {
    const channel = MissmarkForm.channels.get(this.getAttribute("channel"));
    if (channel && !this.channel) this.start(channel);
    if (channel) this.send();
  }

  start(channel) {
    this.channel = channel;
    this.filedUnder = `missmark ${JSON.stringify(channel.scope)} `;
    this.innerHTML = `${SHELL}<form>${this.innerHTML}</form>`;
    this.form = this.querySelector("form");
    this.classList.add("mathjax_ignore");
    // Otherwise JupyterLab takes the arrow keys for itself, and "d d" to delete the cell.
    this.addEventListener("focusin", ({ target }) => (target.dataset.lmSuppressShortcuts = "true"));
    channel.listen((reply) => this.receive(reply));
    window.addEventListener("focus", () => this.isConnected && this.send());
    this.addEventListener("submit", (event) => event.preventDefault());
    this.addEventListener("input", ({ target }) => target.dataset.part && this.keep(target));
    this.addEventListener("change", ({ target }) => target.dataset.action && this.act(target));
    this.addEventListener("click", ({ target, detail }) => {
      if (target.matches("button[data-action]") && detail < 2) this.act(target);
    });
    this.addEventListener("keydown", ({ target, key }) => {
      const action = target.matches("input") && target.closest("[data-enter]")?.dataset.enter;
      if (key === "Enter" && action) this.send({ action });
    });
  }

  keep(control) {
    const value = control.type === "checkbox" && !control.checked ? "" : control.value;
    const draft = { page: this.page, field: control.dataset.part, value, typed: Date.now() };
    localStorage.setItem(`${this.filedUnder}${draft.page} ${draft.field}`, JSON.stringify(draft));
    this.sendIn(PAUSE_MS);
  }

  drafts() {
    return Object.entries(localStorage).filter(([key]) => key.startsWith(this.filedUnder));
  }

  act(control) {
    this.send({ action: control.dataset.action, value: control.value });
  }

  sendIn(milliseconds) {
    clearTimeout(this.next);
    this.next = setTimeout(() => this.send(), milliseconds);
  }

  send(action = {}) {
    const id = Math.random();
    const stored = this.drafts();
    const drafts = stored.map(([, json]) => {
      const { typed, ...draft } = JSON.parse(json);
      return { ...draft, age: (Date.now() - typed) / 1000 };
    });
    clearTimeout(this.next);
    this.waiting.set(id, { stored, acted: "action" in action });
    this.overdue ??= setTimeout(() => {
      this.overdue = null;
      this.fill(this.querySelector("[data-slot=notice]"), this.channel.silence);
      if (this.isConnected) this.send();
    }, PATIENCE_MS);
    const fields = Object.fromEntries(new FormData(this.form));
    this.channel.send({ id, page: this.page, drafts, fields, ...action });
  }

  receive(reply) {
    const request = this.waiting.get(reply.id);
    if (!request) return; // it is for another tab
    this.waiting.delete(reply.id);
    clearTimeout(this.overdue);
    this.overdue = null;
    for (const [key, json] of reply.saved ? request.stored : []) {
      if (localStorage.getItem(key) === json) localStorage.removeItem(key);
    }
    const turned = reply.page !== this.page;
    if (turned && reply.html === null) return this.send();
    if (turned) this.turnTo(reply);
    for (const slot of this.querySelectorAll("[data-slot]")) {
      const name = slot.dataset.slot;
      if (name !== "refusal" || request.acted) this.fill(slot, reply.slots[name] ?? "");
    }
    this.showValues(reply.values);
    if (reply.print) print(reply.print);
    if (reply.saved && this.drafts().length) this.sendIn(PAUSE_MS);
    else if (reply.again !== null && this.isConnected) this.sendIn(1000 * reply.again);
  }

  turnTo({ page, html }) {
    const focused = this.contains(document.activeElement) && document.activeElement;
    this.page = page;
    this.form.innerHTML = html;
    // Arrowing down a list turns the page at each step, so a list keeps the focus.
    const list = `select[data-action="${focused?.dataset?.action}"]`;
    if (focused) this.querySelector(focused.matches("select") ? list : "[data-focus]")?.focus();
  }

  fill(slot, html) {
    if (this.shown.get(slot) !== html) slot.innerHTML = html;
    this.shown.set(slot, html);
  }

  showValues(values) {
    for (const [, json] of this.drafts()) {
      const draft = JSON.parse(json);
      if (draft.page === this.page) values[draft.field] = draft.value;
    }
    for (const control of this.querySelectorAll("[data-part]:enabled")) {
      const value = values[control.dataset.part] ?? "";
      if (["radio", "checkbox"].includes(control.type)) control.checked = control.value === value;
      else if (control.value !== value) control.value = value;
    }
  }
}

function print(html) {
  document.querySelector(".missmark-printing")?.remove();
  const frame = Object.assign(document.createElement("iframe"), {
    className: "missmark-printing",
    srcdoc: html,
    onload: () => frame.contentWindow.print(),
  });
  document.body.append(frame);
}

// Bring <missmark-form channel="ID"> to life. A channel is {id, scope, silence, send, listen}.
export function connect(channel) {
  if (!customElements.get("missmark-form")) customElements.define("missmark-form", MissmarkForm);
  customElements.get("missmark-form").channels.set(channel.id, channel);
  for (const form of document.querySelectorAll(`missmark-form[channel="${channel.id}"]`)) {
    form.connectedCallback();
  }
}
