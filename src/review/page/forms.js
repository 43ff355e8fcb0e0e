// The parts that every dialog is made of. A form stays open, with its text, until it is saved.

import { button, byId, el, kbd } from "./dom.js";
import { inTurn } from "./session.js";

export const openForm = () => document.querySelector("form");

export function closeForm() {
  const form = openForm();
  (form?.closest("dialog") ?? form)?.remove();
  byId("work").focus({ preventScroll: true });
}

/** `save` gets the form's fields by name. If it throws, the form shows why. */
export function form(children, verb, save) {
  const problem = el("p.problem", { role: "alert" });
  const buttons = el(
    "div.buttons",
    {},
    verb && el("button.primary", {}, `${verb} `, kbd("Enter")),
    button("quiet", closeForm, verb ? "Cancel " : "Close ", kbd("Esc")),
  );
  const element = el("form", { autocomplete: "off" }, ...children, problem, buttons);
  element.save = async () => {
    if (!element.reportValidity()) throw new Error("");
    try {
      await save?.(element.elements);
    } catch (error) {
      problem.textContent = error.message;
      throw new Error("");
    }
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
  return dialog;
}

export const field = (label, control) => el("label.field", {}, el("span", {}, label), control);

export const textInput = (name, value = "") => el("input", { name, value, required: true });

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
