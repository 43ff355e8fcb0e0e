// All that takes more than one key: comments, points, remarks, overrides, files and markers.

import { button, el, fill, kbd, plural, say } from "./dom.js";
import { closeForm, field, form, numberIn, numberInput, select, showDialog, textInput } from "./forms.js";
import { effectOf, namesAreHidden } from "./names.js";
import { keyOf } from "./panel.js";
import { allRows, ask, currentRow, groupSize, inTurn, post, session } from "./session.js";
import { cursor, drawSpans, hideCursor, lineAt } from "./work.js";

/** A command about a student, by default the one on the screen. */
export const about = (request, id = session.panel.id) => ({ student: { id, request } });

/** At a line if `at` is one. Emptying an old comment removes it. */
export function comment(at, old) {
  closeForm();
  const { id } = session.panel;
  const text = el("textarea", { name: "text", rows: 2, value: old?.text ?? "", ariaLabel: "Comment" });
  text.placeholder = "The student reads this. Shift and Enter start a new line.";
  const save = async (_, send) => {
    if (!text.value.trim()) await (old && send(about({ remove: old.change }, id)));
    else if (text.value !== old?.text) await send(about({ comment: { text: text.value, at, replaces: old?.change } }, id));
    hideCursor();
  };
  const editor = form([text], "Save", save, `comment ${JSON.stringify(at ? { file: at.file, line: at.line } : null)}`);
  if (!at) return showDialog("Comment on the whole", editor);
  lineAt(at).after(editor);
  editor.scrollIntoView({ block: "nearest" });
  text.focus();
}

/** Only what was typed is sent. With nothing typed, Enter takes the field that it is pressed in. */
export function points(first) {
  const { criteria } = session.panel;
  const inputs = criteria.map(({ points, is_disputed }) => numberInput("points", is_disputed ? "" : String(points), false));
  const label = ({ name, max_score }) => (max_score > 0 ? `${name}, out of ${max_score}` : `${name}, 0 or less`);
  const fields = criteria.map((criterion, index) => field(label(criterion), inputs[index]));
  const hint = el("p.aside", {}, "Only the fields that you change are saved. Empty one to leave it unmarked.");
  let focused;
  for (const input of inputs) input.addEventListener("focus", () => (focused = input));
  const save = (_, send) => {
    const isMeant = (input, { by, is_disputed }) =>
      inputs.some((other) => other.isEdited) ? input.isEdited : input === focused && !by && !is_disputed;
    const given = criteria.flatMap((criterion, index) =>
      isMeant(inputs[index], criterion) ? [[criterion.name, numberIn(inputs[index])]] : [],
    );
    return given.length > 0 && send(about({ points: given }));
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
  const save = async ({ text, cost, criterion }, send) => {
    const remark = { text: text.value, cost: Math.abs(numberIn(cost)), criterion: criterion?.value ?? names[0][0] };
    await send(about({ "give-new": { ...remark, at } }));
    hideCursor();
  };
  showDialog("A new remark", form(fields, "Add and give", save, "remark"));
}

/** One key chooses. */
function chooseRemark(title, then) {
  const { remarks } = session.panel;
  if (remarks.length === 0) return say("There are no remarks yet. Press r to write one.");
  const choose = (remark) => {
    closeForm();
    return then(remark);
  };
  const choices = remarks.map((remark) =>
    button("remark", () => inTurn(() => choose(remark)), kbd(keyOf(remark) ?? " "), el("span.words", {}, remark.text)),
  );
  const chooser = form(choices);
  chooser.keys = Object.fromEntries(remarks.map((remark) => [keyOf(remark), () => choose(remark)]));
  showDialog(title, chooser);
}

export function editRemark() {
  chooseRemark("Edit which remark?", ({ id, text: words, cost: price }) => {
    const fields = [field("Cost", numberInput("cost", String(price))), field("Remark", textInput("text", words))];
    let was = { text: words, cost: price };
    const save = ({ text, cost }, send) => {
      const edit = (input, name, now) => (input.isEdited ? { was: was[name], now } : null);
      const reword = { id, text: edit(text, "text", text.value), cost: edit(cost, "cost", Math.abs(numberIn(cost))) };
      // A refusal says how it reads now.
      return send({ reword }).finally(() => (was = session.panel.remarks.find((remark) => remark.id === id) ?? was));
    };
    showDialog("Change it for everyone who has it", form(fields, "Save", save, `reword ${id}`));
  });
}

export function groupRemark() {
  const { group } = currentRow();
  if (!group) return say("This student passes every case, and so is in no group.");
  const members = `${plural(groupSize(group), "student")} in ${group}`;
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
    ["excused", "Excuse from this lab"],
  ];
  const subjects = [
    ["student", "This student"],
    row.team && ["team", "The whole team"],
    row.group && ["group", `The group: ${plural(groupSize(row.group), "student")} in ${row.group}`],
  ];
  const standing = session.panel.overrides.map(({ by, effect }) => el("p.aside", {}, `Has already: ${effectOf(effect)} (${by})`));
  const fields = [
    ...standing,
    field("Amount", numberInput("amount", "", false)),
    field("Reason, for the student", textInput("reason")),
    field("What", select("effect", effects, effect)),
    field("For", select("subject", subjects.filter(Boolean), row.team ? "team" : "student")),
  ];
  const save = ({ amount, reason, effect, subject }, send) => {
    const number = effect.value === "extension_days" ? Math.max(0, Math.ceil(numberIn(amount))) : numberIn(amount);
    if (effect.value !== "excused" && numberIn(amount) === null) throw new Error("Give an amount.");
    const who = { student: row.id, team: row.team, group: row.group }[subject.value];
    return send({ override: { [subject.value]: who, [effect.value]: effect.value === "excused" || number, reason: reason.value } });
  };
  showDialog(effect === "extension_days" ? "Extension" : "Override", form(fields, "Save", save, "override"));
}

