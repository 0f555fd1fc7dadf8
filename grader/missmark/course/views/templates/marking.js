// Shows one card at a time and keeps what the marker does. `missmark enter` works out the marks.
const $ = (id) => document.getElementById(id);
const { cards, questions, ...about } = page;
const store = `missmark-marking/${about.course}/${about.marker}`;
const figure = (number) => String(Math.round(number * 100) / 100);
let decisions = {}, unsaved = false, keeps = true;

function merge(others) {
  for (const [id, other] of Object.entries(others))
    if (!(decisions[id]?.time >= other.time)) decisions[id] = other;
}

function sync() {
  try {
    merge(JSON.parse(localStorage.getItem(store) ?? "{}")); // another tab may have added some
    localStorage.setItem(store, JSON.stringify(decisions));
  } catch {
    keeps = false;
    $("notice").textContent = "This browser won't keep your progress, so save your marks often.";
  }
}

// A decision from before the mark last changed is history, and not this card's.
function decided(card) {
  const decision = decisions[card.id];
  return decision?.targets[0].mark === card.targets[0].mark ? decision : undefined;
}
const isMarked = (card) => decided(card)?.ticks != null || decided(card)?.points != null;
const ticksOf = (card) =>
  decided(card)?.ticks ?? Object.fromEntries(card.lines.map((line) => [line.name, line.ticked]));

function decide(change) {
  const card = cards[at], { targets, worth, comment } = card;
  const time = Math.max(Date.now() / 1000, (decisions[card.id]?.time ?? 0) + 0.001);
  const lines = card.lines.map((line) => line.name);
  decisions[card.id] = { targets, worth, comment, lines, ...decided(card), ...change, time };
  unsaved = true;
  sync();
  showDecision();
}

