// Builds elements. A string becomes a text node, so nothing that a student wrote is read as markup.

export const byId = (id) => document.getElementById(id);

/** `name` is a tag with any classes, as in "p.aside". Children that are false or null are left out. */
export function el(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter((child) => child || child === 0));
  return element;
}

/** Gives the keys back to the page, without moving it. */
export const focusWork = () => byId("work").focus({ preventScroll: true });

export const kbd = (key) => el("kbd", {}, key);

export const button = (name, onclick, ...children) => el(`button.${name}`, { type: "button", onclick }, ...children);

export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const signed = (number) => (number < 0 ? `−${-number}` : `+${number}`);

let fading;

/** A line at the foot of the page. A problem stays until the next key. */
export function say(text, isProblem = false) {
  const message = byId("message");
  message.textContent = text ?? "";
  message.hidden = !text;
  message.classList.toggle("problem", isProblem);
  clearTimeout(fading);
  if (text && !isProblem) fading = setTimeout(() => say(null), 4000);
}
