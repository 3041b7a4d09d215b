// A judged choice as a picture: where each direction of an action leads, and the queries left there.
import { clamp, drawArrowhead, drawBoard, drawLine, drawPieces, INK, View } from "board";
import { ACTIONS, amount, COINS, DICE, DIRECTIONS, facesOf, nameOf, outcomeOf, STEPS } from "game";

const PATH_COLOUR = "#2a6f9e";
const BLOCK_COLOUR = "#d9600b";
const NOTABLE_CHANGE = 0.02;
const [SMALLEST_FONT, LARGEST_FONT] = [11, 15];
const LABEL_GAP = 2;
// How far from its cell a label may stand, and in what steps a place is sought.
const [LABEL_REACH, LABEL_STEP] = [44, 2];

// Of the die's directions; with `showsAll`, of the others too, which do not count.
function outcomesOf(position, judgement, { action, die, showsAll }) {
  return DIRECTIONS.slice(0, showsAll ? 8 : facesOf(die)).map((_, direction) => {
    const { stop, from, to } = outcomeOf(position, action, direction);
    const cell = stop === position.pawn ? (from ?? to) : stop;
    const left = judgement.outcomes[action][direction];
    return { direction, stop, from, to, cell, left, wins: stop === position.target, counts: direction < facesOf(die) };
  });
}

export function drawAction(canvas, position, judgement, picture) {
  const view = new View(canvas, position, picture.mayCrop);
  const outcomes = outcomesOf(position, judgement, picture);
  const changes = outcomes.filter(({ cell }) => cell !== null);
  drawBoard(view, position);
  for (const outcome of changes) {
    view.pen.globalAlpha = outcome.counts ? 1 : 0.35;
    drawChange(view, position.pawn, outcome);
  }
  view.pen.globalAlpha = 1;
  const pieces = drawPieces(view, position);
  const labels = changes.map((outcome) => labelOf(view, position.pawn, outcome));
  drawLabels(view.pen, placed(view, labels, pieces), judgement.expected);
  canvas.title = [ACTIONS[picture.action], ...outcomes.map((outcome) => inWords(position, outcome))].join("\n");
}

// From the pawn to the cell, or as far as the view goes.
function pointsTowards(view, pawn, { cell, direction }) {
  const step = STEPS[direction][0] * (view.size + 2) + STEPS[direction][1];
  const cells = [pawn];
  while (cells.at(-1) !== cell && view.has(cells.at(-1) + step)) cells.push(cells.at(-1) + step);
  return cells.map((each) => view.centre(each));
}

