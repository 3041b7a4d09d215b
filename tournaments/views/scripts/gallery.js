// Buttons that open the page's games, each with a picture. An open game is an entry in the
// browser's history, so that Back closes it.
import { drawBoard, drawLoop, drawPieces, View } from "board";
import { ChoicePicture } from "choice";
import { blocksOf, Game } from "game";
import { element } from "panel";
import { playerWithControls } from "player";

const games = JSON.parse(element("games").textContent);
const viewer = element("viewer");
const player = playerWithControls();
const hasHistory = location.protocol !== "about:";
const isGameInHistory = () => history.state?.game !== undefined;
let opened = null;
// The button that opened the game, and how far the page was scrolled.
let departure = null;
// From closing a game until the browser has dropped its entry.
let isGoingBack = false;

function open(entry) {
  opened = entry;
  if (!viewer.open) viewer.showModal();
  player.load(games[entry.game]);
  if (entry.atEnd) player.jumpToEnd();
  else player.jump(games[entry.game].openAt ?? 0);
  if (entry.decision) player.showTab(entry.decision);
  viewer.scrollTop = 0;
  element("player").focus({ preventScroll: true });
}

function remember() {
  if (hasHistory && !isGoingBack) history[isGameInHistory() ? "replaceState" : "pushState"](opened, "");
}

// Going back to an address with a fragment moves the focus and the view there, after `popstate`.
function returnToButton() {
  if (viewer.open || !departure) return;
  departure.button.focus({ preventScroll: true });
  scrollTo(0, departure.scrollY);
  departure = null;
}

addEventListener("popstate", () => {
  setTimeout(returnToButton);
  if (isGoingBack) {
    isGoingBack = false;
    if (viewer.open) remember();
  } else if (isGameInHistory()) open(history.state);
  else viewer.close();
});
viewer.addEventListener("close", () => {
  if (viewer.open) return;
  player.pause();
  if (isGameInHistory() && !isGoingBack) {
    isGoingBack = true;
    history.back();
  }
});
viewer.addEventListener("click", ({ target }) => target === viewer && viewer.close());

// Returns what draws the button's picture: a judged choice, a loop or a position.
function painterOf(button, data) {
  const { decision } = button.dataset;
  if (decision) {
    const [picture, game] = [new ChoicePicture(button.firstElementChild), new Game(data)];
    game.seek(data.openAt - 1);
    return () => picture.draw(game, data.openAt, decision);
  }
  const { blocks, pawn } = data.preview ?? data;
  const position = { size: data.size, target: data.target, pawn, blocks: blocksOf(data.size, blocks) };
  return () => {
    const view = new View(button.firstElementChild, position);
    drawBoard(view, position);
    if (data.loops?.length) drawLoop(view, new Game(data), data.loops[0]);
    drawPieces(view, position);
  };
}

for (const button of document.querySelectorAll("[data-game]")) {
  const { game, atEnd, decision } = button.dataset;
  if (!games[game]) {
    const note = { className: "note", textContent: "This page has no room for the game." };
    button.replaceWith(Object.assign(document.createElement("span"), note));
    continue;
  }
  button.addEventListener("click", () => {
    departure = { button, scrollY };
    open({ game, atEnd: atEnd !== undefined, decision });
    remember();
  });
  if (decision || button.firstElementChild?.matches("canvas")) {
    const paint = painterOf(button, games[game]);
    new ResizeObserver(() => button.clientWidth && paint()).observe(button);
  }
}
if (games[history.state?.game]) open(history.state);
