// The middle of the page: a student's source with what was said at its lines, and their cases.

import { button, byId, el, fill, kbd, plural } from "./dom.js";
import { nameOf, namesAreHidden, veiled, veilWithin } from "./names.js";
import { currentRow, session } from "./session.js";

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
  fill(byId("source"), work.files.map(drawFile), work.files.length === 0 && el("p.aside", {}, "There is no source."));
  const verdict = work.cases_failed ? `${work.cases_failed} of ${work.cases_run} fail` : `all ${work.cases_run} pass`;
  byId("show-cases").textContent = `Cases: ${work.cases_run ? verdict : "none ran"}`;
  showCases(false);
  byId("work").scrollTop = 0;
}

function drawFile({ name, lines: own, note }, file) {
  return el(
    "section",
    {},
    el("h3", {}, veiled(name)),
    el(
      "div.source",
      {},
      own.flatMap((line) => drawLine(line, file)),
    ),
    note && el("p.aside", {}, note),
  );
}

function drawLine({ number, spans, messages }, file) {
  const isProse = (kind) => kind === "comment" || kind === "string";
  const code = spans.map(({ kind, text }) => (kind ? el(`span.${kind}`, {}, isProse(kind) ? veiled(text) : text) : text));
  const line = el(
    messages.length > 0 ? "div.line.flagged" : "div.line",
    { id: `source-${file}-${number}`, spot: { file, line: number } },
    el("span.number", {}, String(number)),
    el("code", {}, code),
  );
  lines.push(line);
  return [line, ...messages.map(([kind, text]) => el(`p.message.${kind}`, {}, el("b", {}, `${kind}: `), veiled(text)))];
}

export function drawHeading(actions) {
  const { panel } = session;
  const row = currentRow();
  const alike = [...session.rows.values()].filter((other) => other.group === row.group).length;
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
  const notices = panel.attention.map(({ id, kind, reason, can_settle }) =>
    el(
      "div.callout.caution",
      {},
      el("p", {}, veiled(reason)),
      can_settle
        ? [button("quiet", () => actions.settle(id), "Seen ", kbd("s")), button("quiet", () => actions.settleAll(kind), `Settle every ${kind}`)]
        : [button("quiet", actions.files, "Choose files ", kbd("f")), button("quiet", actions.override, "Set the mark ", kbd("o"))],
    ),
  );
  fill(
    byId("notices"),
    notices,
    panel.notes.map((note) => el("p.callout", {}, veiled(note))),
  );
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
