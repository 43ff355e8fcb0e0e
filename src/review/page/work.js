// The middle of the page: a student's source with what was said at its lines, and their cases.

import { byId, el, fill, plural } from "./dom.js";
import { fileName, nameOf, namesAreHidden, veiled, veiledComment, veilWithin } from "./names.js";
import { currentRow, groupSize, session } from "./session.js";

/** Past so many lines, the browser lays out only those in view. */
const LONG_FILE = 1000;

/** Every line on the screen. Each knows its `spot`: the file's place and the line's number. */
let lines = [];
let place = -1;
let cursorShows = false;

export function drawWork() {
  const { work } = session;
  lines = [];
  place = -1;
  cursorShows = false;
  // These two are the report's own markup, in which the server has escaped the student's text.
  byId("findings").innerHTML = work.findings;
  byId("cases").innerHTML = work.cases;
  veilWithin(byId("findings"));
  veilWithin(byId("cases"));
  const unshown = work.unshown.map((path) => el("p.aside", {}, `Not text, or too large to show: ${fileName(path)}`));
  // A comment that was being written stays on the screen, and keeps its text.
  const editor = byId("source").querySelector("form");
  fill(byId("source"), editor, work.files.map(drawFile), unshown, work.files.length === 0 && el("p.aside", {}, "There is no source."));
  const verdict = work.cases_failed ? `${work.cases_failed} of ${work.cases_run} fail` : `all ${work.cases_run} pass`;
  byId("show-cases").textContent = `Cases: ${work.cases_run ? verdict : "none ran"}`;
  showCases(false);
  byId("work").scrollTop = 0;
}

function drawFile({ name, is_graded, is_code, lines: own, note }, file) {
  const heading = el("h3", {}, fileName(name), !is_graded && is_code && el("span.aside", {}, " not graded"));
  const source = el(own.length > LONG_FILE ? "div.source.long" : "div.source", {});
  for (const line of own) source.append(...drawLine(line, file));
  // Prose cannot be told from a signature, so it stays shut while names are hidden.
  const isShut = namesAreHidden() && !is_code;
  const body = isShut ? el("details", {}, el("summary", {}, "Show this file, which may name its author"), source) : source;
  return el("section", {}, heading, body, note && el("p.aside", {}, note));
}

/** While names are hidden, so are the comments at the top of a file. */
export function drawSpans(spans) {
  return spans.map(({ kind, text }) => {
    if (kind === "header") return el("span.comment", {}, namesAreHidden() ? "▒▒▒▒▒▒" : text);
    if (!kind) return text;
    return el(`span.${kind}`, {}, kind === "comment" ? veiledComment(text) : kind === "numeral" ? text : veiled(text));
  });
}

function drawLine({ number, spans, messages }, file) {
  const code = drawSpans(spans);
  const line = el(
    messages.length > 0 ? "div.line.flagged" : "div.line",
    { id: `source-${file}-${number}`, spot: { file, line: number } },
    el("span.number", {}, String(number)),
    el("code", {}, code),
  );
  lines.push(line);
  return [line, ...messages.map(([kind, text]) => el(`p.message.${kind}`, {}, el("b", {}, `${kind}: `), veiled(text)))];
}

export function drawHeading() {
  const { panel } = session;
  const row = currentRow();
  const alike = groupSize(row.group);
  const facts = [
    !namesAreHidden() && row.id !== row.name && row.id,
    row.team && (namesAreHidden() ? "in a team" : `team ${row.team}`),
    row.group && `${row.group}${alike > 1 ? `, like ${plural(alike - 1, "other")}` : ""}`,
    panel.late_days > 0 && `${plural(panel.late_days, "day")} late`,
    panel.would_score !== null && `would score ${panel.would_score}`,
    row.marker && `for ${row.marker}`,
  ];
  byId("student").textContent = nameOf(row);
  byId("about").textContent = facts.filter(Boolean).join(" · ");
}

/** Puts comments, and remarks that were given at a line, under their lines. */
export function drawNotes(actions) {
  for (const old of byId("source").querySelectorAll(".said")) old.remove();
  const { comments, remarks } = session.panel;
  for (const comment of comments.toReversed()) {
    const onclick = () => actions.editComment(comment);
    lineAt(comment.at)?.after(el("p.message.said", { onclick, title: "Edit" }, el("b", {}, `${comment.by}: `), comment.text));
  }
  for (const { at, text, cost } of remarks) {
    lineAt(at)?.after(el("p.message.said", {}, cost > 0 && el("b", {}, `−${cost} `), text));
  }
}

export const lineAt = (spot) => (spot ? byId(`source-${spot.file}-${spot.line}`) : null);

export const casesShow = () => !byId("cases").hidden;

export function showCases(shows) {
  byId("cases").hidden = !shows;
  byId("source").hidden = shows;
  byId("show-cases").ariaPressed = shows;
  byId("show-source").ariaPressed = !shows;
}

/** Where a remark or a comment would go. */
export const cursor = () => (cursorShows && !casesShow() ? lines[place].spot : null);

/** Its place is kept, for the next move to go on from. */
export function hideCursor() {
  lines[place]?.classList.remove("cursor");
  cursorShows = false;
}

export function putCursor(line) {
  if (!line) return;
  hideCursor();
  showCases(false);
  place = lines.indexOf(line);
  cursorShows = true;
  line.classList.add("cursor");
  line.closest("details")?.setAttribute("open", "");
  line.scrollIntoView({ block: "nearest" });
}

/** After scrolling, it starts from the top of what can be seen. */
export function moveCursor(step) {
  if (casesShow()) return byId("work").scrollBy(0, 60 * step);
  const top = byId("heading").getBoundingClientRect().bottom;
  const isInView = (line) => line?.getBoundingClientRect().top >= top && line.getBoundingClientRect().top < innerHeight;
  const from = isInView(lines[place]) ? place : lines.findIndex(isInView) - Math.sign(step);
  putCursor(lines[Math.max(0, Math.min(lines.length - 1, from + step))]);
}

export function goToLine(number) {
  const line = lineAt({ file: lines[place]?.spot.file ?? 0, line: number });
  if (!line) throw new Error(`There is no line ${number}.`);
  putCursor(line);
}

export function goToNextMessage() {
  const hasMessage = (line) => line.nextElementSibling?.matches(".message");
  putCursor(lines.slice(place + 1).find(hasMessage) ?? lines.find(hasMessage));
}
