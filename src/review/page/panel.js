// The right of the page: the mark, the criteria with their remarks, and what else was said.

import { button, byId, el, fill, kbd, signed } from "./dom.js";
import { begunComments } from "./forms.js";
import { effectOf } from "./names.js";
import { session } from "./session.js";

const REMARK_KEYS = "1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/** They go by the order in which remarks were made, so that a new or an undone one moves no key. */
export const keyOf = ({ key }) => REMARK_KEYS[key];

export function drawPanel(actions) {
  const { panel, lab } = session;
  fill(
    byId("panel"),
    drawMark(panel, lab.max_score),
    el(
      "div.scrolls",
      {},
      panel.criteria.map((criterion) => drawCriterion(criterion, actions)),
      drawSaid(actions),
      drawItems(panel.items),
    ),
    el(
      "div.foot",
      {},
      button("primary", actions.accept, lab.has_criteria ? "Done, and next " : "Next ", kbd("Enter")),
      lab.has_criteria && button("quiet", actions.nextUnmarked, "Skip ", kbd("n")),
      button("quiet", actions.undo, "Undo ", kbd("u")),
    ),
  );
}

function drawMark({ score, score_so_far, status, criteria }, most) {
  const open = criteria.filter((criterion) => criterion.is_open).map((criterion) => criterion.name);
  const state = score_so_far === null ? status.replace("-", " ") : `so far; ${open.join(", ")} to mark`;
  return el(
    score === null ? "div.total.open" : "div.total",
    {},
    el("p.mark", {}, el("strong", { id: "score" }, String(score ?? score_so_far ?? "–")), ` of ${most}`),
    el("p.aside", {}, state),
  );
}

function drawCriterion({ name, points, max_score, by, is_open, is_disputed }, actions) {
  const remarks = session.panel.remarks.map((remark) => remark.criterion === name && drawRemark(remark, actions));
  const state = is_disputed ? "disputed" : by ? `✓ ${by}` : is_open && "unmarked";
  return el(
    by ? "section.criterion.marked" : "section.criterion",
    {},
    button(
      "title",
      () => actions.points(name),
      el("h3", {}, name),
      el("span.aside", {}, state),
      el("span.figure", {}, el("b", {}, is_disputed ? "?" : String(points)), max_score > 0 && ` / ${max_score}`),
    ),
    !is_disputed && remarks,
  );
}

function drawRemark(remark, actions) {
  const { text, cost, is_held, is_groups, at } = remark;
  const details = [at && `line ${at.line}`, is_groups && "whole group", remark.key === null && "not in the rubric"].filter(Boolean).join(", ");
  const element = button(
    "remark",
    () => actions.toggle(remark),
    keyOf(remark) && kbd(keyOf(remark)),
    el("span.words", {}, text, details && el("span.aside", {}, ` ${details}`)),
    el("span.figure", {}, cost > 0 ? signed(-cost) : ""),
  );
  element.ariaPressed = is_held;
  return element;
}

function drawSaid(actions) {
  const { comments, overrides, criteria } = session.panel;
  const entry = (change, by, lead, text) =>
    el(
      "div.entered",
      {},
      el("p", {}, lead && el("b", {}, `${lead}: `), text, el("span.aside", {}, ` ${by}`)),
      Object.assign(
        button("quiet", () => actions.remove(change), "×"),
        { ariaLabel: "Remove", title: "Remove" },
      ),
    );
  return el(
    "section",
    {},
    el(
      "div.tools",
      {},
      criteria.length > 0 && [
        button("quiet", actions.newRemark, kbd("r"), " New remark"),
        button("quiet", actions.editRemark, kbd("e"), " Edit remark"),
        button("quiet", actions.groupRemark, kbd("g"), " Remark to group"),
        button("quiet", () => actions.points(), kbd("p"), " Points"),
      ],
      button("quiet", actions.comment, kbd("c"), " Comment"),
      button("quiet", actions.override, kbd("o"), " Override"),
      button("quiet", actions.files, kbd("f"), " Choose files"),
      button("quiet", actions.redo, kbd("y"), " Redo"),
    ),
    begunComments().map((at) => button("quiet.problem", () => actions.resumeComment({ at }), `Unsaved comment${at ? ` at line ${at.line}` : ""}…`)),
    comments.map(({ change, by, text, at }) => entry(change, by, at && `Line ${at.line}`, text)),
    overrides.map((override) => entry(override.change, override.by, effectOf(override.effect), override.reason)),
  );
}

function drawItems(items) {
  const drawItem = ({ label, score, max_score, reason }) =>
    el(
      "div.item",
      { title: reason },
      el("span", {}, label),
      el("span.figure", {}, max_score === null ? signed(score) : `${score} / ${max_score}`),
    );
  return el("section", {}, items.map(drawItem));
}
