// Hiding names. It keeps a marker from knowing by accident, and is no secret from one who looks.

import { session } from "./session.js";

let isHidden = new URLSearchParams(location.search).has("hide-names");

export const namesAreHidden = () => isHidden;

export function toggleNames() {
  isHidden = !isHidden;
  const address = new URL(location);
  address.search = isHidden ? "hide-names" : "";
  setAddress(address);
}

/** Safari refuses to do this often, and a reload that starts elsewhere is no loss. */
export function setAddress(address) {
  try {
    history.replaceState(null, "", address);
  } catch (error) {
    if (error.name !== "SecurityError") throw error;
  }
}

export const nameOf = (row) => (isHidden ? `Student ${row.alias}` : row.name);

const BLANK = "▒▒▒";

function blankOut(text, words, flags, replacement) {
  if (words.length === 0) return text;
  const longestFirst = words.toSorted((a, b) => b.length - a.length);
  const any = longestFirst.map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")).join("|");
  return text.replace(new RegExp(`(?<![\\p{L}\\p{N}])(${any})(?![\\p{L}\\p{N}])`, flags), replacement);
}

/** A file is called by its place, unless it has the name that the lab asks for. */
export function fileName(path) {
  if (!isHidden || !session.work.paths.includes(path)) return path;
  const place = session.work.files.findIndex(({ name }) => path.endsWith(name) || name.endsWith(`/${path}`));
  return place < 0 ? "a file" : `file ${place + 1}`;
}

/** Text about the work on the screen, without what can only be its author's: paths, ids and full names. */
export function veiled(text) {
  if (!isHidden) return text;
  const { names, paths } = session.work;
  const telling = names.filter((name) => name.length > 3 && /\P{L}/u.test(name));
  const pathless = blankOut(text, paths.filter((path) => /[./]/.test(path)), "gu", fileName);
  return blankOut(pathless, telling, "giu", BLANK);
}

/** In a comment, single words of a name go too, unless the code uses them: `MAX` is no student. */
export function veiledComment(text) {
  if (!isHidden) return text;
  const { work } = session;
  const spans = () => work.files.flatMap(({ lines, is_code }) => (is_code ? lines : [])).flatMap(({ spans }) => spans);
  work.inCode ??= new Set(spans().flatMap(({ kind, text }) => (["", "directive"].includes(kind) ? text.split(/\W+/) : [])));
  const words = work.names.flatMap((name) => name.split(/[^\p{L}\p{N}]+/u)).filter((word) => word.length > 1);
  const hide = (word) => (work.inCode.has(word) && !/^\p{Lu}\p{Ll}+$/u.test(word) ? word : BLANK);
  return blankOut(veiled(text), words, "giu", hide).replace(/\S+@\S+\.\S+|\w*\d{6,}\w*/g, BLANK);
}

export function veilWithin(element) {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (isHidden && texts.nextNode()) {
    const { currentNode } = texts;
    if (!currentNode.parentElement.closest("style")) currentNode.data = veiled(currentNode.data);
  }
}

export const effectOf = (effect) => (isHidden ? effect.replace(/accepted .*/, "accepted other files") : effect);
