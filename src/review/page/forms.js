// The parts that every dialog is made of. A form stays open, with its text, until it is saved.

import { button, el, focusWork, kbd } from "./dom.js";
import { ask, inTurn, post, session } from "./session.js";

/** By a form's key, the text that was typed into it and not saved. The server keeps a copy. */
const drafts = {};
let unsentDrafts = {};

function keepDraft(key, fields) {
  if (!fields && !drafts[key]) return;
  drafts[key] = fields ?? {};
  unsentDrafts[key] = drafts[key];
}

/** Without changes to send, it asks only at the start. */
export async function syncDrafts(isStart) {
  if (!isStart && !hasUnsentDrafts()) return;
  const changes = unsentDrafts;
  unsentDrafts = {};
  try {
    const kept = await post("unsent", changes);
    if (isStart) Object.assign(drafts, kept);
  } catch {
    unsentDrafts = { ...changes, ...unsentDrafts };
  }
}

export const hasUnsentDrafts = () => Object.keys(unsentDrafts).length > 0;

/** The places of the comments on this student that were begun and not saved. */
export function begunComments() {
  const start = `${session.panel.id} comment `;
  const begun = Object.keys(drafts).filter((key) => key.startsWith(start) && drafts[key].text);
  return begun.map((key) => JSON.parse(key.slice(start.length)));
}

export const openForm = () => document.querySelector("form");

export function closeForm() {
  const form = openForm();
  (form?.closest("dialog") ?? form)?.remove();
  focusWork();
  if (!form) return;
  syncDrafts();
  session.draw({ ...session.lab, is_whole: false, rows: [], work: null });
}

/** Before anything else is done, a comment that is being written at a line is saved. */
export async function finishComment() {
  const form = openForm();
  if (!form || form.closest("dialog")) return;
  if (form.elements.text.value.trim()) await form.save();
  else closeForm();
}

/**
 * `save` gets the form's fields by name, and a function that sends a command. If it throws, the form
 * shows why. With a `draft` name, text that is not saved is there again when the form is next opened.
 */
export function form(children, verb, save, draft) {
  const problem = el("p.problem", { role: "alert" });
  const buttons = el(
    "div.buttons",
    {},
    verb && el("button.primary", {}, `${verb} `, kbd("Enter")),
    button("quiet", closeForm, verb ? "Cancel " : "Close ", kbd("Esc")),
  );
  const element = el("form", { autocomplete: "off" }, ...children, problem, buttons);
  const key = draft && `${session.panel.id} ${draft}`;
  for (const [name, value] of Object.entries(drafts[key] ?? {})) {
    if (element.elements[name]) Object.assign(element.elements[name], { value, isEdited: true });
  }
  element.oninput = ({ target }) => {
    target.isEdited = true;
    if (key && target.matches("textarea, .words")) keepDraft(key, { ...drafts[key], [target.name]: target.value });
  };
  // What a colleague does behind the form has not been seen, until a refusal has named it.
  let seen = session.panel?.seen;
  element.save = async () => {
    // A second click on Save finds the form gone.
    if (!element.isConnected) return;
    if (!element.reportValidity()) throw new Error("");
    try {
      await save?.(element.elements, (command) => ask(command, undefined, seen));
    } catch (error) {
      seen = session.panel?.seen;
      problem.textContent = error.message;
      throw new Error(element.isConnected ? "" : error.message);
    }
    if (key) keepDraft(key, null);
    if (element.isConnected) closeForm();
  };
  element.onsubmit = (event) => {
    event.preventDefault();
    inTurn(element.save);
  };
  return element;
}

export function showDialog(title, content) {
  closeForm();
  const dialog = el("dialog", { onclose: () => dialog.isConnected && closeForm() }, el("h2", {}, title), content);
  document.body.append(dialog);
  dialog.showModal();
  document.activeElement.select?.();
}

export const field = (label, control) => el("label.field", {}, el("span", {}, label), control);

export const textInput = (name, value = "") => el("input.words", { name, value, required: true });

export const numberInput = (name, value = "", required = true) =>
  el("input.amount", { name, value, required, inputMode: "decimal" });

/** `choices` are pairs of a value and its label. */
export function select(name, choices, chosen) {
  const options = choices.map(([value, label]) => el("option", { value, selected: value === chosen }, label));
  return el("select", { name }, options);
}

/** With a point or a comma. `null` if the field is empty. */
export function numberIn({ value }) {
  if (value.trim() === "") return null;
  const number = Number(value.replace(",", ".").replace("−", "-"));
  if (!Number.isFinite(number)) throw new Error(`"${value}" is not a number.`);
  return number;
}

/** Does for a key that was typed ahead what the browser would have done, had the form been there. */
export function typeInto(control, key) {
  if (key === "Tab") {
    const controls = [...control.form.elements];
    controls[controls.indexOf(control) + 1]?.focus();
    document.activeElement.select?.();
  } else if (typeof control.selectionStart === "number" && (key.length === 1 || key === "Backspace")) {
    const { selectionStart: start, selectionEnd: end } = control;
    if (key === "Backspace") control.setRangeText("", start === end ? Math.max(0, start - 1) : start, end, "end");
    else control.setRangeText(key, start, end, "end");
    control.dispatchEvent(new Event("input", { bubbles: true }));
  }
}
