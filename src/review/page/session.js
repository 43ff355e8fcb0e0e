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

const waiting = [];
let isBusy = false;
let questions = 0;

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
  if (!response || response.status === 403) throw new Error(STOPPED);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

function question(command, show) {
  return {
    command,
    show,
    showing: session.panel?.id,
    seen: session.panel?.seen,
    has_work: session.work?.key,
    since: session.lab?.version,
  };
}

/** Carries out a command, if there is one, and then shows a student. It throws if that was refused. */
export async function ask(command, show) {
  questions += 1;
  if (command) showStatus("Saving…");
  const answer = await post("ask", question(command, show)).catch((error) => {
    showStatus("Not saved", true);
    throw error;
  });
  take(answer);
  if (answer.refused) {
    showStatus("Not saved", true);
    throw new Error(answer.refused);
  }
  if (answer.done?.message) say(answer.done.message);
}

/** Picks up what other markers have done, without getting in this one's way. */
export async function poll() {
  if (isBusy) return;
  const before = questions;
  try {
    const answer = await post("ask", question());
    if (questions === before) take(answer);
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
  showStatus(answer.is_behind ? "Saved · updating reports" : "Saved");
  session.draw(answer);
}

function showStatus(text, isProblem = false) {
  byId("saved").textContent = text;
  byId("saved").classList.toggle("problem", isProblem);
}