function drawChange(view, pawn, outcome) {
  const { pen } = view;
  const { stop, from, to, direction } = outcome;
  if (stop !== pawn) {
    const points = pointsTowards(view, pawn, outcome);
    drawLine(pen, points, PATH_COLOUR, 2);
    if (!view.has(stop)) {
      const [[x, y], [down, across]] = [points.at(-1), STEPS[direction]];
      drawArrowhead(pen, [x + (across * view.cell) / 2, y + (down * view.cell) / 2.5], STEPS[direction], PATH_COLOUR, 6);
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

function labelOf(view, pawn, outcome) {
  const fontSize = clamp(view.cell / 3, SMALLEST_FONT, LARGEST_FONT);
  const text = outcome.wins ? "WIN" : outcome.left.toFixed(outcome.left < 100 ? 1 : 0);
  view.pen.font = `${fontSize}px system-ui, sans-serif`;
  const [x, y] = pointsTowards(view, pawn, outcome).at(-1);
  return { outcome, text, x, y, width: view.pen.measureText(text).width + 3, height: fontSize + 2 };
}

const touch = (one, other) =>
  [0, 1].every((side) => one[side] < other[side] + other[side + 2] + LABEL_GAP && other[side] < one[side] + one[side + 2] + LABEL_GAP);

// Each label gets the free box that is nearest to its cell, or is left out. It keeps off the other
// labels' cells too, where it would be taken for theirs, and off the arrowhead of a move out of view.
function placed(view, labels, pieces) {
  const taken = [...pieces];
  return labels.flatMap((label) => {
    const others = labels.filter((other) => other !== label || !view.has(label.outcome.cell)).map(({ x, y }) => [x, y, 0, 0]);
    const box = nearestFreeBox(view, label, [...taken, ...others]);
    if (!box) return [];
    taken.push(box);
    return [{ ...label, box }];
  });
}

function nearestFreeBox(view, { x, y, width, height, outcome }, obstacles) {
  const [down, across] = STEPS[outcome.direction];
  let [nearest, least] = [null, Infinity];
  for (let right = -LABEL_REACH; right <= LABEL_REACH; right += LABEL_STEP) {
    for (let lower = -LABEL_REACH; lower <= LABEL_REACH; lower += LABEL_STEP) {
      // Further out in its own direction, a label is easier to match with its cell.
      const distance = Math.hypot(right, lower) - (0.5 * (right * across + lower * down)) / Math.hypot(down, across);
      if (distance >= least) continue;
      const [left, top] = [x + right - width / 2, y + lower - height / 2];
      const isInside = left >= view.columns.start && top >= view.rows.start && left + width <= view.width && top + height <= view.height;
      const box = [left, top, width, height];
      if (isInside && !obstacles.some((obstacle) => touch(box, obstacle))) [nearest, least] = [box, distance];
    }
  }
  return nearest;
}

// A line ties each to its cell, and is hidden by a label that stands on it.
function drawLabels(pen, labels, expected) {
  const middle = ([left, top, width, height]) => [left + width / 2, top + height / 2];
  for (const { x, y, box } of labels) {
    drawLine(pen, [[x, y], middle(box)], INK, 1);
    pen.fillStyle = INK;
    pen.fillRect(x - 1.5, y - 1.5, 3, 3);
  }
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineWidth: 0.5 });
  for (const { outcome, text, box } of labels) {
    const [paper, ink] = labelColours(outcome, expected);
    const [x, y] = middle(box);
    pen.fillStyle = paper;
    pen.fillRect(...box);
    Object.assign(pen, { strokeStyle: outcome.counts ? INK : paper, fillStyle: ink });
    pen.strokeRect(...box);
    pen.fillText(text, x, y + 0.5);
  }
}

// Of the paper and of the text.
function labelColours({ wins, left, counts }, expected) {
  if (!counts) return ["#e8ebee", "#5f6b77"];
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

const betterDie = ({ dice }, action) => (dice[action][1] < dice[action][0] ? 1 : 0);

// The decision of a query that lost more.
export const dearerDecision = ({ costs }) => ((costs.coin ?? -1) > (costs.die ?? -1) ? "coin" : "die");

// For a decision, "coin" or "die": the choice that was played, and then the other.
export function optionsOf(roll, judgement, decision) {
  return [roll[decision], 1 - roll[decision]].map((choice) => {
    if (decision === "die") {
      const worth = judgement.dice[roll.action][choice];
      return { name: DICE[choice], worth, pictures: [{ action: roll.action, die: choice, showsAll: false }] };
    }
    const actions = [2 * choice, 2 * choice + 1];
    const pictures = actions.map((action) => ({ action, die: betterDie(judgement, action), showsAll: true }));
    return { name: COINS[choice], worth: judgement.coins[choice], pictures };
  });
}

// A coin is worth what its actions are with their better dice, whichever die was played.
function captionOf(position, judgement, picture, decision) {
  const { action, die } = picture;
  const link = decision === "coin" ? ", better die" : " with";
  const worth = `${ACTIONS[action]}${link} ${DICE[die]}: ${amount(judgement.dice[action][die])}`;
  const idle = outcomesOf(position, judgement, picture).filter(({ cell, counts }) => cell === null && counts);
  if (!idle.length) return worth;
  return `${worth}\n${idle.length} of ${facesOf(die)} ${idle.length === 1 ? "changes" : "change"} nothing: ${amount(idle[0].left)}`;
}

function add(parent, tag, className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

export class ChoicePicture {
  #sides;

  constructor(container) {
    container.classList.add("choice");
    this.#sides = [0, 1].map(() => {
      const side = add(container, "div", "side");
      const heading = add(side, "div", "option");
      const frames = [0, 1].map(() => {
        const frame = add(side, "div", "action");
        const [caption, canvas] = [add(frame, "div"), add(frame, "canvas")];
        canvas.setAttribute("role", "img");
        return { frame, caption, canvas };
      });
      return { side, heading, frames };
    });
  }

  // The game must stand just before the query.
  draw(game, query, decision) {
    const judgement = game.judgementOf(query);
    const options = optionsOf(game.rollOf(query), judgement, decision);
    const isMistake = judgement.costs[decision] !== null;
    const labels = ["Played", isMistake ? "Better" : "Other"];
    const looks = isMistake ? ["worse", "better"] : ["", ""];
    this.#sides.forEach(({ side, heading, frames }, at) => {
      const { name, worth, pictures } = options[at];
      side.className = `side ${looks[at]}`;
      heading.textContent = `${labels[at]}: ${name}, ${amount(worth)}`;
      frames.forEach(({ frame }, place) => (frame.hidden = place >= pictures.length));
      pictures.forEach((picture, place) => {
        const { caption, canvas } = frames[place];
        // First, as the canvas gets the room that it leaves.
        caption.textContent = captionOf(game.position, judgement, picture, decision);
        drawAction(canvas, game.position, judgement, { ...picture, mayCrop: true });
      });
    });
  }
}
