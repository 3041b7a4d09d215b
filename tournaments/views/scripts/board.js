// Drawing a position.
import { placeOf } from "game";
import { STEPS } from "words";

export const INK = "#1b2733";
export const LOOP_COLOUR = "#8a3ffc";
const TRAIL_MOVES = 24;
// As ImageData has them: alpha, blue, green, red.
const [BLOCK, DARK_CELL, LIGHT_CELL] = [0xff7d736a, 0xfff7f4f1, 0xffffffff];

// One pixel a cell, scaled up when drawn, so that a large board costs little more than a small one.
const tiles = document.createElement("canvas");

export function drawBoard(view, position) {
  const { pen, rows, columns, size } = view;
  const image = new ImageData(size, size);
  const colours = new Uint32Array(image.data.buffer);
  for (let row = 0; row < size; row++) {
    for (let column = 0; column < size; column++) {
      const empty = (row + column) % 2 ? DARK_CELL : LIGHT_CELL;
      colours[row * size + column] = position.blocks[(row + 1) * (size + 2) + column + 1] ? BLOCK : empty;
    }
  }
  if (tiles.width !== size || tiles.height !== size) tiles.width = tiles.height = size;
  tiles.getContext("2d").putImageData(image, 0, 0);
  pen.imageSmoothingEnabled = false;
  for (const down of rows.runs) {
    for (const across of columns.runs) {
      const part = [across.first - 1, down.first - 1, across.last - across.first + 1, down.last - down.first + 1];
      pen.drawImage(tiles, ...part, across.start, down.start, across.length, down.length);
      drawEdges(view, down, across);
    }
  }
  drawNumbers(view, position);
}

// The board's own edges are solid, and those of a crop dotted.
function drawEdges({ pen, size }, down, across) {
  const [left, top, right, bottom] = [across.start, down.start, across.start + across.length, down.start + down.length];
  const edges = [
    [down.first === 1, [left, top], [right, top]],
    [down.last === size, [left, bottom], [right, bottom]],
    [across.first === 1, [left, top], [left, bottom]],
    [across.last === size, [right, top], [right, bottom]],
  ];
  for (const [isEdge, ...ends] of edges) drawLine(pen, ends, INK, isEdge ? 2 : 1, isEdge ? [] : [1, 3]);
}

// The pawn's and the target's lines are always numbered, and round numbers where there is room.
function drawNumbers({ pen, rows, columns, size, cell }, { pawn, target }) {
  Object.assign(pen, { font: "9px system-ui, sans-serif", fillStyle: "#55626f", textBaseline: "middle" });
  [rows, columns].forEach((axis, side) => {
    const room = axis === rows ? 11 : 6 + 6 * String(size).length;
    const every = [1, 5, 10, 50].find((step) => step * cell >= room) ?? 100;
    const round = Array.from({ length: Math.floor(size / every) }, (_, at) => (at + 1) * every);
    const taken = [];
    pen.textAlign = axis === rows ? "right" : "center";
    for (const line of [placeOf(size, pawn)[side], placeOf(size, target)[side], 1, ...round]) {
      const place = axis.centre(line);
      if (!axis.has(line) || taken.some((other) => Math.abs(other - place) < room - 0.01)) continue;
      taken.push(place);
      if (axis === rows) pen.fillText(line, columns.start - 3, place);
      else pen.fillText(line, place, rows.start - 6);
    }
  });
}

const markSize = (view) => Math.max(0.4 * view.cell, 6);

// The target is hollow, so that a block on it shows.
export function drawPieces(view, { pawn, target }) {
  const { pen } = view;
  const [x, y] = view.centre(target);
  const reach = Math.max(0.45 * view.cell, 10);
  const corners = [[x - reach, y], [x, y - reach], [x + reach, y], [x, y + reach]];
  const ring = [...corners, ...corners.slice(0, 2)];
  const width = Math.max(2, reach / 6);
  drawLine(pen, ring, INK, width + 2);
  drawLine(pen, ring, "#ffc933", width);
  drawShape(pen, "#2a6f9e", () => pen.arc(...view.centre(pawn), 0.75 * markSize(view), 0, 2 * Math.PI));
}

