// Starts the page, draws each answer, and hands keys and clicks to their actions.

import { actionOf, actions } from "./actions.js";
import { byId, say } from "./dom.js";
import { closeForm, openForm, typeInto } from "./forms.js";
import { namesAreHidden } from "./names.js";
import { drawPanel } from "./panel.js";
import { applyFilter, drawRoll, firstListed, seekListed } from "./roll.js";
import { ask, busy, currentRow, inTurn, poll, session } from "./session.js";
import { drawHeading, drawNotes, drawWork, putCursor, showCases } from "./work.js";

const POLL_MS = 1500;

/** For buttons. A click waits its turn, as a key does. */
const clicks = Object.fromEntries(
  Object.entries(actions).map(([name, action]) => [
    name,
    (argument) => {
      byId("work").focus({ preventScroll: true });
      inTurn(() => action(argument instanceof Event ? undefined : argument));
    },
  ]),
);

let drawn = "";

session.draw = (answer) => {
  document.title = `${answer.title}: labgrade review`;
  byId("title").textContent = answer.title;
  byId("marker").textContent = answer.marker;
  byId("troubles").textContent = answer.troubles.join("\n");
  drawRoll(answer);
  if (!session.panel) return;
  if (answer.work) drawWork();
  // Drawing what has not changed would take the focus off a button.
  const shown = JSON.stringify([session.panel, currentRow(), session.work.key, namesAreHidden()]);
  if (shown === drawn) return;
  drawn = shown;
  drawHeading(clicks);
  drawNotes(clicks);
  drawPanel(clicks);
  history.replaceState(null, "", `#${currentRow().alias}`);
};

/** What a key does where the focus is now. Nothing, if the browser's own way is right. */
function meaningOf(key) {
  const focus = document.activeElement;
  const form = openForm();
  const isPressable = focus.matches("button, summary, a");
  if (isPressable && (key === "Enter" || key === " ")) return undefined;
  if (form && (form.closest("dialog") || form.contains(focus))) {
    return { Escape: closeForm, Enter: form.save, ...form.keys }[key];
  }
  if (focus.closest("#search, #filter")) return { Escape: leaveSearch, Enter: openFound }[key];
  // A comment that is half written is not left behind.
  if (form?.elements.text.value) return () => form.elements.text.focus();
  return actionOf(key);
}

function leaveSearch() {
  byId("search").value = "";
  applyFilter();
  byId("work").focus();
}

async function openFound() {
  const found = firstListed();
  if (found === undefined) return say("Nobody is in this list.");
  await ask(null, found);
  leaveSearch();
}

document.addEventListener("keydown", (event) => {
  const { key } = event;
  const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (isShortcut || event.isComposing || key === "Shift" || (key === "Enter" && event.shiftKey)) return;
  // Holding Enter down must not mark a class.
  if (key === "Enter" && event.repeat) return event.preventDefault();
  if (busy()) {
    event.preventDefault();
    if (!event.repeat) inTurn(() => typedAhead(key));
    return;
  }
  const meaning = meaningOf(key);
  if (!meaning) return;
  event.preventDefault();
  say(null);
  inTurn(meaning);
});

function typedAhead(key) {
  const meaning = meaningOf(key);
  const focus = document.activeElement;
  return meaning ? meaning() : focus.matches("input, textarea") && typeInto(focus, key);
}

byId("source").addEventListener("click", ({ target }) => {
  const line = target.closest(".line");
  if (!line || !getSelection().isCollapsed || openForm()?.elements.text.value) return;
  putCursor(line);
  clicks.comment();
});
byId("findings").addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link) return;
  event.preventDefault();
  putCursor(byId(link.hash.slice(1)));
  byId("work").focus({ preventScroll: true });
});
byId("roll").addEventListener("click", ({ target }) => {
  const id = target.closest("li")?.studentId;
  const unsaved = openForm()?.elements.text;
  if (unsaved?.value) unsaved.focus();
  else if (id !== undefined) inTurn(() => ask(null, id).then(closeForm));
});
byId("queue").addEventListener("click", () => {
  byId("filter").value = "attention";
  applyFilter();
  inTurn(openFound);
});
byId("search").addEventListener("input", applyFilter);
byId("filter").addEventListener("change", applyFilter);
byId("help").addEventListener("click", clicks.help);
for (const tab of byId("tabs").querySelectorAll("button")) {
  tab.addEventListener("click", () => {
    showCases(tab.id === "show-cases");
    byId("work").focus({ preventScroll: true });
  });
}

inTurn(async () => {
  await ask();
  const before = [...session.rows.values()].find((row) => `#${row.alias}` === location.hash);
  await ask(null, before?.id ?? seekListed((row) => row.is_unmarked) ?? firstListed());
  byId("work").focus();
});
setInterval(poll, POLL_MS);
