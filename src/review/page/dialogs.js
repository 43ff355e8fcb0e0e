// All that takes more than one key: comments, points, remarks, overrides, files and markers.

import { button, el, fill, kbd, plural, say } from "./dom.js";
import { closeForm, field, form, numberIn, numberInput, select, showDialog, textInput } from "./forms.js";
import { veiled } from "./names.js";
import { REMARK_KEYS } from "./panel.js";
import { ask, currentRow, inTurn, post, session } from "./session.js";
import { cursor, hideCursor, lineAt } from "./work.js";

/** A command about the student on the screen. */
export const about = (request) => ({ student: { id: session.panel.id, request } });

/** At a line if `at` is one. Emptying an old comment removes it. */
export function comment(at, old) {
  closeForm();
  const text = el("textarea", { name: "text", rows: 2, value: old?.text ?? "", ariaLabel: "Comment" });
  text.placeholder = "The student reads this.";
  const editor = form([text], "Save", async () => {
    if (text.value.trim()) await ask(about({ comment: { text: text.value, at, replaces: old?.change } }));
    else if (old) await ask({ remove: old.change });
    hideCursor();
  });
  if (!at) return showDialog("Comment on the whole", editor);
  lineAt(at).after(editor);
  editor.scrollIntoView({ block: "nearest" });
  text.focus();
}

export function points(first) {
  const { criteria } = session.panel;
  const inputs = criteria.map(({ points }) => numberInput("points", String(points), false));
  const fields = criteria.map(({ name, max_score }, index) => field(`${name}, out of ${max_score}`, inputs[index]));
  const hint = el("p.aside", {}, "An empty field leaves its criterion unmarked.");
  const save = () => {
    const given = criteria.map(({ name }, index) => [name, numberIn(inputs[index])]);
    const isNew = ([, points], index) => points !== (criteria[index].by && criteria[index].points) || criteria[index].sides.length;
    return ask(about({ points: given.filter(isNew) }));
  };
  showDialog("Points", form([...fields, hint], "Save", save));
  inputs[criteria.findIndex(({ name }) => name === first)]?.select();
}

export function newRemark() {
  const at = cursor();
  const names = session.panel.criteria.map(({ name }) => [name, name]);
  const fields = [
    field("Remark", textInput("text")),
    field("Cost", numberInput("cost", "1")),
    names.length > 1 && field("Criterion", select("criterion", names)),
  ];
  const save = async ({ text, cost, criterion }) => {
    const remark = { text: text.value, cost: Math.abs(numberIn(cost)), criterion: criterion?.value ?? names[0][0] };
    await ask(about({ "give-new": { ...remark, at } }));
    hideCursor();
  };
  showDialog("A new remark", form(fields, "Add and give", save));
}

/** One key chooses. */
function chooseRemark(title, then) {
  const { remarks } = session.panel;
  if (remarks.length === 0) return say("There are no remarks yet. Press r to write one.");
  const choose = (remark) => {
    closeForm();
    return then(remark);
  };
  const choices = remarks.map((remark, index) =>
    button("remark", () => inTurn(() => choose(remark)), kbd(REMARK_KEYS[index] ?? " "), el("span.words", {}, remark.text)),
  );
  const chooser = form(choices);
  chooser.keys = Object.fromEntries(remarks.map((remark, index) => [REMARK_KEYS[index], () => choose(remark)]));
  showDialog(title, chooser);
}

export function editRemark() {
  chooseRemark("Edit which remark?", ({ id, text: words, cost: price }) => {
    const fields = [field("Cost", numberInput("cost", String(price))), field("Remark", textInput("text", words))];
    const save = ({ text, cost }) => ask({ reword: { id, text: text.value, cost: Math.abs(numberIn(cost)) } });
    showDialog("Change it for everyone who has it", form(fields, "Save", save));
  });
}

const sizeOf = (group) => [...session.rows.values()].filter((row) => row.group === group).length;

export function groupRemark() {
  const { group } = currentRow();
  if (!group) return say("This student passes every case, and so is in no group.");
  const members = `${plural(sizeOf(group), "student")} in ${group}`;
  chooseRemark(`Give to the ${members}, or take back`, async ({ id, is_groups }) => {
    await ask({ "group-remark": { group, remark: id, is_given: !is_groups } });
    say(`${is_groups ? "Taken back from" : "Given to"} the ${members}.`);
  });
}

/** `effect` is the key of an override. */
export function override(effect) {
  const row = currentRow();
  const effects = [
    ["adjust", "Add or take off points"],
    ["score", "Set the mark"],
    ["extension_days", "Extend the deadline, in days"],
  ];
  const subjects = [
    ["student", "This student"],
    row.team && ["team", "The whole team"],
    row.group && ["group", `The group: ${plural(sizeOf(row.group), "student")} in ${row.group}`],
  ];
  const fields = [
    field("Amount", numberInput("amount")),
    field("Reason, for the student", textInput("reason")),
    field("What", select("effect", effects, effect)),
    field("For", select("subject", subjects.filter(Boolean), row.team ? "team" : "student")),
  ];
  const save = ({ amount, reason, effect, subject }) => {
    const number = effect.value === "extension_days" ? Math.max(0, Math.ceil(numberIn(amount))) : numberIn(amount);
    const who = { student: row.id, team: row.team, group: row.group }[subject.value];
    return ask({ override: { [subject.value]: who, [effect.value]: number, reason: reason.value } });
  };
  showDialog(effect === "extension_days" ? "Extension" : "Override", form(fields, "Save", save));
}

export async function files() {
  const row = currentRow();
  const { files: all, parts } = await post("files", { student: row.id });
  if (all.length === 0) return say("This student handed in no source files.");
  const preview = el("code");
  const boxes = all.map(({ is_graded, start }) =>
    el("input", { type: "checkbox", checked: is_graded, onfocus: () => fill(preview, veiled(start)) }),
  );
  const owners = all.map(() => parts.length > 0 && select("part", [["", "its own part"], ...parts.map((part) => [`${part}: `, part])]));
  const choices = all.map(({ path }, index) => el("label.choice", {}, boxes[index], el("span", {}, veiled(path)), owners[index]));
  const reason = field("Reason, for the student", textInput("reason", "This is the file that you meant."));
  const save = async ({ reason }) => {
    const chosen = all.flatMap(({ path }, index) => (boxes[index].checked ? [(owners[index].value ?? "") + path] : []));
    if (chosen.length === 0) throw new Error("Choose a file, with the space bar.");
    await ask({ override: { student: row.id, files: chosen, reason: reason.value } });
    say("Saved. The mark follows once the files are graded.");
  };
  showDialog("Which files count?", form([...choices, el("pre", { tabIndex: -1 }, preview), reason], "Grade these", save));
}

export function split() {
  const markers = new Set([...session.rows.values()].map((row) => row.marker).filter(Boolean));
  const names = el("input", { name: "names", value: [...markers].join(", ") || session.lab.marker });
  const hint = el("p.aside", {}, "Those still unmarked are dealt out evenly. Each marker runs labgrade review --as NAME.");
  const save = () => ask({ split: names.value.split(",") });
  showDialog("Split the class", form([field("Markers, with commas", names), hint], "Split", save));
}
