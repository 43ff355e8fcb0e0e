// Steps through a recorded run. All that it shows is set as text, never as markup.

const LINES_AROUND = 4;

function make(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function drawSource(section, file, step) {
  const near = file.lines.filter(([number]) => Math.abs(number - step.line) <= LINES_AROUND);
  const rows = near.map(([number, text]) => {
    const row = make("div", "", number === step.line ? "line flagged" : "line");
    row.append(make("span", number, "number"), make("code", text));
    return row;
  });
  section.querySelector(".file").textContent = `${file.name}, line ${step.line}`;
  section.querySelector(".source").replaceChildren(...rows);
}

function drawVariables(section, steps) {
  const values = new Map();
  let changed = [];
  for (const { changes } of steps) {
    changed = changes.filter(([name]) => values.has(name)).map(([name]) => name);
    for (const [name, value] of changes) {
      if (value === null) values.delete(name);
      else values.set(name, value);
    }
  }
  const rows = [...values].flatMap(([name, value]) => [
    make("dt", name),
    make("dd", value, changed.includes(name) ? "changed" : ""),
  ]);
  section.querySelector("dl").replaceChildren(...rows);
}

function drawOutput(section, walk, steps) {
  const earlier = steps.slice(0, -1).map(({ printed }) => printed);
  const latest = make(steps.length - 1 === walk.focus ? "mark" : "b", steps.at(-1).printed);
  const [actual, expected] = section.querySelectorAll("pre");
  actual.firstChild.replaceChildren(walk.printed + earlier.join(""), latest);
  actual.scrollTop = actual.scrollHeight;
  expected.scrollTop = actual.scrollTop;
}

function start(section) {
  const { files, walk } = JSON.parse(section.dataset.walk);
  const slider = section.querySelector("input");
  const go = (place) => {
    slider.value = place;
    const steps = walk.steps.slice(0, slider.valueAsNumber + 1);
    const step = steps.at(-1);
    const more = walk.starts_late ? " Earlier steps are left out." : "";
    section.querySelector(".position").textContent = `Step ${steps.length} of ${walk.steps.length}.${more}`;
    const words = section.querySelector(".words");
    words.textContent = `Line ${step.line}${step.words ? ": " : ""}${step.words}`;
    words.classList.toggle("caution", steps.length - 1 === walk.focus);
    drawSource(section, files[step.file], step);
    drawVariables(section, steps);
    drawOutput(section, walk, steps);
  };
  slider.max = walk.steps.length - 1;
  slider.addEventListener("input", () => go(slider.value));
  for (const button of section.querySelectorAll("[data-by]")) {
    button.addEventListener("click", () => go(slider.valueAsNumber + Number(button.dataset.by)));
  }
  section.querySelector(".return").addEventListener("click", () => go(walk.focus));
  section.querySelector(".expected code").textContent = walk.expected;
  section.querySelector(".outputs").hidden = !walk.expected && walk.steps.every(({ printed }) => !printed);
  section.hidden = false;
  go(walk.focus);
  return (by) => go(slider.valueAsNumber + by);
}

document.addEventListener("DOMContentLoaded", () => {
  const sections = [...document.querySelectorAll(".walk")];
  const steppers = sections.map(start);
  document.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    // A slider steps by itself, and a block of text scrolls.
    if (!by || event.altKey || event.metaKey || event.target.matches("input, pre")) return;
    steppers[Math.max(0, sections.indexOf(event.target.closest(".walk")))](by);
  });
});
