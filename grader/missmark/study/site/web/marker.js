// Carries each form's requests to Python in a worker, and keeps the record in this browser.
// `connect` is form.js's.

const LIMIT_MS = 1000 * document.body.dataset.timeLimit;
const BOXES = "missmark boxes"; // a copy of the record's, to show while Python starts
const queue = [];
let python; // a promise of the function that asks the worker
let serving; // a promise, while the queue is being worked through

// The record

let ownCopy; // all there is, once the browser has failed to keep the record
let kept = true;
const database = new Promise((resolve, reject) => {
  const opening = indexedDB.open("missmark");
  opening.onupgradeneeded = () => opening.result.createObjectStore("files");
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = () => reject(opening.error);
});

async function stored(mode, use) {
  try {
    const transaction = (await database).transaction("files", mode);
    const request = use(transaction.objectStore("files"));
    await new Promise((oncomplete, onabort) => Object.assign(transaction, { oncomplete, onabort }));
    return request.result;
  } catch {
    kept = false;
    $("#not-kept").hidden = false;
  }
}

async function readRecord() {
  if (kept) ownCopy = (await stored("readonly", (files) => files.get("record"))) ?? ownCopy;
  return ownCopy;
}

async function writeRecord(bytes) {
  ownCopy = bytes;
  if (kept) await stored("readwrite", (files) => files.put(bytes, "record"));
}

// One tab at a time reads, changes and writes the record. Plain http has no locks.
async function exclusively(work) {
  let begun = false;
  try {
    return await navigator.locks.request("missmark", () => (begun = true) && work());
  } catch (error) {
    if (begun) throw error;
    return work();
  }
}

// form.js keeps its drafts in localStorage, which a browser may refuse.
try {
  localStorage.setItem("missmark", "");
} catch {
  const drafts = Object.create({
    getItem: (key) => drafts[key],
    setItem: (key, value) => (drafts[key] = value),
    removeItem: (key) => delete drafts[key],
  });
  Object.defineProperty(window, "localStorage", { value: drafts });
}

// Python

async function startPython() {
  document.body.dataset.python = "starting";
  if (document.readyState === "loading") await new Promise((done) => addEventListener("DOMContentLoaded", done));
  // A page that is opened from disk may start a module worker only from a data: address.
  const worker = new Worker(`data:text/javascript,${encodeURIComponent($("#worker").text)}`, { type: "module" });
  const ask = (message) =>
    new Promise((resolve, reject) => {
      let limit;
      const fail = (error) => {
        worker.terminate();
        reject(Object.assign(new Error(error), { byStudent: Boolean(limit) }));
      };
      worker.onerror = ({ message }) => fail(message ?? "the browser refused to start it");
      worker.onmessage = ({ data }) => {
        clearTimeout(limit);
        if (data.running) limit = setTimeout(fail, LIMIT_MS);
        else if (data.error) fail(data.error);
        else resolve(data);
      };
      worker.postMessage(message);
    });
  await ask({ files: Object.fromEntries($$("[data-file]").map((each) => [each.dataset.file, each.text])) });
  document.body.dataset.python = "ready";
  return ask;
}

async function exchange(channel, request) {
  const ask = await python;
  try {
    return await exclusively(async () => {
      const { reply, record, boxes } = await ask({ channel, request, record: await readRecord() });
      if (record) await writeRecord(record);
      if (record) localStorage.setItem(BOXES, boxes);
      return { ...reply, saved: reply.saved && kept };
    });
  } catch (error) {
    if (!error.byStudent) throw error;
    python = startPython(); // only ending the worker stops a function that won't stop
    return exchange(channel, { ...request, stopped: true });
  }
}

async function serve() {
  try {
    while (queue.length && (await python)) {
      const pressed = queue.findIndex(({ request }) => request.action); // somebody is waiting for it
      const [{ channel, request, receive }] = queue.splice(Math.max(pressed, 0), 1);
      receive(await exchange(channel, request), request);
    }
    serving = null;
  } catch (error) {
    giveUp(error);
  }
}

function giveUp(error) {
  document.body.dataset.python = "failed";
  $("#failed").hidden = false;
  $("#failed code").textContent = error.message;
}

// The forms

const scopeOf = (form) => `site ${form.getAttribute("channel")}`;

function bringToLife(form) {
  const channel = form.getAttribute("channel");
  const blank = Object.fromEntries($$("textarea", form).map((box) => [box.dataset.part, box.value]));
  let listener;
  const receive = (reply, request) => {
    listener(reply);
    if (!request.action) return;
    form.ariaBusy = false;
    $("article:not([hidden]) [channel^=score]")?.send();
  };
  const send = (request) => {
    const superseded = queue.findIndex((each) => each.channel === channel && !each.request.action);
    if (superseded >= 0) queue.splice(superseded, 1);
    if (request.action) form.ariaBusy = true;
    queue.push({ channel, request, receive });
    serving ??= serve();
  };
  form.page = form.dataset.page ?? null; // its boxes are there already, and take drafts at once
  connect({ id: channel, scope: scopeOf(form), silence: "", send, listen: (each) => (listener = each) });
  const boxes = JSON.parse(localStorage.getItem(BOXES) ?? "[]").filter(([page]) => page === form.page);
  form.showValues({ ...blank, ...Object.fromEntries(boxes.map(([, field, json]) => [field, JSON.parse(json)])) });
}

function wakeForms(article) {
  for (const form of $$("missmark-form", article)) form.channel ? form.send() : bringToLife(form);
}

// What was typed just before the page last closed must reach the record, whichever lesson is opened.
function wakeFormsWithDrafts() {
  const keys = Object.keys(localStorage);
  for (const form of $$("missmark-form")) {
    if (!form.channel && keys.some((key) => key.includes(JSON.stringify(scopeOf(form))))) bringToLife(form);
  }
}

$("#save-record").onclick = async () => {
  await serving;
  const bytes = await exclusively(readRecord);
  if (!bytes) return alert("There is nothing in your record yet.");
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/vnd.sqlite3" }));
  make("a", { href, download: $("#save-record").value }).click();
};

$("#load-record").onchange = ({ target }) => {
  const reader = new FileReader();
  reader.onload = () => {
    $("[channel=progress]").send({ action: "load", value: reader.result.split("base64,")[1] ?? "" });
    target.value = "";
  };
  reader.readAsDataURL(target.files[0]);
};

addEventListener("beforeunload", (event) => !kept && ownCopy && event.preventDefault());
connect({}); // which defines the element
readRecord(); // to say at once if the browser won't keep it
python = startPython();
python.catch(giveUp);
startReading(wakeForms);
wakeFormsWithDrafts();
