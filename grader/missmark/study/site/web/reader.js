// Turning pages, search, the theme and the sliders. None of it needs Python.

const $ = (selector) => document.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const MOST_FOUND = 40;

function startReading(onOpen) {
  const follow = () => {
    let id = location.hash.slice(1);
    try {
      id = decodeURIComponent(id);
    } catch {} // a link that was cut short still opens its lesson
    const target = document.getElementById(id) ?? document.getElementById(id.split("/")[0]);
    const article = target?.closest("article") ?? $("article");
    const turned = article.hidden;
    for (const each of $$("article")) each.hidden = each !== article;
    for (const link of $$("nav > ul > li > a")) link.ariaCurrent = link.hash === `#${article.id}` ? "page" : null;
    document.title = `${article.querySelector("h1").textContent} · Missmark`;
    showContents(false);
    if (turned) onOpen(article);
    if (history.state) scrollTo(0, history.state.scrolled);
    else if (target && target !== article) target.scrollIntoView();
    else scrollTo(0, 0);
  };
  // The browser can't find the place again after Back, since that lesson is hidden when it looks.
  let pause;
  const notePlace = () => history.replaceState({ scrolled: scrollY }, "");
  history.scrollRestoration = "manual";
  addEventListener("click", ({ target }) => target.closest("a") && notePlace());
  addEventListener("scroll", () => {
    clearTimeout(pause);
    pause = setTimeout(notePlace, 300);
  });
  addEventListener("hashchange", follow);
  follow();
}

function showContents(shown) {
  $("#contents").ariaExpanded = shown;
  document.body.classList.toggle("contents", shown);
}

function search(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const has = (text) => words.every((word) => text.toLowerCase().includes(word));
  const found = new Map(); // by heading
  for (const article of words.length ? $$("article.chapter") : []) {
    let heading;
    for (const block of $$("h1, h2, h3[id], p, li, tr", article)) {
      if (block.matches("h1, h2, h3")) heading = block;
      if (heading && !found.has(heading) && has(block.textContent)) found.set(heading, block);
    }
  }
  const titlesFirst = [...found].sort(([a, inA], [b, inB]) => (b === inB) - (a === inA));
  const items = titlesFirst.slice(0, MOST_FOUND).map(([heading, block]) => {
    const text = block === heading ? "" : block.textContent;
    const from = Math.max(0, text.toLowerCase().indexOf(words[0]) - 40);
    const lesson = heading.closest("article").querySelector("h1").textContent.split(".")[0];
    const item = make("li");
    item.append(
      make("a", { href: `#${heading.id}`, textContent: heading.textContent }),
      make("small", { textContent: lesson + (text && `: …${text.slice(from, from + 120)}…`) }),
    );
    return item;
  });
  $("#found").replaceChildren(...(words.length && !items.length ? [make("li", { textContent: "Nothing found." })] : items));
}

function setTheme(theme) {
  document.documentElement.style.colorScheme = theme;
  try {
    localStorage.setItem("missmark theme", theme);
  } catch {} // then it lasts until the page is closed
}

$("#contents").onclick = () => showContents(!document.body.classList.contains("contents"));
$("nav").onclick = ({ target }) => target.closest("a") && showContents(false);
$("#search").oninput = ({ target }) => search(target.value);
$("#theme").onclick = () => {
  const isDark = getComputedStyle(document.body).color.match(/\d+/)[0] > 127;
  setTheme(isDark ? "light" : "dark");
};
try {
  setTheme(localStorage.getItem("missmark theme") ?? "");
} catch {}

for (const figure of $$("figure.slider")) {
  figure.oninput = ({ target }) => {
    const frame = figure.querySelector("template").content.children[target.value];
    figure.querySelector("img").replaceWith(frame.firstChild.cloneNode());
    figure.querySelector("output").value = target.ariaValueText = frame.dataset.value;
  };
}
