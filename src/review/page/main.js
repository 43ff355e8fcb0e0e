// Starts the page, draws each answer, and hands keys and clicks to their actions.

import { actionOf, actions, decides, mayRepeat } from "./actions.js";
import { byId, focusWork, say } from "./dom.js";
import { begunComments, closeForm, finishComment, hasUnsentDrafts, openForm, syncDrafts, typeInto } from "./forms.js";
import { namesAreHidden, setAddress } from "./names.js";
import { drawNotices } from "./notices.js";
import { drawPanel } from "./panel.js";
import { applyFilter, drawRoll, firstListed, seekListed } from "./roll.js";
import { allRows, ask, busy, currentRow, inTurn, poll, session } from "./session.js";
import { drawHeading, drawNotes, drawWork, putCursor, showCases } from "./work.js";

const POLL_MS = 1500;

/** Does something in its turn, after saving a comment that is half written. */
const act = (action) => inTurn(() => finishComment().then(action));

/** For buttons. A click is for the student who was on the screen, and a double click is one. */
const clicks = Object.fromEntries(
  Object.entries(actions).map(([name, action]) => [
    name,
    (argument) => {
      const clicked = session.panel?.id;
      focusWork();
      act(() => session.panel?.id === clicked && action(argument instanceof Event ? undefined : argument));
    },
  ]),
);
document.addEventListener("click", (event) => event.detail > 1 && event.target.closest("button") && event.stopPropagation(), true);

let drawn = "";

session.draw = (answer) => {
  document.title = `${answer.title}: labgrade review`;
  byId("title").textContent = answer.title;
  byId("marker").textContent = answer.marker;
  byId("troubles").textContent = answer.troubles.join("\n");
  byId("strays").textContent = namesAreHidden() ? "" : answer.strays.join("\n");
  drawRoll(answer);
  if (!session.panel) return;
  if (answer.work) drawWork();
  // Drawing what has not changed would take the focus off a button.
  const shown = JSON.stringify([session.panel, currentRow(), session.work.key, namesAreHidden(), begunComments()]);
  if (shown === drawn) return;
  drawn = shown;
  drawHeading();
  drawNotices(clicks);
  drawNotes(clicks);
  drawPanel(clicks);
  setAddress(`#${currentRow().alias}`);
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
  const action = actionOf(key);
  return action && (() => finishComment().then(action));
}

function leaveSearch() {
  byId("search").value = "";
  applyFilter();
  byId("work").focus();
}

async function openFound() {
  const found = firstListed();
  if (found === undefined) return say("Nobody is in this list.");
  await finishComment();
  await ask(null, found);
  leaveSearch();
}

document.addEventListener("keydown", (event) => {
  const { key } = event;
  const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (isShortcut || event.isComposing || key === "Shift" || (key === "Enter" && event.shiftKey)) return;
  // Holding a key down must not mark a class, or unmark it.
  const isTyping = key !== "Enter" && document.activeElement.matches("input, textarea, select");
  if (event.repeat && !isTyping && !mayRepeat(key)) return meaningOf(key) && event.preventDefault();
  if (busy()) {
    event.preventDefault();
    const shown = session.panel?.id;
    if (!event.repeat) inTurn(() => typedAhead(key, shown));
    return;
  }
  const meaning = meaningOf(key);
  if (!meaning) return;
  event.preventDefault();
  say(null);
  inTurn(meaning);
});

/** `shown` is the student who was on the screen when the key was pressed. */
function typedAhead(key, shown) {
  const meaning = meaningOf(key);
  const focus = document.activeElement;
  const isDecision = key === "Enter" || (decides(key) && !openForm());
  if (session.panel?.id !== shown && isDecision && !focus.closest("#search, #filter")) {
    throw new Error("That key came before this student was on the screen, so it did nothing.");
  }
  return meaning ? meaning() : focus.matches("input, textarea") && typeInto(focus, key);
}

byId("source").addEventListener("click", ({ target }) => {
  const line = target.closest(".line");
  if (!line || !getSelection().isCollapsed) return;
  act(() => {
    if (!line.isConnected) return;
    putCursor(line);
    actions.comment();
  });
});
byId("findings").addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link) return;
  event.preventDefault();
  putCursor(byId(link.hash.slice(1)));
  focusWork();
});
byId("roll").addEventListener("click", ({ target }) => {
  const id = target.closest("li")?.studentId;
  if (id !== undefined) act(() => ask(null, id).then(closeForm));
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
    focusWork();
  });
}

inTurn(async () => {
  await ask();
  await syncDrafts(true);
  const before = allRows().find((row) => `#${row.alias}` === location.hash);
  await ask(null, before?.id ?? seekListed((row) => row.is_unmarked) ?? firstListed());
  byId("work").focus();
});
window.addEventListener("beforeunload", (event) => hasUnsentDrafts() && event.preventDefault());
setInterval(() => syncDrafts().then(poll), POLL_MS);
