// Draws a game's board when the game is first opened. Without this script it is a list of moves.

// For each piece in a list of their numbers, where it is drawn.
function centres(numbers = "") {
  const pieces = document.querySelectorAll("#board circle");
  return (numbers.match(/\d+/g) ?? []).map((number) => {
    const piece = pieces[number - 1];
    return `${piece.getAttribute("cx")} ${piece.getAttribute("cy")}`;
  });
}

function stroke(numbers) {
  const through = centres(numbers);
  return through.length > 0 ? `M${through.join(" ")}h0` : "";
}

function show(viewer, moves, turn) {
  const { taken, better } = moves[turn].dataset;
  const gone = moves.slice(0, turn).flatMap((move) => centres(move.dataset.taken));
  viewer.querySelector(".gone").setAttribute("d", gone.map((at) => `M${at}h0`).join(""));
  viewer.querySelector(".better").setAttribute("d", stroke(better));
  viewer.querySelector(".taken").setAttribute("d", stroke(taken));
  viewer.querySelector(".taken").classList.toggle("seat-1", turn % 2 === 1);
  viewer.classList.toggle("losing", moves[turn].classList.contains("losing"));
  viewer.querySelector("input").value = turn;
  viewer.querySelector("figcaption").textContent =
    `Move ${turn + 1}: ${taken || "forfeit"}${better ? `. Better: ${better}` : ""}`;
  for (const [index, move] of moves.entries()) move.classList.toggle("now", index === turn);
}

// It starts at the move that lost the game, if one is marked.
function addViewer(bout) {
  const viewer = document.getElementById("viewer").content.firstElementChild.cloneNode(true);
  const slider = viewer.querySelector("input");
  const moves = [...bout.querySelectorAll("li")];
  slider.max = moves.length - 1;
  slider.addEventListener("input", () => show(viewer, moves, slider.valueAsNumber));
  for (const [turn, move] of moves.entries()) {
    move.addEventListener("click", () => show(viewer, moves, turn));
  }
  bout.lastElementChild.prepend(viewer);
  show(viewer, moves, Math.max(0, moves.indexOf(bout.querySelector("li.losing"))));
}

function drawOpenGames() {
  // A game that starts open says so before the page has all of its moves.
  if (document.readyState === "loading") return;
  for (const bout of document.querySelectorAll(".bout[open]")) {
    if (!bout.querySelector(".viewer")) addViewer(bout);
  }
}

// The event does not bubble, so it is caught on its way down.
document.addEventListener("toggle", drawOpenGames, true);
document.addEventListener("DOMContentLoaded", drawOpenGames);
