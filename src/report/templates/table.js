// Sorts and filters the table of students. Without this script the page shows the whole table.

// Set before the table is parsed, so that the stylesheet holds back all but the first rows and a
// class of thousands is never laid out at once.
document.documentElement.classList.add("scripted");

document.addEventListener("DOMContentLoaded", () => {
  const table = document.getElementById("roll");
  const filter = document.getElementById("filter");
  const showAll = document.getElementById("show-all");
  const body = table.tBodies[0];
  const headers = [...table.tHead.rows[0].cells];
  const collator = new Intl.Collator(undefined, { numeric: true });
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

  const students = [...body.rows].map((row) => {
    const cells = [...row.cells].map((cell) => cell.textContent);
    return { row, cells, words: fold(`${cells[0]} ${cells[3]} ${row.dataset.group ?? ""}`) };
  });

  function describe() {
    const count = body.rows.length;
    document.getElementById("count").value = `${count} of ${students.length}`;
    showAll.textContent = `Show all ${count}`;
    showAll.hidden = count === 0 || getComputedStyle(body.lastElementChild).display !== "none";
  }

  function refresh() {
    const terms = fold(filter.value).split(/\s+/);
    const matches = students.filter(({ words }) => terms.every((term) => words.includes(term)));
    body.replaceChildren();
    body.append(...matches.map(({ row }) => row));
    describe();
  }

  function sortBy(header) {
    const column = header.cellIndex;
    const sign = header.ariaSort === "ascending" ? -1 : 1;
    // A student without a mark sorts below every mark.
    const number = (text) => (/\d/.test(text) ? Number.parseFloat(text) : -Number.MAX_VALUE);
    const compare = header.classList.contains("figure") ? (a, b) => number(a) - number(b) : collator.compare;
    students.sort((a, b) => sign * compare(a.cells[column], b.cells[column]));
    for (const other of headers) other.removeAttribute("aria-sort");
    header.ariaSort = sign > 0 ? "ascending" : "descending";
    refresh();
  }

  for (const header of headers) {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    button.addEventListener("click", () => sortBy(header));
    header.append(button);
  }
  filter.addEventListener("input", refresh);
  showAll.addEventListener("click", () => {
    table.classList.add("whole");
    describe();
  });
  // Coming back from a student's page, a browser refills the filter after this script has run.
  window.addEventListener("pageshow", () => filter.value && refresh());
  describe();
});