function tick(choose) {
  const card = cards[at], now = ticksOf(card);
  const ticks = card.lines.map((line, place) => [line.name, choose(place, now[line.name])]);
  if (ticks.length) decide({ ticks: Object.fromEntries(ticks), points: null });
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function showDecision() {
  const card = cards[at], decision = decided(card), ticks = ticksOf(card);
  $("lines").querySelectorAll("input").forEach((box, n) => (box.checked = ticks[card.lines[n].name]));
  const total = card.lines.reduce((sum, line) => sum + line.points * ticks[line.name], 0);
  if (document.activeElement !== $("points")) {
    $("points").value = decision?.points ?? (decision?.ticks ? figure(total) : "");
    $("points").setCustomValidity("");
  }
  if (document.activeElement !== $("comment")) $("comment").value = (decision ?? card).comment;
  const stands = card.mark === null ? "Not marked yet." : `It stands at ${figure(card.mark)}.`;
  $("state").textContent = $("points").validationMessage || (isMarked(card) ? "✓" : stands);
  const same = cards.filter((each) => each.cell === card.cell), done = cards.filter(isMarked).length;
  const group = card.targets.length > 1 ? `, given by ${card.targets.length} students` : "";
  $("progress").textContent =
    `Answer ${same.indexOf(card) + 1} of ${same.length}${group}. ${done} of ${cards.length} marked` +
    (done === cards.length && unsaved ? ": now save them." : ".");
}

function show(place) {
  if (!$("points").reportValidity()) return;
  document.activeElement.blur();
  const card = cards[(at = Math.max(0, Math.min(place, cards.length - 1)))];
  $("jump").value = card.cell;
  $("question").innerHTML = questions[card.question];
  $("answer").innerHTML = card.answer;
  $("doubts").textContent = card.doubts.join(" ");
  $("worth").textContent = figure(card.worth);
  $("lines").replaceChildren(...card.lines.map((line, n) => element("label", {},
    element("kbd", {}, n + 1),
    element("input", { type: "checkbox", onchange: () => tick((m, was) => was !== (m === n)) }),
    element("span", { innerHTML: line.html }), figure(line.points))));
  const said = cards.filter((each) => each.cell === card.cell).map(decided).filter(Boolean);
  const comments = new Set(said.sort((a, b) => a.time - b.time).map((each) => each.comment.trim()));
  comments.delete("");
  $("reuse").replaceChildren(...[...comments].map((text, n) =>
    element("button", { onclick: () => reuse(text) }, `${n + 1}. ${text}`)));
  showDecision();
  scrollTo(0, 0);
}

function reuse(text) {
  const now = $("comment").value;
  if (!now.includes(text)) decide({ comment: `${now} ${text}`.trim() });
}

function nextUnmarked(among = cards) {
  const later = [...cards.slice(at + 1), ...cards.slice(0, at + 1)];
  const found = later.find((card) => among.includes(card) && !isMarked(card));
  show(cards.indexOf(found ?? (among === cards ? cards[at] : among[0])));
}

function all(given) {
  if (cards[at].lines.length) tick(() => given);
  else decide({ points: cards[at].worth * given });
}

const keys = {
  Enter: () => show(at + 1), ArrowRight: () => show(at + 1), ArrowLeft: () => show(at - 1),
  u: () => nextUnmarked(), a: () => all(true), 0: () => all(false),
  m: () => $("points").select(), c: () => $("comment").focus(),
};
addEventListener("keydown", (event) => {
  const { key, code, target, shiftKey } = event, digit = code.match(/^Digit([1-9])$/)?.[1];
  const typing = target === $("points") || target === $("comment");
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (key === "Escape") target.blur();
  else if (typing ? key !== "Enter" || shiftKey : target.matches("select")) return;
  else if (key === "Enter" && target.matches("button:focus-visible")) return;
  else if (/^[1-9]$/.test(key)) {
    if (key <= cards[at].lines.length) tick((n, was) => was !== (n === key - 1));
  } else if (digit && shiftKey) $("reuse").children[digit - 1]?.click();
  else if (key in keys || key.toLowerCase() in keys) (keys[key] ?? keys[key.toLowerCase()])();
  else return;
  event.preventDefault();
});
addEventListener("click", ({ target, detail }) => detail && target.closest("button")?.blur());
addEventListener("beforeunload", (event) => unsaved && !keeps && event.preventDefault());
$("back").onclick = keys.ArrowLeft;
$("next").onclick = keys.ArrowRight;
$("clear").onclick = () => decide({ ticks: null, points: null });
$("comment").oninput = ({ target }) => decide({ comment: target.value });
// A number field would drop the comma from 0,5 and keep the 5.
$("points").oninput = ({ target }) => {
  const text = target.value.trim().replace(",", "."), most = figure(cards[at].worth);
  const isMark = /^(\d+\.?\d*|\.\d+)$/.test(text) && Number(text) <= most;
  target.setCustomValidity(isMark || !text ? "" : `Give a mark from 0 to ${most}.`);
  decide({ points: isMark ? Number(text) : null });
};
$("jump").onchange = ({ target }) => nextUnmarked(cards.filter((c) => c.cell === target.value));
$("save").onclick = () => {
  if (!$("points").reportValidity()) return;
  sync();
  const file = new Blob([JSON.stringify({ ...about, decisions })], { type: "application/json" });
  const download = `${about.assignment}-${about.marker}.json`;
  element("a", { href: URL.createObjectURL(file), download }).click();
  unsaved = false;
  showDecision();
};
$("open-button").onclick = () => $("open").click();
$("open").onchange = async ({ target }) => {
  const saved = await new Response(target.files[0]).json().catch(() => null);
  const isOurs = saved?.course === about.course && saved.marker === about.marker;
  $("notice").textContent = isOurs ? "" : `That is not a file of ${about.marker}'s marks for ${about.assignment}.`;
  if (isOurs) merge(saved.decisions);
  target.value = "";
  sync();
  nextUnmarked();
};

const titles = new Map(cards.map((card) => [card.cell, card.title]));
$("jump").append(...[...titles].map(([value, title]) => element("option", { value }, title)));
sync();
let at = cards.length - 1;
nextUnmarked();
