// Shows the variants that an id picks, and writes the answers into the released notebook.
// `paper` is what paper_page.py gives the template.

const $ = (selector) => document.querySelector(selector);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const parts = paper.problems.flatMap((problem) => problem.parts);
const box = (part) => $("#answers").elements[part.field];
const isBlank = (part, value) => ["", "...", "…", part.blank.trim()].includes(value.trim());
const SIGNED = `missmark paper ${paper.name}`;
const IMPORTS = "import math\nimport numpy as np";
let student = "";
const shown = {}; // each problem's place in the pool
const seen = {}; // and its HTML
let unsaved = false;

// Picking, as missmark/ids.py and missmark/problems/pool.py do

function canonical(id) {
  const folded = Array.from(id.normalize("NFKC"), (each) => paper.folds[each] ?? each).join("");
  return folded.replace(/^0+/, "") || folded;
}

function pick(problem, choices) {
  return Number(sha256(`${paper.name}/${problem.id}/${canonical(student)}`) % BigInt(choices));
}

// FIPS 180-4. Browsers withhold their own from a page that is served over plain http.
function sha256(text) {
  const primes = [];
  for (let n = 2; primes.length < 64; n++) if (primes.every((prime) => n % prime)) primes.push(n);
  const fraction = (root) => ((root % 1) * 2 ** 32) | 0;
  const turn = (word, by) => (word >>> by) | (word << (32 - by));
  const bytes = new TextEncoder().encode(text);
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
  const view = new DataView(padded.buffer);
  padded.set([...bytes, 0x80]);
  view.setUint32(padded.length - 4, 8 * bytes.length);
  let hash = primes.slice(0, 8).map((prime) => fraction(Math.sqrt(prime)));
  for (let block = 0; block < padded.length; block += 64) {
    const w = Array.from({ length: 16 }, (_, t) => view.getInt32(block + 4 * t));
    let state = hash;
    for (let t = 0; t < 64; t++) {
      const [x, y] = [w[t + 1], w[t + 14]];
      const mixed = (turn(x, 7) ^ turn(x, 18) ^ (x >>> 3)) + (turn(y, 17) ^ turn(y, 19) ^ (y >>> 10));
      w.push((w[t] + w[t + 9] + mixed) | 0);
      const [a, b, c, d, e, f, g, h] = state;
      const added = fraction(Math.cbrt(primes[t])) + w[t];
      const first = h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g)) + added;
      const second = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      state = [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
    }
    hash = hash.map((word, at) => (word + state[at]) | 0);
  }
  return hash.reduce((whole, word) => (whole << 32n) + BigInt(word >>> 0), 0n);
}

// The notebook

const sourceOf = (notebook, id) => [notebook.cells.find((cell) => cell.id === id)?.source ?? ""].flat().join("");
const titleOf = ({ metadata: { missmark } }) => missmark.assignment ?? `lesson ${missmark.lesson}`;
const codeCell = (id, source) => ({ cell_type: "code", id, source, metadata: {}, outputs: [], execution_count: null });

function notebookWith(id, answers) {
  const notebook = structuredClone(paper.notebook);
  const { cells } = notebook;
  const place = (id) => cells.findIndex((cell) => cell.id === id);
  const edit = (id, from, to) => (cells[place(id)].source = sourceOf(notebook, id).replace(from, () => to));
  if (place("student-id") < 0) {
    cells.splice(cells.findIndex((cell) => cell.cell_type === "code") + 1, 0, codeCell("student-id", 'paper.sign("...")'));
  }
  edit("student-id", "...", id);
  for (const part of parts.filter((each) => !isBlank(each, answers[each.field]))) {
    const value = answers[part.field].toWellFormed?.() ?? answers[part.field];
    if (part.quoted) {
      // A JSON string is also a Python one, and stays on one line.
      edit(part.cell, `\n    ${part.name}="..."`, `\n    ${part.name}=${JSON.stringify(value)}`);
    } else if (part.calledFrom) {
      // In a cell of its own, so that a slip in it leaves the problem's other answers readable.
      edit(part.calledFrom, `${part.blank}\n\n`, "");
      cells.splice(place(part.calledFrom), 0, codeCell(part.cell, value));
      if (place("imports") < 0) cells.splice(place(part.cell), 0, codeCell("imports", IMPORTS));
    } else {
      cells[place(part.cell)].source = value;
    }
  }
  notebook.metadata.missmark.shown = shown;
  return notebook;
}

