"use strict";
const element = (id) => document.getElementById(id);
const game = JSON.parse(element("game").textContent);
const { size, pawns, flips } = game;
const total = game.rolled.length;
const TRAIL_MOVES = 24;
const NO_CELL = -1;

const blocks = Uint8Array.from(game.cells, (symbol) => symbol === "#");
const firstStop = new Int32Array(size * size).fill(total + 1);
for (let query = total; query >= 0; query--) firstStop[pawns[query]] = query;

const canvas = element("board");
const pen = canvas.getContext("2d");
// One pixel a cell, scaled up when drawn, so that a large board costs no more than a small one.
const tiles = Object.assign(document.createElement("canvas"), { width: size, height: size });
const tilePixels = new ImageData(size, size);

let shown = 0;
let playing = null;

const column = (cell) => (cell % size) + 0.5;
const row = (cell) => Math.floor(cell / size) + 0.5;
const flipsOf = (query) => flips.slice(2 * query - 2, 2 * query).filter((cell) => cell !== NO_CELL);

function seek(query) {
  query = Math.max(0, Math.min(total, query));
  for (let at = 2 * Math.min(shown, query); at < 2 * Math.max(shown, query); at++) {
    if (flips[at] !== NO_CELL) blocks[flips[at]] ^= 1;
  }
  shown = query;
  describe();
  draw();
}

function describe() {
  const roll = shown ? game.rolls[game.rolled[shown - 1]] : [];
  ["coin", "action", "die", "direction"].forEach((part, index) => {
    element(part).textContent = roll[index] ?? "–";
  });
  const pawn = pawns[shown];
  const where = `pawn at ${row(pawn) + 0.5} ${column(pawn) + 0.5}`;
  const won = pawn === game.target ? ": won" : "";
  element("position").textContent = `Query ${shown} of ${total}, ${where}${won}`;
  element("slider").value = shown;
}

function draw() {
  const pixels = Math.round(canvas.clientWidth * devicePixelRatio);
  if (canvas.width !== pixels || canvas.height !== pixels) canvas.width = canvas.height = pixels;
  pen.setTransform(pixels / size, 0, 0, pixels / size, 0, 0);
  const mark = Math.max(0.4, size / 70);
  drawCells();
  drawPath(mark);
  pen.strokeStyle = "#000";
  pen.lineWidth = mark / 4;
  for (const cell of shown ? flipsOf(shown) : []) pen.strokeRect(column(cell) - 0.5, row(cell) - 0.5, 1, 1);
  pen.lineWidth = mark / 7;
  const [x, y] = [column(game.target), row(game.target)];
  drawShape("#ffc933", () => {
    [[-1, 0], [0, -1], [1, 0], [0, 1]].forEach(([dx, dy]) => pen.lineTo(x + dx * mark * 1.15, y + dy * mark * 1.15));
  });
  drawShape("#2a6f9e", () => pen.arc(column(pawns[shown]), row(pawns[shown]), mark * 0.75, 0, 2 * Math.PI));
}

function drawCells() {
  const colours = new Uint32Array(tilePixels.data.buffer);
  blocks.forEach((isBlock, cell) => {
    const isOdd = (cell % size + Math.floor(cell / size)) % 2;
    colours[cell] = isBlock ? 0xff7d736a : isOdd ? 0xfff7f4f1 : 0xffffffff;
  });
  tiles.getContext("2d").putImageData(tilePixels, 0, 0);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(tiles, 0, 0);
}

function drawPath(mark) {
  pen.fillStyle = pen.strokeStyle = "#12476b";
  firstStop.forEach((query, cell) => {
    if (query <= shown) pen.fillRect(column(cell) - 0.06, row(cell) - 0.06, 0.12, 0.12);
  });
  pen.lineWidth = mark / 4;
  pen.lineCap = "round";
  for (let query = shown, moves = 0; query > 0 && moves < TRAIL_MOVES; query--) {
    const [from, to] = [pawns[query - 1], pawns[query]];
    if (from === to) continue;
    pen.globalAlpha = 0.9 * (1 - moves++ / TRAIL_MOVES);
    pen.beginPath();
    pen.moveTo(column(from), row(from));
    pen.lineTo(column(to), row(to));
    pen.stroke();
  }
  pen.globalAlpha = 1;
}

function drawShape(colour, trace) {
  pen.beginPath();
  trace();
  pen.closePath();
  pen.fillStyle = colour;
  pen.fill();
  pen.stroke();
}

function pause() {
  cancelAnimationFrame(playing);
  playing = null;
  element("play").textContent = "Play";
}

function playOrPause() {
  if (playing !== null) return pause();
  if (shown === total) seek(0);
  element("play").textContent = "Pause";
  let owed = 1;
  let before = null;
  const frame = (now) => {
    owed += (Math.min(now - (before ?? now), 250) / 1000) * Number(element("speed").value);
    before = now;
    if (owed >= 1) seek(shown + Math.floor(owed));
    owed %= 1;
    if (shown === total) pause();
    else playing = requestAnimationFrame(frame);
  };
  playing = requestAnimationFrame(frame);
}

function jump(query) {
  pause();
  seek(query);
}

const keys = {
  " ": playOrPause,
  ArrowLeft: () => jump(shown - 1),
  ArrowRight: () => jump(shown + 1),
  PageUp: () => jump(shown - 100),
  PageDown: () => jump(shown + 100),
  Home: () => jump(0),
  End: () => jump(total),
};
const buttons = { first: "Home", back: "ArrowLeft", play: " ", step: "ArrowRight", last: "End" };
for (const [id, key] of Object.entries(buttons)) element(id).addEventListener("click", keys[key]);
element("slider").addEventListener("input", (event) => jump(Number(event.target.value)));
addEventListener("keydown", (event) => {
  if (!keys[event.key] || event.target.id === "speed" || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
});
// Some browsers click the focused button when space is released.
addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
addEventListener("resize", draw);
seek(0);
