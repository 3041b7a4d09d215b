// Drawing a position. Lengths are in CSS pixels.
import { placeOf, STEPS } from "game";

export const INK = "#1b2733";
export const LOOP_COLOUR = "#8a3ffc";
const TARGET_COLOUR = "#ffc933";
const TRAIL_MOVES = 24;
const [SMALLEST_CELL, CROPPED_CELL] = [8, 16];
const LINES_ROUND_PIECES = 2;
const [NUMBERS_HEIGHT, DIGIT_WIDTH, BORDER] = [13, 7, 2];
// As ImageData has them: alpha, blue, green, red.
const [BLOCK, DARK_CELL, LIGHT_CELL] = [0xff7d736a, 0xfff7f4f1, 0xffffffff];

export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

// Sizes the canvas for the screen, and returns its context, cleared.
export function penFor(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  return pen;
}

// The rows, or the columns, that a canvas shows.
class Axis {
  constructor(first, lines, start, cell) {
    Object.assign(this, { first, lines, start, cell });
    this.last = first + lines - 1;
    this.end = start + lines * cell;
  }

  has(line) {
    return this.first <= line && line <= this.last;
  }

  centre(line) {
    return this.start + (line - this.first + 0.5) * this.cell;
  }
}

// The whole board, if it fits or may not be cropped. Else one piece of it, so that a diagonal stays
// straight: round the pawn, and with the target if the cells need not get too small for that.
export class View {
  constructor(canvas, { size, pawn, target }, mayCrop = false) {
    const starts = [NUMBERS_HEIGHT, 4 + DIGIT_WIDTH * String(size).length];
    const rooms = [canvas.clientHeight - starts[0] - BORDER, canvas.clientWidth - starts[1] - BORDER];
    const [pawnAt, targetAt] = [placeOf(size, pawn), placeOf(size, target)];
    let cell = Math.min(...rooms) / size;
    if (mayCrop && cell < SMALLEST_CELL) {
      const linesForBoth = (side) => Math.abs(pawnAt[side] - targetAt[side]) + 1 + 2 * LINES_ROUND_PIECES;
      const cellForBoth = Math.min(...rooms.map((room, side) => room / linesForBoth(side)));
      cell = cellForBoth < SMALLEST_CELL ? CROPPED_CELL : Math.min(cellForBoth, CROPPED_CELL);
    }
    [this.rows, this.columns] = rooms.map((room, side) => {
      const lines = Math.min(size, Math.floor(room / cell + 1e-6));
      const centred = Math.round((pawnAt[side] + targetAt[side] + 1 - lines) / 2);
      const withPawn = clamp(centred, pawnAt[side] + LINES_ROUND_PIECES + 1 - lines, pawnAt[side] - LINES_ROUND_PIECES);
      return new Axis(clamp(withPawn, 1, size - lines + 1), lines, starts[side], cell);
    });
    Object.assign(this, { size, cell, width: canvas.clientWidth, height: canvas.clientHeight, pen: penFor(canvas) });
  }

  has(cell) {
    const [row, column] = placeOf(this.size, cell);
    return this.rows.has(row) && this.columns.has(column);
  }

  // As [x, y].
  centre(cell) {
    const [row, column] = placeOf(this.size, cell);
    return [this.columns.centre(column), this.rows.centre(row)];
  }

  // As [x, y, width, height].
  square(cell, inset = 0) {
    const [x, y] = this.centre(cell);
    const side = this.cell - 2 * inset;
    return [x - side / 2, y - side / 2, side, side];
  }
}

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
  const part = [columns.first - 1, rows.first - 1, columns.lines, rows.lines];
  pen.drawImage(tiles, ...part, columns.start, rows.start, columns.end - columns.start, rows.end - rows.start);
  drawEdges(view);
  drawNumbers(view, position);
}

