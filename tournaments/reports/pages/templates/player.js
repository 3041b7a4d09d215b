// The controls of one game. A page may hold only the queries after the first `game.skipped`.
const element = (id) => document.getElementById(id);
const TRAIL_MOVES = 24;
const REST_MILLISECONDS = 300;

let game, blocks, pawns, firstStop, lastHeld;
let shown = 0;
let playing = null;
let onRest = () => {};
let restTimer;

const pawnAfter = (query) => pawns[query - game.skipped];
const effectOf = (query) => game.effects[game.queries[query - game.skipped - 1]];
const flipsOf = (query) => effectOf(query).slice(2).filter(Boolean).map((offset) => pawnAfter(query - 1) + offset);
const changesNothing = (query) => !effectOf(query).slice(1).some(Boolean);

function rollOf(query) {
  const [roll] = effectOf(query);
  return [WORDS.coins[roll >> 5], WORDS.actions[roll >> 4], WORDS.dice[(roll >> 3) & 1], WORDS.directions[roll & 7]];
}

// An element with nothing to say is hidden.
function say(id, text) {
  Object.assign(element(id), { textContent: text ?? "", hidden: !text });
}

function load(data) {
  game = data;
  shown = game.skipped;
  lastHeld = game.skipped + game.queries.length;
  blocks = firstBlocks(game);
  pawns = [game.pawn];
  for (const effect of game.queries) pawns.push(pawns.at(-1) + game.effects[effect][1]);
  firstStop = new Map();
  pawns.forEach((cell, at) => firstStop.has(cell) || firstStop.set(cell, game.skipped + at));
  say("player-name", game.player);
  say("board-name", game.board);
  element("played-by").hidden = !game.player;
  const isWhole = game.queries.length === game.length;
  const part = isWhole ? "" : `this page holds queries ${game.skipped + 1} to ${lastHeld}`;
  say("subtitle", [game.ending, game.dice, part].filter(Boolean).join("; "));
  say("account", game.review?.account);
  element("review").hidden = !game.review;
  for (const id of ["slider", "go-to"]) Object.assign(element(id), { min: game.skipped, max: lastHeld });
}

function seek(query) {
  query = Math.max(game.skipped, Math.min(lastHeld, Math.round(query)));
  for (let at = Math.min(shown, query) + 1; at <= Math.max(shown, query); at++) {
    const [, , first, second] = effectOf(at);
    if (first) blocks[pawnAfter(at - 1) + first] ^= 1;
    if (second) blocks[pawnAfter(at - 1) + second] ^= 1;
  }
  shown = query;
  describe();
  draw();
  clearTimeout(restTimer);
  restTimer = setTimeout(onRest, REST_MILLISECONDS);
}

function describe() {
  const hasQuery = shown > game.skipped;
  const roll = hasQuery ? rollOf(shown) : [];
  ["coin", "action", "die", "direction"].forEach((part, index) => say(part, roll[index] ?? "–"));
  const [kind, ending] = shown === lastHeld ? endingNow() : [""];
  const state = { won: ": won", lost: ": lost" }[kind] ?? "";
  say("position", `Query ${shown} of ${game.length}, pawn at ${cellAt(game, pawnAfter(shown)).join(" ")}${state}`);
  say("effect", hasQuery && effectText(shown));
  say("ending", ending);
  element("ending").className = element("board").className = kind;
  element("slider").value = element("go-to").value = shown;
  describeReview(shown - game.skipped - 1);
  describeStandardError();
}

function endingNow() {
  if (pawnAfter(shown) === game.target) return ["won", `Won: ${game.ending}`];
  if (shown < game.length) return ["cut", `The page holds no more of this game. Its end: ${game.ending}`];
  return ["lost", `Lost: ${game.ending}`];
}

function effectText(query) {
  if (changesNothing(query)) return "This query changed nothing.";
  const name = (cell) => cellAt(game, cell).join(" ");
  const [first, second] = flipsOf(query);
  if (!effectOf(query)[1]) return `${blocks[first] ? "Placed" : "Removed"} a block at ${name(first)}.`;
  const pushed = second ? `, pushing a block from ${name(first)} to ${name(second)}` : "";
  return `Moved from ${name(pawnAfter(query - 1))}${pushed}.`;
}

function describeReview(at) {
  const { review } = game;
  say("mistake", review?.mistakes[at]);
  if (!review || at >= review.cost.length) return say("verdict", review && "The review does not go this far.");
  const [before, after] = [at, at + 1].map((place) => review.expected[place]?.toFixed(1));
  if (at < 0) return say("verdict", `Expected queries to come: ${after}.`);
  const luck = `${review.luck[at] > 0 ? "+" : ""}${review.luck[at].toFixed(1)}`;
  const figures = `Cost ${review.cost[at].toFixed(1)}, luck ${luck}; expected queries from ${before} to ${after}.`;
  say("verdict", `${figures} Best was ${review.choices[review.best[at]]}.`);
}

