// A game's course: the expected queries, with its mistakes, loops and standard error marked.
import { drawLine, INK, LOOP_COLOUR, penFor } from "board";

const MARGIN = 10;
const [SMALLEST_DOT, LARGEST_DOT] = [1, 7];
const STDERR_HEIGHT = 7;

export const hasGraph = ({ review, loops, stderr }) => Boolean(review || loops?.length || Object.keys(stderr).length);

// Where a query lies, in pixels from the left.
export function placeInGraph(canvas, game, query) {
  const share = Math.max(0, query - game.first) / (game.last - game.first || 1);
  return MARGIN + (canvas.clientWidth - 2 * MARGIN) * Math.min(1, share);
}

// The dearest mistake under the pointer, or else the query there.
export function queryInGraph(canvas, game, offset) {
  const at = (x) => Math.round(game.first + ((x - MARGIN) * (game.last - game.first)) / (canvas.clientWidth - 2 * MARGIN));
  let found = at(offset);
  for (let query = at(offset - LARGEST_DOT / 2); query <= at(offset + LARGEST_DOT / 2); query++) {
    if (game.costOf(query) > (game.costOf(found) ?? 0)) found = query;
  }
  return found;
}

export function drawGraph(canvas, game) {
  const { review, loops = [], stderr } = game.data;
  const [pen, height] = [penFor(canvas), canvas.clientHeight];
  const [left, right] = [game.first, game.last].map((query) => placeInGraph(canvas, game, query));
  const span = game.last - game.first || 1;
  const x = (query) => left + ((right - left) * Math.max(0, Math.min(span, query - game.first))) / span;
  pen.fillStyle = `${LOOP_COLOUR}33`;
  for (const { query, queries } of loops) pen.fillRect(x(query), 0, Math.max(2, x(query + queries) - x(query)), height);
  pen.fillStyle = "#d9600b";
  for (const place of new Set(Object.keys(stderr).map((ended) => Math.round(x(Number(ended) + 1))))) {
    pen.fillRect(place - 1, height - STDERR_HEIGHT, 2, STDERR_HEIGHT);
  }
  if (review) drawReview(pen, review, (at) => x(game.first + at + 1), height);
}

function drawReview(pen, { expected, costs }, x, height) {
  const largest = (values) => values.reduce((most, value) => Math.max(most, value), 1e-9);
  const [top, dearest] = [largest(expected), largest(costs)];
  const y = (value) => height - MARGIN - ((height - 2.5 * MARGIN) * value) / top;
  const stride = Math.ceil(expected.length / 2000);
  const points = expected.flatMap((value, at) => (at % stride ? [] : [[x(at), y(value)]]));
  drawLine(pen, points, "#2a6f9e", 1.5);
  const dearestByPixel = new Map();
  costs.forEach((cost, at) => {
    const pixel = Math.round(x(at) / 2);
    if (cost > (costs[dearestByPixel.get(pixel)] ?? 0)) dearestByPixel.set(pixel, at);
  });
  pen.fillStyle = "#b3261ec0";
  for (const at of dearestByPixel.values()) {
    pen.beginPath();
    pen.arc(x(at), y(expected[at]), Math.max(SMALLEST_DOT, LARGEST_DOT * Math.sqrt(costs[at] / dearest)), 0, 2 * Math.PI);
    pen.fill();
  }
  Object.assign(pen, { font: "10px system-ui, sans-serif", fillStyle: INK });
  pen.fillText(Math.round(top).toLocaleString("en"), 2, 10);
  pen.fillText("0", 2, y(0) + 3);
}