export function drawArrowhead(pen, [x, y], direction, colour, length) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(Math.atan2(...STEPS[direction]));
  drawShape(pen, colour, () => {
    for (const [along, across] of [[1.2, 0], [-0.1, 0.6], [0.2, 0], [-0.1, -0.6]]) {
      pen.lineTo(along * length, across * length);
    }
  });
  pen.restore();
}

// The position with the way that led to it, and what the last query did.
export function drawGame(view, game) {
  const { pen } = view;
  const query = game.played;
  const flips = query > game.first ? game.flipsOf(query) : [];
  drawBoard(view, game.position);
  drawTrail(view, game);
  drawLoop(view, game, game.loopAt(query));
  Object.assign(pen, { strokeStyle: "#000", lineWidth: markSize(view) / 4 });
  for (const cell of flips) pen.strokeRect(...view.square(cell));
  drawPieces(view, game.position);
  if (query === game.first) return;
  // It starts within the pawn's cell, so that it shows even when it points off the board.
  const colour = game.changesNothing(query) ? "#d9dfe5" : "#ff7a29";
  drawArrowhead(pen, view.centre(game.pawnAfter(query - 1)), game.rollOf(query).direction, colour, markSize(view));
}

function drawTrail(view, game) {
  const { pen } = view;
  pen.fillStyle = "#12476b";
  for (const [cell, query] of game.firstStops) {
    if (query > game.played) break;
    pen.fillRect(...view.square(cell, 0.44 * view.cell));
  }
  for (let query = game.played, moves = 0; query > game.first && moves < TRAIL_MOVES; query--) {
    const [from, to] = [game.pawnAfter(query - 1), game.pawnAfter(query)];
    if (from === to) continue;
    pen.globalAlpha = 0.9 * (1 - moves++ / TRAIL_MOVES);
    drawLine(pen, [view.centre(from), view.centre(to)], "#12476b", Math.min(4, markSize(view) / 4));
  }
  pen.globalAlpha = 1;
}

const loopMarks = new WeakMap();

// Every move that the loop makes, and every cell that it stops on or changes.
export function drawLoop(view, game, loop) {
  if (!loop) return;
  if (!loopMarks.has(loop)) loopMarks.set(loop, marksOf(game, loop));
  const { moves, cells } = loopMarks.get(loop);
  for (const ends of moves) drawLine(view.pen, ends.map((cell) => view.centre(cell)), LOOP_COLOUR, 2);
  Object.assign(view.pen, { strokeStyle: LOOP_COLOUR, lineWidth: 2 });
  for (const cell of cells) view.pen.strokeRect(...view.square(cell, 1));
}

function marksOf(game, loop) {
  const [moves, cells] = [new Map(), new Set()];
  const last = Math.min(game.last, loop.query + loop.queries - 1);
  for (let query = Math.max(loop.query, game.first + 1); query <= last; query++) {
    const [from, to] = [game.pawnAfter(query - 1), game.pawnAfter(query)];
    if (from !== to) moves.set(`${from} ${to}`, [from, to]);
    for (const cell of [to, ...game.flipsOf(query)]) cells.add(cell);
  }
  return { moves: [...moves.values()], cells };
}

export function drawLine(pen, points, colour, width, dashes = []) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "round" });
  pen.setLineDash(dashes);
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
  pen.stroke();
  pen.setLineDash([]);
}

function drawShape(pen, colour, outline) {
  pen.beginPath();
  outline();
  pen.closePath();
  Object.assign(pen, { fillStyle: colour, strokeStyle: "#000", lineWidth: 1 });
  pen.fill();
  pen.stroke();
}