export async function files() {
  const row = currentRow();
  const { files: all, parts } = await post("files", { student: row.id });
  if (all.length === 0) return say("This student handed in no source files.");
  const preview = el("code");
  const boxes = all.map(({ is_graded, start }) =>
    el("input", { type: "checkbox", checked: is_graded, onfocus: () => fill(preview, start.flatMap((spans) => [...drawSpans(spans), "\n"])) }),
  );
  const owners = all.map(
    ({ part: own }) => parts.length > 0 && select("part", [["", "its own part"], ...parts.map((part) => [`${part}: `, part])], `${own}: `),
  );
  const nameOf = (path, index) => (namesAreHidden() ? `file ${index + 1} ${path.match(/\d{4}-\d\d-\d\d-\d\d-\d\d/)?.[0] ?? ""}` : path);
  const choices = all.map(({ path }, index) => el("label.choice", {}, boxes[index], el("span", {}, nameOf(path, index)), owners[index]));
  const reason = field("Reason, for the student", textInput("reason", "This is the file that you meant."));
  const save = async ({ reason }, send) => {
    const chosen = all.flatMap(({ path }, index) => (boxes[index].checked ? [(owners[index].value ?? "") + path] : []));
    if (chosen.length === 0) throw new Error("Choose a file, with the space bar.");
    await send({ override: { student: row.id, files: chosen, reason: reason.value } });
    say("Saved. The mark follows once the files are graded.");
  };
  showDialog("Which files count?", form([...choices, el("pre", { tabIndex: -1 }, preview), reason], "Grade these", save));
}

/** For everybody's marks on a criterion that was renamed or rescaled. */
export function carryCriterion({ name, out_of }) {
  const { criteria } = session.panel;
  if (criteria.length === 0) return say("The rubric has no [[manual]] criterion to carry them to.");
  const likeliest = criteria.find((it) => it.name === name) ?? criteria.find((it) => it.is_open) ?? criteria[0];
  const targets = criteria.map((it) => [it.name, `${it.name}, out of ${it.max_score}`]);
  const ways = [
    ["scale", "In proportion, before remarks come off"],
    ["keep", "As the same numbers"],
  ];
  const fields = [field("To", select("to", targets, likeliest.name)), field("How", select("how", ways))];
  const save = ({ to, how }, send) => send({ carry: { from: name, to: to.value, scale: how.value === "scale" } });
  showDialog(`Carry everybody's marks for ${name}, out of ${out_of}`, form(fields, "Carry", save));
}

/** For everybody who has a remark that the rubric has reworded. */
export function carryRemark({ id, criterion, text }) {
  const others = session.panel.remarks.filter((it) => it.criterion === criterion && it.key !== null);
  if (others.length === 0) return say(`${criterion} has no other remark.`);
  const shared = (it) => it.text.split(" ").filter((word) => text.includes(word)).join("").length;
  const choices = others.toSorted((a, b) => shared(b) - shared(a)).map((it) => [it.id, `${it.text} (−${it.cost})`]);
  const save = ({ to }, send) => send({ "carry-remark": { from: id, to: to.value } });
  showDialog(`Replace “${text}” for everybody`, form([field("With", select("to", choices))], "Replace", save));
}

export function split() {
  const markers = new Set(allRows().map((row) => row.marker).filter(Boolean));
  const names = el("input", { name: "names", value: [...markers].join(", ") || session.lab.marker });
  const hint = el("p.aside", {}, "Those still unmarked are dealt out evenly. Each marker runs labgrade review --as NAME.");
  const save = () => ask({ split: names.value.split(",") });
  showDialog("Split the class", form([field("Markers, with commas", names), hint], "Split", save));
}