// What a player wrote in the query that it never finished is shown with the last that it did.
function describeStandardError() {
  const unfinished = shown === game.length ? game.stderr[shown] : undefined;
  const text = [game.stderr[shown - 1], unfinished].filter(Boolean).join("");
  element("stderr-box").hidden = !text;
  say("stderr-caption", unfinished ? "Its standard error at the end:" : "Its standard error during this query:");
  say("stderr", text);
}

function draw() {
  const canvas = element("board");
  const pen = penFor(canvas, game.size, game.size);
  const mark = markSize(game, canvas);
  const hasQuery = shown > game.skipped;
  drawCells(pen, game, blocks);
  drawPath(pen, mark);
  Object.assign(pen, { strokeStyle: "#000", lineWidth: mark / 4 });
  for (const cell of hasQuery ? flipsOf(shown) : []) {
    pen.strokeRect(...centreOf(game, cell).map((place) => place - 0.5), 1, 1);
  }
  drawPieces(pen, game, pawnAfter(shown), mark);
  if (hasQuery) {
    drawArrow(pen, game, pawnAfter(shown - 1), rollOf(shown)[3], changesNothing(shown) ? "#d9dfe5" : "#ff7a29", mark);
  }
  if (game.review) drawGraph(element("graph"), game.review, shown - game.skipped);
}

function drawPath(pen, mark) {
  pen.fillStyle = pen.strokeStyle = "#12476b";
  for (const [cell, query] of firstStop) {
    if (query > shown) break;
    pen.fillRect(...centreOf(game, cell).map((place) => place - 0.06), 0.12, 0.12);
  }
  Object.assign(pen, { lineWidth: mark / 4, lineCap: "round" });
  for (let query = shown, moves = 0; query > game.skipped && moves < TRAIL_MOVES; query--) {
    const [from, to] = [pawnAfter(query - 1), pawnAfter(query)];
    if (from === to) continue;
    pen.globalAlpha = 0.9 * (1 - moves++ / TRAIL_MOVES);
    pen.beginPath();
    pen.moveTo(...centreOf(game, from));
    pen.lineTo(...centreOf(game, to));
    pen.stroke();
  }
  pen.globalAlpha = 1;
}

function pause() {
  cancelAnimationFrame(playing);
  playing = null;
  element("play").textContent = "Play";
}

function playOrPause() {
  if (playing !== null) return pause();
  if (shown === lastHeld) seek(0);
  element("play").textContent = "Pause";
  let owed = 1;
  let before = null;
  const frame = (now) => {
    owed += (Math.min(now - (before ?? now), 250) / 1000) * Number(element("speed").value);
    before = now;
    if (owed >= 1) seek(shown + Math.floor(owed));
    owed %= 1;
    if (shown === lastHeld) pause();
    else playing = requestAnimationFrame(frame);
  };
  playing = requestAnimationFrame(frame);
}

function jump(query) {
  pause();
  seek(query);
}

// Past the last mistake it starts again from the first.
function jumpToMistake(way) {
  const queries = Object.keys(game.review?.mistakes ?? {}).map((at) => game.skipped + Number(at) + 1);
  if (way < 0) queries.reverse();
  if (queries.length) jump(queries.find((query) => (query - shown) * way > 0) ?? queries[0]);
}

const keys = {
  " ": playOrPause,
  ArrowLeft: () => jump(shown - 1),
  ArrowRight: () => jump(shown + 1),
  PageUp: () => jump(shown - 100),
  PageDown: () => jump(shown + 100),
  Home: () => jump(0),
  End: () => jump(lastHeld),
  g: () => (pause(), element("go-to").focus(), element("go-to").select()),
  n: () => jumpToMistake(1),
  p: () => jumpToMistake(-1),
};
const buttons = { first: "Home", back: "ArrowLeft", play: " ", step: "ArrowRight", last: "End", "next-mistake": "n", "previous-mistake": "p" };
for (const [id, key] of Object.entries(buttons)) element(id).addEventListener("click", keys[key]);
element("slider").addEventListener("input", (event) => jump(Number(event.target.value)));
element("graph").addEventListener("click", (event) => jump(game.skipped + event.target.queryAt(event.offsetX)));
element("go-to").addEventListener("focus", pause);
element("go-to").addEventListener("change", (event) => jump(event.target.value ? Number(event.target.value) : shown));

const isInView = () => element("board").clientWidth > 0;
const keepsItsKeys = (target) => target.matches("#go-to, #close, summary");
addEventListener("keydown", (event) => {
  if (!isInView() || event.altKey || event.ctrlKey || event.metaKey) return;
  const act = keys[event.key] ?? keys[event.key.toLowerCase()];
  const isTyping = event.target.id === "go-to";
  if (isTyping ? event.key !== "Enter" : !act || (event.key === " " && keepsItsKeys(event.target))) return;
  event.preventDefault();
  // A list or a field that kept the focus would take the next key too.
  if (isTyping || event.target.id === "speed") element("player").focus({ preventScroll: true });
  act?.();
});
// Some browsers click the focused button when space is released.
addEventListener("keyup", (event) => event.key === " " && isInView() && !keepsItsKeys(event.target) && event.preventDefault());
addEventListener("resize", () => isInView() && draw());
