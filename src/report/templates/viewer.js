// Draws a game's board when the game is first opened. Without this script a game is a list of moves.

function addViewer(bout) {
  const viewer = document.getElementById("viewer").content.firstElementChild.cloneNode(true);
  const slider = viewer.querySelector("input");
  const pieces = [...document.querySelectorAll("#board circle")];
  const centre = (number) => ["cx", "cy"].map((axis) => pieces[number - 1].getAttribute(axis)).join(" ");
  const items = [...bout.querySelectorAll("li")];
  const moves = items.map((item) => item.dataset.taken.split(" ").filter(Boolean).map(centre));

  function show(turn) {
    const taken = viewer.querySelector(".taken");
    const gone = moves.slice(0, turn).flat();
    viewer.querySelector(".gone").setAttribute("d", gone.map((at) => `M${at}h0`).join(""));
    taken.setAttribute("d", moves[turn].length ? `M${moves[turn].join(" ")}h0` : "");
    taken.classList.toggle("seat-1", turn % 2 === 1);
    for (const [index, item] of items.entries()) item.classList.toggle("now", index === turn);
    slider.value = turn;
  }

  slider.max = items.length - 1;
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  for (const [turn, item] of items.entries()) item.addEventListener("click", () => show(turn));
  bout.lastElementChild.prepend(viewer);
  show(0);
}

// The event does not bubble, so it is caught on its way down.
document.addEventListener(
  "toggle",
  ({ target }) => target.matches(".bout") && !target.querySelector(".viewer") && addViewer(target),
  true,
);
