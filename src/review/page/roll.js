// The list of the class, the progress through it, and who comes next.

import { byId, el, fill } from "./dom.js";
import { nameOf, namesAreHidden } from "./names.js";
import { allRows, session } from "./session.js";

const collator = new Intl.Collator(undefined, { numeric: true });
/** Ids, as the list has them. */
let order = [];
const items = new Map();
let offered = "";

const plain = (text) => text.normalize("NFD").replace(/[\p{M}'’]/gu, "").toLowerCase();

function isListed(row) {
  const [kind, ...rest] = byId("filter").value.split(":");
  const tests = {
    unmarked: row.is_unmarked,
    attention: row.needs_attention,
    marker: row.marker === rest.join(":"),
    group: row.group === rest.join(":"),
  };
  if (tests[kind] === false) return false;
  const sought = byId("search").value.trim();
  if (!sought) return true;
  const known = namesAreHidden() ? nameOf(row) : `${row.name} ${row.id} ${row.team ?? ""}`;
  return plain(known).includes(plain(sought));
}

/** The nearest student after the current one (or before, if `step` is -1) who passes `test`. */
export function seek(test, step = 1) {
  const here = order.indexOf(session.panel?.id);
  for (let distance = 1; distance <= order.length; distance++) {
    const row = session.rows.get(order.at((here + step * distance) % order.length));
    if (row.id !== session.panel?.id && test(row)) return row.id;
  }
  return undefined;
}

export const seekListed = (test, step) => seek((row) => test(row) && isListed(row), step);

export const firstListed = () => order.find((id) => isListed(session.rows.get(id)));

export function drawRoll({ is_whole, rows }) {
  if (is_whole) rebuild();
  else for (const row of rows) drawItem(row);
  if (is_whole || rows.length > 0) {
    drawProgress();
    applyFilter();
  }
  const current = items.get(session.panel?.id);
  const previous = byId("roll").querySelector("[aria-current]");
  if (current === previous) return;
  previous?.removeAttribute("aria-current");
  current?.setAttribute("aria-current", "true");
  current?.scrollIntoView({ block: "nearest" });
}

/** With names hidden the order is that of the aliases, which gives nothing away. */
function rebuild() {
  const rows = allRows().sort((a, b) => collator.compare(nameOf(a), nameOf(b)));
  order = rows.map((row) => row.id);
  items.clear();
  for (const row of rows) {
    items.set(row.id, el("li", { studentId: row.id }));
    drawItem(row);
  }
  fill(byId("roll"), [...items.values()]);
}

function drawItem(row) {
  const item = items.get(row.id);
  item.classList.toggle("unmarked", row.is_unmarked);
  fill(
    item,
    el("span.name", {}, nameOf(row)),
    row.needs_attention && el("span.flag", { title: "Needs your attention" }, "!"),
    el("span.figure", {}, String(row.score ?? "·")),
  );
}

export function applyFilter() {
  for (const [id, item] of items) {
    const isHidden = !isListed(session.rows.get(id));
    if (item.hidden !== isHidden) item.hidden = isHidden;
  }
}

const markedOf = (rows) => `${rows.filter((row) => !row.is_unmarked).length} of ${rows.length}`;

function drawProgress() {
  const rows = allRows();
  const left = rows.filter((row) => row.is_unmarked).length;
  const waiting = rows.filter((row) => row.needs_attention).length;
  const shares = Map.groupBy(rows, (row) => row.marker);
  const groups = Map.groupBy(rows, (row) => row.group);
  shares.delete(null);
  groups.delete(null);
  const own = shares.get(session.lab.marker);
  const count = `${markedOf(rows)} marked${own ? ` · yours: ${markedOf(own)}` : ""}`;
  Object.assign(byId("progress"), { max: rows.length, value: rows.length - left, hidden: !session.lab.has_criteria });
  byId("count").textContent = session.lab.has_criteria ? count : "";
  Object.assign(byId("queue"), { textContent: `Needs your attention: ${waiting}`, hidden: waiting === 0 });

  const largest = [...groups].filter(([, members]) => members.length > 1).sort((a, b) => b[1].length - a[1].length);
  offer([
    ["all", `Everyone (${rows.length})`],
    ["unmarked", `Unmarked (${left})`],
    ["attention", `Needs your attention (${waiting})`],
    ...[...shares].map(([marker, share]) => [`marker:${marker}`, `For ${marker} (${markedOf(share)} marked)`]),
    ...largest.map(([group, members]) => [`group:${group}`, `${group} (${members.length})`]),
  ]);
}

/** A marker who has just been given a share starts on it. */
function offer(choices) {
  if (offered === String(choices)) return;
  offered = String(choices);
  const filter = byId("filter");
  const own = `marker:${session.lab.marker}`;
  const had = [...filter.options].map((option) => option.value);
  const has = choices.map(([value]) => value);
  const chosen = has.includes(own) && !had.includes(own) ? own : filter.value;
  fill(
    filter,
    choices.map(([value, label]) => el("option", { value }, label)),
  );
  filter.value = has.includes(chosen) ? chosen : "all";
}