// The board's own edges are solid, and those of a crop dotted.
function drawEdges({ pen, size, rows, columns }) {
  const [left, top, right, bottom] = [columns.start, rows.start, columns.end, rows.end];
  const edges = [
    [rows.first === 1, [left, top], [right, top]],
    [rows.last === size, [left, bottom], [right, bottom]],
    [columns.first === 1, [left, top], [left, bottom]],
    [columns.last === size, [right, top], [right, bottom]],
  ];
  for (const [isEdge, ...ends] of edges) drawLine(pen, ends, INK, isEdge ? 2 : 1, isEdge ? [] : [1, 3]);
}

// The pawn's and the target's lines are numbered first, and round numbers where there is room.
function drawNumbers({ pen, rows, columns, size, cell, width, height }, { pawn, target }) {
  Object.assign(pen, { font: "10px system-ui, sans-serif", fillStyle: "#55626f", textBaseline: "middle" });
  [rows, columns].forEach((axis, side) => {
    const length = axis === rows ? 10 : DIGIT_WIDTH * String(size).length;
    const room = length + (axis === rows ? 1 : 5);
    const every = [1, 5, 10, 50].find((step) => step * cell >= room) ?? 100;
    const round = Array.from({ length: Math.floor(size / every) }, (_, at) => (at + 1) * every);
    const taken = [];
    pen.textAlign = axis === rows ? "right" : "center";
    for (const line of [placeOf(size, pawn)[side], placeOf(size, target)[side], 1, ...round]) {
      const place = Math.min(axis.centre(line), (axis === rows ? height : width) - length / 2);
      if (!axis.has(line) || taken.some((other) => Math.abs(other - place) < room - 0.01)) continue;
      taken.push(place);
      if (axis === rows) pen.fillText(line, columns.start - 3, place);
      else pen.fillText(line, place, rows.start - 7);
    }
  });
}

const markSize = (view) => Math.max(0.4 * view.cell, 6);

// Returns the box that each of the two takes up, as [x, y, width, height].
export function drawPieces(view, { pawn, target }) {
  const box = ([x, y], reach) => [x - reach, y - reach, 2 * reach, 2 * reach];
  const radius = 0.75 * markSize(view);
  const reach = Math.max(0.45 * view.cell, 8);
  const targetAt = view.has(target) ? drawTarget(view, target, reach) : pointAtTarget(view, pawn, target, reach);
  drawShape(view.pen, "#2a6f9e", () => view.pen.arc(...view.centre(pawn), radius, 0, 2 * Math.PI));
  return [box(view.centre(pawn), radius), box(targetAt, reach)];
}

// It is hollow, so that a block on it shows.
function drawTarget(view, target, reach) {
  const [x, y] = view.centre(target);
  const corners = [[x - reach, y], [x, y - reach], [x + reach, y], [x, y + reach]];
  const ring = [...corners, ...corners.slice(0, 2)];
  const width = Math.max(2, reach / 6);
  drawLine(view.pen, ring, INK, width + 2);
  drawLine(view.pen, ring, TARGET_COLOUR, width);
  return [x, y];
}

// An arrowhead where the straight way to the target leaves a crop.
function pointAtTarget(view, pawn, target, reach) {
  const [[x, y], [farX, farY]] = [view.centre(pawn), view.centre(target)];
  const shareInside = ({ start, end }, from, to) => (from === to ? 1 : (clamp(to, start + reach, end - reach) - from) / (to - from));
  const share = Math.min(shareInside(view.columns, x, farX), shareInside(view.rows, y, farY));
  const place = [x + share * (farX - x), y + share * (farY - y)];
  drawArrowhead(view.pen, place, [farY - y, farX - x], TARGET_COLOUR, reach);
  return place;
}

export function drawArrowhead(pen, [x, y], [down, across], colour, length) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(Math.atan2(down, across));
  drawShape(pen, colour, () => {
    for (const [along, aside] of [[1.2, 0], [-0.1, 0.6], [0.2, 0], [-0.1, -0.6]]) {
      pen.lineTo(along * length, aside * length);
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
  drawArrowhead(pen, view.centre(game.pawnAfter(query - 1)), STEPS[game.rollOf(query).direction], colour, markSize(view));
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
