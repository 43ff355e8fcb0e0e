// What the page knows, and how it asks the server. Nothing is drawn as done until the server has
// answered, which it does once the change is on disk.

import { byId, say } from "./dom.js";

const STOPPED = "labgrade review has stopped. Start it again, and open the address that it prints.";

export const session = {
  /** The last answer, for what it says of the lab as a whole. */
  lab: null,
  /** By id. */
  rows: new Map(),
  panel: null,
  work: null,
  /** Called with each answer. */
  draw: () => {},
};

export const currentRow = () => session.rows.get(session.panel?.id);

export const allRows = () => [...session.rows.values()];

export const groupSize = (group) => allRows().filter((row) => row.group === group).length;

const waiting = [];
let isBusy = false;
let questions = 0;
/** The last command, if its answer never came. Sent again, it has the same id, and so happens once. */
let unanswered = null;
/** Whether the last command failed. Only another command's success says "Saved" again. */
let isUnsaved = false;

export const busy = () => isBusy;

/** Does tasks one after another, so that quick keys each reach the student they were meant for. */
export async function inTurn(task) {
  waiting.push(task);
  if (isBusy) return;
  isBusy = true;
  document.body.ariaBusy = "true";
  while (waiting.length > 0) {
    try {
      await waiting.shift()();
    } catch (error) {
      // What was typed next assumed that this would work.
      waiting.length = 0;
      say(error.message, true);
    }
  }
  isBusy = false;
  document.body.ariaBusy = "false";
}

export async function post(path, body) {
  const response = await fetch(path, { method: "POST", body: JSON.stringify(body) }).catch(() => null);
  if (!response) throw new Error(STOPPED);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

function question(command, show, seen = session.panel?.seen) {
  return {
    command,
    show,
    seen,
    showing: session.panel?.id,
    has_work: session.work?.key,
    since: session.lab?.version,
  };
}

/**
 * Carries out a command, if there is one, and then shows a student. It throws if that was refused.
 * `seen` is what the marker had before them, if not the panel as it is now.
 */
export async function ask(command, show, seen) {
  questions += 1;
  const asked = question(command, show, seen);
  if (command) {
    const words = JSON.stringify(command);
    if (unanswered?.words !== words) unanswered = { words, id: crypto.getRandomValues(new Uint32Array(3)).join("-") };
    asked.request = unanswered.id;
    isUnsaved = true;
    showStatus("Saving…");
  }
  const answer = await post("ask", asked).catch((error) => {
    if (isUnsaved) showStatus("Not saved", true);
    throw error;
  });
  if (command) [unanswered, isUnsaved] = [null, Boolean(answer.refused)];
  take(answer);
  if (answer.refused) throw new Error(answer.refused);
  if (answer.done?.message) say(answer.done.message);
}

/** Picks up what other markers have done, without getting in this one's way. */
export async function poll() {
  if (isBusy) return;
  const before = questions;
  try {
    const answer = await post("ask", question());
    if (questions === before && !isBusy) take(answer);
  } catch (error) {
    byId("troubles").textContent = error.message;
  }
}

function take(answer) {
  if (answer.is_whole) session.rows.clear();
  for (const row of answer.rows) session.rows.set(row.id, row);
  session.lab = answer;
  session.panel = answer.panel;
  session.work = answer.work ?? session.work;
  if (isUnsaved) showStatus("Not saved", true);
  else showStatus(answer.is_behind ? "Saved · updating reports" : "Saved");
  session.draw(answer);
}

function showStatus(text, isProblem = false) {
  byId("saved").textContent = text;
  byId("saved").classList.toggle("problem", isProblem);
}
