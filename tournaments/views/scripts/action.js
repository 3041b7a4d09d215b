// One action drawn on a position: where each direction leads, and the queries left there.
import { drawArrowhead, drawBoard, drawLine, drawPieces, INK } from "board";
import { nameOf } from "game";
import { outcomeOf } from "outcomes";
import { View } from "view";
import { ACTIONS, amount, DIRECTIONS, facesOf, STEPS } from "words";

const PATH_COLOUR = "#2a6f9e";
const BLOCK_COLOUR = "#d9600b";
const LABEL_SPACING = 20;
const NOTABLE_CHANGE = 0.02;

// The die's directions are solid. With `showsAll`, the others are there too, but faint.
// Returns a line on the directions that change nothing, which have no mark.
export function drawAction(canvas, position, judgement, { action, die, showsAll, isCropped }) {
  const view = new View(canvas, position, isCropped);
  const outcomes = DIRECTIONS.slice(0, showsAll ? 8 : facesOf(die)).map((_, direction) => {
    const { stop, from, to } = outcomeOf(position, action, direction);
    const cell = stop === position.pawn ? (from ?? to) : stop;
    const left = judgement.outcomes[action][direction];
    return { direction, stop, from, to, cell, left, wins: stop === position.target, counts: direction < facesOf(die) };
  });
  const changes = outcomes.filter(({ cell }) => cell !== null);
  drawBoard(view, position);
  for (const outcome of changes) {
    view.pen.globalAlpha = outcome.counts ? 1 : 0.35;
    drawChange(view, position.pawn, outcome);
  }
  view.pen.globalAlpha = 1;
  drawPieces(view, position);
  for (const outcome of changes) drawLabel(view, position.pawn, outcome, judgement.expected);
  canvas.title = [ACTIONS[action], ...outcomes.map((outcome) => inWords(position, outcome))].join("\n");
  const idle = outcomes.filter(({ cell, counts }) => cell === null && counts);
  return idle.length ? `${idle.length} of ${facesOf(die)} change nothing: ${amount(idle[0].left)}` : "";
}

// From the pawn to the cell, or as far as the view goes if that is not in it.
function cellsTowards(view, pawn, { cell, direction }) {
  const step = STEPS[direction][0] * (view.size + 2) + STEPS[direction][1];
  const cells = [pawn];
  while (cells.at(-1) !== cell && (view.has(cell) || view.has(cells.at(-1) + step))) cells.push(cells.at(-1) + step);
  return cells;
}

function drawChange(view, pawn, outcome) {
  const { pen } = view;
  const { stop, from, to, direction } = outcome;
  if (stop !== pawn) {
    const points = cellsTowards(view, pawn, outcome).map((cell) => view.centre(cell));
    drawLine(pen, points, PATH_COLOUR, 2);
    if (!view.has(stop)) {
      const [[x, y], [down, across]] = [points.at(-1), STEPS[direction]];
      drawArrowhead(pen, [x + (across * view.cell) / 2, y + (down * view.cell) / 2.5], direction, PATH_COLOUR, 6);
    }
  }
  if (to !== null && view.has(to)) {
    pen.fillStyle = "#ffc799";
    pen.fillRect(...view.square(to, 1));
    Object.assign(pen, { strokeStyle: BLOCK_COLOUR, lineWidth: 1.5 });
    pen.strokeRect(...view.square(to, 1));
  }
  if (from !== null && view.has(from)) {
    const [x, y, side] = view.square(from, 1);
    drawLine(pen, [[x, y], [x + side, y + side]], "#ffc799", 2);
    drawLine(pen, [[x + side, y], [x, y + side]], "#ffc799", 2);
  }
}

function drawLabel(view, pawn, outcome, expected) {
  const { pen, rows, columns } = view;
  const cells = cellsTowards(view, pawn, outcome);
  const height = Math.max(12, Math.min(18, view.cell / 2.4));
  const text = outcome.wins ? "WIN" : outcome.left.toFixed(outcome.left < 100 ? 1 : 0);
  Object.assign(pen, { font: `${height - 3}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
  const width = pen.measureText(text).width + 2;
  // Among small cells, a label next to the pawn moves outwards to keep clear of its neighbours.
  const outwards = Math.max(0, LABEL_SPACING - (cells.length - 1) * view.cell);
  const [[down, across], [x, y]] = [STEPS[outcome.direction], view.centre(cells.at(-1))];
  const within = (axis, place, length) => Math.max(axis.start, Math.min(axis.end - length, place - length / 2));
  const box = [within(columns, x + across * outwards, width), within(rows, y + down * outwards, height), width, height];
  const [paper, ink] = labelColours(outcome, expected);
  pen.fillStyle = paper;
  pen.fillRect(...box);
  Object.assign(pen, { strokeStyle: outcome.counts ? INK : paper, lineWidth: 0.5, fillStyle: ink });
  pen.strokeRect(...box);
  pen.fillText(text, box[0] + width / 2, box[1] + height / 2 + 0.5);
}

// Of the paper and of the text.
function labelColours({ wins, left, counts }, expected) {
  if (!counts) return ["#e8ebee", "#7b8793"];
  if (wins) return ["#1d6b3c", "#fff"];
  if (Math.abs(left - expected) <= NOTABLE_CHANGE * expected) return ["#fff", INK];
  return [left < expected ? "#bfe8cd" : "#fbd0cc", INK];
}

function inWords({ size, pawn }, { direction, stop, from, to, left, wins }) {
  const name = (cell) => nameOf(size, cell);
  let effect = "changes nothing";
  if (stop !== pawn) effect = `stops at ${name(stop)}${to === null ? "" : `, pushing a block to ${name(to)}`}`;
  else if (to !== null) effect = `places a block at ${name(to)}`;
  else if (from !== null) effect = `removes the block at ${name(from)}`;
  return `${DIRECTIONS[direction]} ${effect}: ${wins ? "wins" : `${amount(left)} left`}`;
}
