// Which rows and columns of a board a canvas shows, and where. Lengths are in CSS pixels.
import { placeOf } from "game";

const GAP = 7;
const SMALLEST_CROPPED_CELL = 20;
const FEWEST_LINES = 6;
const NUMBERS_HEIGHT = 12;
const BORDER = 2;

// The rows, or the columns: one run of them, or two with a gap for those left out.
class Axis {
  constructor(runs, start, cell) {
    this.cell = cell;
    let next = start;
    this.runs = runs.map(([first, last]) => {
      const run = { first, last, start: next, length: (last - first + 1) * cell };
      next += run.length + GAP;
      return run;
    });
    [this.start, this.end] = [start, next - GAP];
    [this.first, this.last] = [runs[0][0], runs.at(-1)[1]];
  }

  has(line) {
    return this.runs.some(({ first, last }) => first <= line && line <= last);
  }

  // A line that is left out lies in the gap, or on the edge.
  centre(line) {
    const run = this.runs.find(({ last }) => line <= last);
    if (!run) return this.end;
    if (line >= run.first) return run.start + (line - run.first + 0.5) * this.cell;
    return run === this.runs[0] ? this.start : run.start - GAP / 2;
  }
}

// The `most` lines that are nearest to the pawn's and the target's.
function runsRound(pawn, target, size, most) {
  const [low, high] = [Math.min(pawn, target), Math.max(pawn, target)];
  const fits = high - low + 3 <= most;
  const distance = (line) =>
    fits ? Math.max(low - line, line - high) : Math.min(Math.abs(line - pawn), Math.abs(line - target));
  const lines = Array.from({ length: size }, (_, at) => at + 1).sort((a, b) => distance(a) - distance(b));
  const runs = [];
  for (const line of lines.slice(0, most).sort((a, b) => a - b)) {
    if (runs.at(-1)?.[1] === line - 1) runs.at(-1)[1] = line;
    else runs.push([line, line]);
  }
  return runs;
}

// Sizes the canvas for the screen, and returns its context, cleared.
export function penFor(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  return pen;
}

export class View {
  constructor(canvas, { size, pawn, target }, isCropped) {
    const left = 4 + 6 * String(size).length;
    const rooms = [canvas.clientHeight - NUMBERS_HEIGHT - BORDER, canvas.clientWidth - left - BORDER];
    const runs = rooms.map((room, side) => {
      const most = Math.max(FEWEST_LINES, Math.floor((room - GAP) / SMALLEST_CROPPED_CELL));
      if (!isCropped) return [[1, size]];
      return runsRound(placeOf(size, pawn)[side], placeOf(size, target)[side], size, most);
    });
    const cells = runs.map((parts, side) => {
      const lines = parts.reduce((sum, [first, last]) => sum + last - first + 1, 0);
      return (rooms[side] - GAP * (parts.length - 1)) / lines;
    });
    this.size = size;
    this.cell = Math.min(...cells);
    this.rows = new Axis(runs[0], NUMBERS_HEIGHT, this.cell);
    this.columns = new Axis(runs[1], left, this.cell);
    this.pen = penFor(canvas);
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
