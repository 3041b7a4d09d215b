// Drawing a position. Cells are numbered row by row on the board with a border of one cell.
const STEPS = { N: [0, -1], S: [0, 1], W: [-1, 0], E: [1, 0], NW: [-1, -1], NE: [1, -1], SW: [-1, 1], SE: [1, 1] };

const cellAt = (game, cell) => [Math.floor(cell / (game.size + 2)), cell % (game.size + 2)];
const centreOf = (game, cell) => cellAt(game, cell).reverse().map((place) => place - 0.5);
const markSize = (game, canvas) => Math.max(0.4, (6 * game.size) / canvas.clientWidth);

function firstBlocks(game) {
  const packed = atob(game.blocks);
  const length = (game.size + 2) ** 2;
  return Uint8Array.from({ length }, (_, cell) => (packed.charCodeAt(cell >> 3) >> (7 - (cell & 7))) & 1);
}

// Sizes the canvas for the screen, and returns its context with this many units across and down.
function penFor(canvas, across, down) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  pen.setTransform(width / across, 0, 0, height / down, 0, 0);
  return pen;
}

// One pixel a cell, scaled up when drawn, so that a large board costs no more than a small one.
const tiles = document.createElement("canvas");

function drawCells(pen, { size }, blocks) {
  const image = new ImageData(size, size);
  const colours = new Uint32Array(image.data.buffer);
  for (let row = 0; row < size; row++) {
    for (let column = 0; column < size; column++) {
      const isBlock = blocks[(row + 1) * (size + 2) + column + 1];
      colours[row * size + column] = isBlock ? 0xff7d736a : (row + column) % 2 ? 0xfff7f4f1 : 0xffffffff;
    }
  }
  if (tiles.width !== size || tiles.height !== size) tiles.width = tiles.height = size;
  tiles.getContext("2d").putImageData(image, 0, 0);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(tiles, 0, 0);
}

function drawPieces(pen, game, pawn, mark) {
  const [x, y] = centreOf(game, game.target);
  drawShape(pen, "#ffc933", mark, () => {
    for (const [dx, dy] of [STEPS.W, STEPS.N, STEPS.E, STEPS.S]) pen.lineTo(x + dx * mark * 1.15, y + dy * mark * 1.15);
  });
  drawShape(pen, "#2a6f9e", mark, () => pen.arc(...centreOf(game, pawn), mark * 0.75, 0, 2 * Math.PI));
}

// It starts within the pawn's cell, so that it shows even when it points off the board.
function drawArrow(pen, game, pawn, direction, colour, mark) {
  pen.save();
  pen.translate(...centreOf(game, pawn));
  pen.rotate(Math.atan2(STEPS[direction][1], STEPS[direction][0]));
  drawShape(pen, colour, mark, () => {
    for (const [x, y] of [[1.2, 0], [-0.1, 0.6], [0.2, 0], [-0.1, -0.6]]) pen.lineTo(x * mark, y * mark);
  });
  pen.restore();
}

function drawShape(pen, colour, mark, trace) {
  pen.beginPath();
  trace();
  pen.closePath();
  Object.assign(pen, { fillStyle: colour, strokeStyle: "#000", lineWidth: mark / 7 });
  pen.fill();
  pen.stroke();
}