function answerIn(notebook, part) {
  const source = sourceOf(notebook, part.cell);
  if (!part.quoted) return source || part.blank;
  const json = String.raw`"(?:[^"\\\x00-\x1f]|\\["\\bfnrt]|\\u[0-9a-f]{4})*"`;
  const value = JSON.parse(source.match(`\n    ${part.name}=(${json}),`)?.[1] ?? '""');
  return isBlank(part, value) ? "" : value;
}

function save() {
  const name = `${paper.name}.ipynb`;
  const file = new Blob([JSON.stringify(notebookWith(student, answers()), null, 1)], { type: "application/x-ipynb+json" });
  make("a", { href: URL.createObjectURL(file), download: name }).click();
  unsaved = false;
  $("#saved").textContent = `Saved as ${name}, among your downloads. It is not handed in until you upload it. If you have saved before, upload the newest. On a shared computer, then delete it and press Leave.`;
}

async function open(file) {
  let notebook, id, from, found;
  try {
    notebook = JSON.parse(await file.text());
    id = sourceOf(notebook, "student-id").match(/sign\("(?!\.\.\.")([^"]+)"\)/)[1];
    from = titleOf(notebook);
    found = byField((part) => answerIn(notebook, part));
  } catch {
    return tell(`${file.name} is not a file that this page saved.`);
  }
  if (from !== titleOf(paper.notebook)) return tell(`${file.name} is from ${from}, not ${paper.name}.`);
  await start(id);
  const differs = (part) => !isBlank(part, box(part).value) && box(part).value !== found[part.field];
  if (parts.some(differs) && !confirm("This browser has a different draft of yours. Replace it with the file's answers?")) return;
  for (const part of parts) put(part, found[part.field]);
  parts.forEach(keep);
  listBlanks();
  const again = notebookWith(id, found);
  const lost = notebook.cells.some((cell) => sourceOf(notebook, cell.id) !== sourceOf(again, cell.id));
  if (lost) tell(`${file.name} was changed outside this page, or is from an earlier version of the paper. Check every question: only what you see here will be saved.`);
}

// Drafts. They go when the tab does, unless the student says that the device is their own.

const draftKey = (field = "") => `${SIGNED} ${canonical(student)} ${field}`;

function stored(use) {
  try {
    return use();
  } catch {
    $("#own-device").checked = false;
    tell("This browser won't keep your draft. Save the file before you close or reload the page.");
  }
}

function keep(part) {
  stored(() => {
    sessionStorage[draftKey(part.field)] = box(part).value;
    if ($("#own-device").checked) localStorage[draftKey(part.field)] = box(part).value;
  });
}

function forget(storage, prefix) {
  for (const key of Object.keys(storage)) if (key.startsWith(prefix)) storage.removeItem(key);
}

// Otherwise a second tab would save, and keep, the answers as they were when it was opened.
function followOtherTab({ key, newValue }) {
  if (!student) return;
  if (key === draftKey()) $("#own-device").checked = newValue !== null;
  const part = parts.find((each) => draftKey(each.field) === key);
  if (!part || newValue === null) return;
  put(part, newValue);
  sessionStorage[key] = newValue;
  noteChange();
}

// The page

const byField = (value) => Object.fromEntries(parts.map((part) => [part.field, value(part)]));
const answers = () => byField((part) => box(part).value);
const answered = () => parts.filter((part) => !isBlank(part, box(part).value));
const tell = (words) => void ($("#notice").textContent = words);
const atRisk = () => unsaved && !$("#own-device").checked;

function put(part, value) {
  for (const option of box(part).length ? box(part) : []) option.checked = false;
  box(part).value = value;
}

async function variantsOf(problem) {
  const packed = new Blob([Uint8Array.from(atob(problem.variants), (each) => each.charCodeAt())]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function start(id) {
  const pools = await Promise.all(paper.problems.map(variantsOf));
  student = id;
  tell("");
  paper.problems.forEach((problem, at) => {
    shown[problem.id] = pick(problem, pools[at].length);
    document.querySelectorAll("section")[at].innerHTML = seen[problem.id] = pools[at][shown[problem.id]];
  });
  for (const link of document.querySelectorAll("section a[href^=http]")) link.target = "_blank";
  for (const part of parts) {
    const key = draftKey(part.field);
    put(part, stored(() => localStorage[key] ?? sessionStorage[key]) ?? part.blank);
  }
  stored(() => {
    sessionStorage[SIGNED] = id;
    $("#own-device").checked = draftKey() in localStorage;
  });
  unsaved = answered().length > 0;
  $("#signed").textContent = id;
  $("#saved").textContent = "";
  askForId(false);
  listBlanks();
}

// Writing and code go with the student, as does any answer whose question is the same.
async function correctId(id) {
  const [typed, before] = [answers(), { ...seen }];
  await start(id);
  const changed = [];
  for (const problem of paper.problems) {
    const isSame = before[problem.id] === seen[problem.id];
    const given = problem.parts.filter((part) => !isBlank(part, typed[part.field]));
    if (given.length && !isSame) changed.push(problem.id);
    for (const part of given.filter((each) => (isSame || !each.quoted) && isBlank(each, box(each).value))) {
      put(part, typed[part.field]);
      keep(part);
    }
  }
  unsaved = answered().length > 0;
  listBlanks();
  if (changed.length) tell(`This id has other numbers or options for ${changed.join(", ")}, so go over those again.`);
}

function askForId(asking) {
  $("#sign").reset();
  $("#sign").hidden = !asking;
  $("main").hidden = asking;
}

function noteChange() {
  unsaved = true;
  if ($("#saved").textContent) $("#saved").textContent = "You have changed an answer since you saved. Save again.";
  listBlanks();
}

function listBlanks() {
  const list = make("ul");
  for (const problem of paper.problems) {
    const links = problem.parts
      .filter((part) => isBlank(part, box(part).value))
      .map((part) => make("a", { href: `#${part.field}`, textContent: part.label || "its answer" }));
    if (links.length) list.appendChild(make("li")).append(`${problem.id}: `, ...links.flatMap((link) => [", ", link]).slice(1));
  }
  $("#blanks").replaceChildren(list.firstChild ? "Still blank:" : "Every part has an answer.", list);
}

function leave() {
  if (atRisk() && !confirm("Your draft will be erased, and you have not saved it. Leave anyway?")) return;
  unsaved = false;
  stored(() => {
    forget(sessionStorage, `${SIGNED} `);
    delete sessionStorage[SIGNED];
  });
  location.reload();
}

$("#sign").onsubmit = (event) => {
  event.preventDefault();
  (student ? correctId : start)($("#student").value.trim());
};
$("#open").onchange = ({ target }) => open(target.files[0]).finally(() => (target.value = ""));
$("#answers").onsubmit = (event) => event.preventDefault();
$("#answers").oninput = ({ target }) => {
  keep(parts.find((part) => part.field === target.name));
  noteChange();
};
$("#own-device").onchange = ({ target }) => {
  stored(() => (target.checked ? (localStorage[draftKey()] = "kept") : forget(localStorage, draftKey())));
  answered().forEach(keep);
};
$("#save").onclick = save;
$("#correct").onclick = () => {
  askForId(true);
  $("#student").value = student;
  $("#student").select();
};
$("#leave").onclick = leave;
$("#notice").onclick = () => tell("");
addEventListener("storage", followOtherTab);
addEventListener("beforeunload", (event) => atRisk() && event.preventDefault());

// Back, or reopening a closed tab, may be the next student's doing, so only a reload skips the id.
addEventListener("pageshow", ({ persisted }) => {
  const isReload = !persisted && performance.getEntriesByType("navigation")[0].type === "reload";
  const signed = stored(() => sessionStorage[SIGNED]);
  if (signed && isReload) return start(signed);
  stored(() => delete sessionStorage[SIGNED]);
  student = "";
  askForId(true);
});
