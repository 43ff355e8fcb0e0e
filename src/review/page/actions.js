// What each key and each button does.

import * as dialogs from "./dialogs.js";
import { byId, el, kbd, say } from "./dom.js";
import { field, form, numberIn, numberInput, showDialog } from "./forms.js";
import { toggleNames } from "./names.js";
import { keyOf } from "./panel.js";
import { seek, seekListed } from "./roll.js";
import { allRows, ask, currentRow, session } from "./session.js";
import * as work from "./work.js";

const { about } = dialogs;
const isAt = (one, other) => one?.file === other?.file && one?.line === other?.line;

/** A teammate is marked along with the student on the screen. */
function nextToMark() {
  const { team } = currentRow();
  const next = (test) => seekListed((row) => test(row) && !(team && row.team === team));
  return next((row) => !session.lab.has_criteria || row.is_unmarked) ?? next((row) => row.needs_attention);
}

function turnTo(id, otherwise) {
  return id === undefined ? say(otherwise) : ask(null, id);
}

const withCriteria = (action) => (argument) =>
  session.lab.has_criteria ? action(argument) : say("The rubric has no [[manual]] criterion.");

export const actions = {
  async accept() {
    const next = nextToMark();
    const { awaits_work } = session.panel;
    await ask(about("accept"), next);
    if (awaits_work) return say("Passed over without a mark, since the files have yet to be chosen or graded.");
    if (next !== undefined) return;
    const left = allRows().filter((row) => row.is_unmarked).length;
    say(left > 0 ? `That was the last in this list. The class has ${left} to go.` : "Everyone is marked.");
  },
  nextUnmarked: () => turnTo(nextToMark(), "Nobody else in this list is unmarked."),
  nextToAttend: () => turnTo(seek((row) => row.needs_attention), "Nobody else needs your attention."),
  step: (step) => turnTo(seekListed(() => true, step), "Nobody else is in this list."),
  undo: () => ask("undo"),
  redo: () => ask("redo"),
  remove: (change) => ask(about({ remove: change })),
  keep: (keep) => ask(about({ keep })),

  carry(old = session.panel.carriable[0]) {
    if (!old) return say("The rubric has not changed under this student's marks.");
    return old.remark ? dialogs.carryRemark(old.remark) : dialogs.carryCriterion(old.criterion);
  },

  /** With the cursor on another line, a remark moves there. */
  async toggle({ id, is_held, at: givenAt }) {
    const at = work.cursor();
    const isTaken = is_held && (!at || isAt(at, givenAt));
    await ask(about(isTaken ? { take: { remark: id } } : { give: { remark: id, at } }));
    work.hideCursor();
  },

  async settle(kind = session.panel.attention.find((open) => open.can_settle)?.kind) {
    if (!kind) return say("There is no notice to settle here.");
    await ask(about({ settle: { kind } }));
  },

  settleAll: (kind) => ask({ "settle-all": kind }),

  comment() {
    actions.resumeComment({ at: work.cursor() });
  },
  resumeComment({ at }) {
    const own = session.panel.comments.find((old) => old.by === session.lab.marker && isAt(old.at, at));
    dialogs.comment(work.lineAt(at) ? at : null, own);
  },
  editComment: (comment) => dialogs.comment(comment.at, comment),
  points: withCriteria(dialogs.points),
  newRemark: withCriteria(dialogs.newRemark),
  editRemark: withCriteria(dialogs.editRemark),
  groupRemark: withCriteria(dialogs.groupRemark),
  override: () => dialogs.override((session.panel.score ?? session.panel.score_so_far) === null ? "score" : "adjust"),
  files: dialogs.files,

  hideNames() {
    toggleNames();
    session.draw({ ...session.lab, is_whole: true, work: session.work });
  },

  goToLine() {
    const go = ({ line }) => work.goToLine(numberIn(line));
    showDialog("Go to a line", form([field("Line", numberInput("line"))], "Go", go));
  },

  help() {
    const sections = Object.entries(KEYS).map(([title, keys]) =>
      el(
        "section",
        {},
        el("h3", {}, title),
        keys.map(([names, meaning]) => el("p", {}, el("span", {}, names.split(" ").map(kbd)), meaning)),
      ),
    );
    showDialog("Keys", form([el("div.keys", {}, sections)]));
  },
};

/** By topic: the keys as the help shows them, what they mean, and what each of them does. */
const KEYS = {
  Marking: [
    ["1…0 A…Z", "give a remark, or take it back"],
    ["Enter", "done as it stands, and next", actions.accept],
    ["p", "give points", actions.points],
    ["c", "comment", actions.comment],
    ["r", "write a new remark", actions.newRemark],
    ["e", "edit a remark, for everyone", actions.editRemark],
    ["g", "give a remark to the group", actions.groupRemark],
    ["u y", "undo, and redo", actions.undo, actions.redo],
  ],
  Reading: [
    ["j k", "next or previous line", () => work.moveCursor(1), () => work.moveCursor(-1)],
    ["] [", "ten lines on or back", () => work.moveCursor(10), () => work.moveCursor(-10)],
    ["l", "next line with a message", work.goToNextMessage],
    [":", "go to a line", actions.goToLine],
    ["Esc", "leave the line", work.hideCursor],
    ["d", "cases and diffs, or source", () => work.showCases(!work.casesShow())],
  ],
  Students: [
    ["n", "next unmarked", actions.nextUnmarked],
    ["→ ←", "next or previous", () => actions.step(1), () => actions.step(-1)],
    ["a", "next who needs attention", actions.nextToAttend],
    ["/", "find", () => byId("search").focus()],
    ["v", "choose which to list", () => byId("filter").focus()],
    ["h", "hide names", actions.hideNames],
    ["m", "split among markers", dialogs.split],
  ],
  Exceptions: [
    ["s", "settle a notice", actions.settle],
    ["o", "override the mark", actions.override],
    ["x", "give an extension", () => dialogs.override("extension_days")],
    ["f", "choose among the files", actions.files],
    ["t", "carry marks to a changed rubric", actions.carry],
    ["?", "these keys", actions.help],
  ],
};

const SHOWN_AS = { ArrowRight: "→", ArrowLeft: "←", ArrowDown: "j", ArrowUp: "k", Escape: "Esc" };

/** Those that may be held down, since they change nothing. */
export const mayRepeat = (key) => ["j", "k", "]", "[", "l", "n", "→", "←"].includes(SHOWN_AS[key] ?? key);

/** Those that decide something about the student at once. */
export const decides = (key) => key === "s" || /^[0-9A-Z]$/.test(key);

/** What a key does when no form is open, if anything. */
export function actionOf(key) {
  const remark = session.panel?.remarks.find((known) => keyOf(known) === key);
  if (remark) return () => actions.toggle(remark);
  for (const [names, , ...effects] of Object.values(KEYS).flat()) {
    const effect = effects[names.split(" ").indexOf(SHOWN_AS[key] ?? key)];
    if (effect) return () => effect();
  }
  return undefined;
}
