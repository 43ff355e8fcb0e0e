// Hiding names. It keeps a marker from knowing by accident, and is no secret from one who looks.

import { session } from "./session.js";

let isHidden = new URLSearchParams(location.search).has("hide-names");

export const namesAreHidden = () => isHidden;

export function toggleNames() {
  isHidden = !isHidden;
  const address = new URL(location);
  address.search = isHidden ? "hide-names" : "";
  history.replaceState(null, "", address);
}

export const nameOf = (row) => (isHidden ? `Student ${row.alias}` : row.name);

/** Text from the work on the screen, with its author's names and ids blacked out. */
export function veiled(text) {
  if (!isHidden) return text;
  const names = session.work.names.flatMap((name) => [name, ...name.split(/[^\p{L}\p{N}]+/u)]);
  const words = names.filter((word) => word.length > 1).sort((a, b) => b.length - a.length);
  if (words.length === 0) return text;
  const any = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")).join("|");
  return text.replace(new RegExp(`(?<![\\p{L}\\p{N}])(${any})(?![\\p{L}\\p{N}])`, "giu"), "▒▒▒");
}

export function veilWithin(element) {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (isHidden && texts.nextNode()) {
    const { currentNode } = texts;
    if (!currentNode.parentElement.closest("style")) currentNode.data = veiled(currentNode.data);
  }
}
