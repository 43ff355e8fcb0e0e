// Sorts and filters the table of students. Without this script the page shows the whole table.

// Set before the table is parsed, so that the stylesheet holds back all but the first rows and a
// class of thousands is never laid out at once.
document.documentElement.classList.add("scripted");

// Letters whose mark Unicode does not take apart.
const PLAIN = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };
const BY_NAME = new Intl.Collator(undefined, { numeric: true });

// It differs for each class and each set of marks.
const PAGE = document.currentScript.nonce;

// What the reader has chosen. `left` is where they were when they last followed a link.
const view = { words: "", group: null, column: null, sign: 1, whole: false, left: null };
let students = [];

function element(id) {
  return document.getElementById(id);
}

function all(selector) {
  return [...document.querySelectorAll(selector)];
}

function fold(text) {
  const bare = text.replace(/['`´‘’ʻʼ]/g, "").normalize("NFKD").replace(/\p{M}/gu, "");
  return bare.toLowerCase().replace(/[^a-z]/g, (letter) => PLAIN[letter] ?? letter);
}

function readRow(row) {
  const cells = [...row.cells].map((cell) => cell.textContent);
  const groups = row.dataset.groups ?? "";
  return { row, cells, groups: groups.split("\t"), words: fold(`${cells[0]} ${cells[3]} ${groups}`) };
}

// A student without a mark sorts below every mark.
function figure(text) {
  return /\d/.test(text) ? Number.parseFloat(text) : -Number.MAX_VALUE;
}

function byFigure(a, b) {
  return figure(a) - figure(b);
}

function matching() {
  const terms = fold(view.words).split(/[\s,;]+/);
  return students
    .filter(({ groups }) => view.group === null || groups.includes(view.group))
    .filter(({ words }) => terms.every((term) => words.includes(term)));
}

function sort(shown) {
  for (const header of all("#roll thead th")) {
    header.removeAttribute("aria-sort");
    if (header.cellIndex !== view.column) continue;
    header.setAttribute("aria-sort", view.sign > 0 ? "ascending" : "descending");
    const compare = header.classList.contains("figure") ? byFigure : BY_NAME.compare;
    shown.sort((a, b) => view.sign * compare(a.cells[view.column], b.cells[view.column]));
  }
  return shown;
}

function draw() {
  const body = element("roll").tBodies[0];
  body.replaceChildren();
  body.append(...sort(matching()).map(({ row }) => row));
  element("roll").classList.toggle("whole", view.whole);
  element("only-group").hidden = view.group === null;
  element("only-group").firstElementChild.textContent = view.group;
  const count = body.rows.length;
  const isCut = count > 0 && getComputedStyle(body.lastElementChild).display === "none";
  element("count").value = `${count} of ${students.length}`;
  element("show-all").textContent = `Show all ${count}`;
  element("show-all").hidden = !isCut;
}

// A browser keeps no page that came from a file, so Back builds this one anew, from the history.
// A report's link to the class makes a new entry there, and reads the copy in the tab's storage.
function remember() {
  try {
    history.replaceState(view, "");
    sessionStorage.setItem(PAGE, JSON.stringify(view));
  } catch {
    // Where the browser refuses either, the page only starts afresh.
  }
}

function recalled() {
  try {
    const stored = JSON.parse(sessionStorage.getItem(PAGE));
    return history.state ?? (stored?.left ? stored : {});
  } catch {
    return {};
  }
}

function choose(change) {
  Object.assign(view, change);
  draw();
  remember();
}

function leaveBy(link) {
  const open = all("details").map((details) => details.open);
  view.left = { open, top: scrollY, link: all("a").indexOf(link) };
  remember();
}

function returnTo({ open, top, link }) {
  for (const [index, details] of all("details").entries()) details.open = open[index];
  all("a")[link]?.focus({ preventScroll: true });
  scrollTo(0, top);
  view.left = null;
  remember();
}

function makeButton(heading, action) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  button.addEventListener("click", action);
  heading.append(button);
}

function sortBy(column) {
  choose({ column, sign: view.column === column ? -view.sign : 1 });
}

function showOnly(group) {
  element("filter").value = "";
  choose({ group, words: "" });
  element("students").scrollIntoView();
  element("only-group").focus({ preventScroll: true });
}

function addControls() {
  for (const header of all("#roll thead th")) makeButton(header, () => sortBy(header.cellIndex));
  for (const heading of all("h3[data-group]")) {
    makeButton(heading, () => showOnly(heading.dataset.group));
  }
  element("filter").addEventListener("input", ({ target }) => choose({ words: target.value }));
  element("only-group").addEventListener("click", () => choose({ group: null }));
  element("show-all").addEventListener("click", () => choose({ whole: true }));
  document.addEventListener("click", ({ target }) => {
    const link = target.closest("a:not([href^='#'])");
    if (link) leaveBy(link);
  });
}

document.addEventListener("DOMContentLoaded", () => {
  students = all("#roll tbody tr").map(readRow);
  addControls();
  Object.assign(view, recalled());
  element("filter").value = view.words;
  draw();
  if (view.left) returnTo(view.left);
});
