// One game, and a place in it. `views/game_page.py` and `review/page.py` write its data.
//
// Queries count from 1. A cell is a number: row * (size + 2) + column, as the board has a border.
//
//   player, board, dice, ending   the caption's texts
//   outcome      "solved", "stopped", "unfinished", "wrong-transcript", or how the game was lost
//   size, target
//   length       the queries of the whole game
//   skipped      the queries before those that the page holds
//   blocks       the position after those: a bit for each cell, highest first, in base 64
//   pawn         its cell in that position
//   effects      a table of [roll, move, flip, flip]. A roll is 16 * action + 8 * die + direction.
//                The rest are counted from the pawn's cell: where it ends, and the cells that gain
//                or lose a block, or 0 for none. A flip undoes itself, so a game runs both ways.
//   queries      for each query held, its row in `effects`
//   stderr       by the number of queries that had ended when the player wrote it
//   loops        optional: {query, queries, text}
//   openAt       optional: the query to show first
//   preview      optional: the `blocks` and `pawn` to draw on a gallery's button
//   review       optional:
//     summary, account   texts
//     kinds      what a mistake is called, by coin and then by action
//     expected   the queries left before each query held, as far as the review goes, and after it
//     costs      of the dearer mistake of each of those queries; 0 if it has none
//     dearest    {query, decision, cost, text}
//     details    by query, for as many as fit: [row in `worths`, luck, coin's cost, die's cost],
//                where the cost of a choice that is no mistake is null
//     worths     queries left, as [2 coins, 4 actions by 2 dice, 4 actions by 8 directions]

// The game's words, in the order by which the data numbers them.
export const COINS = ["COIN1", "COIN2"];
export const ACTIONS = ["SLIDE", "RAM", "PLACE", "REMOVE"];
export const DICE = ["DICE1", "DICE2"];
export const DIRECTIONS = ["N", "S", "W", "E", "NW", "NE", "SW", "SE"];
const [RAM, PLACE, REMOVE] = [1, 2, 3];

// By direction: the change of row and of column.
export const STEPS = [[-1, 0], [1, 0], [0, -1], [0, 1], [-1, -1], [-1, 1], [1, -1], [1, 1]];

export const facesOf = (die) => (die ? 8 : 4);

export function amount(value) {
  const digits = Math.abs(value) < 10000 ? 1 : 0;
  return value.toFixed(digits).replace(/\d(?=(\d{3})+(\.|$))/g, "$&,");
}

export function blocksOf(size, packed) {
  const bytes = atob(packed);
  const bit = (_, cell) => (bytes.charCodeAt(cell >> 3) >> (7 - (cell & 7))) & 1;
  return Uint8Array.from({ length: (size + 2) ** 2 }, bit);
}

export class Game {
  #blocks;
  #pawns;

  constructor(data) {
    this.data = data;
    this.first = this.played = data.skipped;
    this.last = data.skipped + data.queries.length;
    this.#blocks = blocksOf(data.size, data.blocks);
    this.#pawns = [data.pawn];
    for (const row of data.queries) this.#pawns.push(this.#pawns.at(-1) + data.effects[row][1]);
    this.firstStops = new Map();
    this.#pawns.forEach((cell, at) => {
      if (!this.firstStops.has(cell)) this.firstStops.set(cell, this.first + at);
    });
  }

  // After the queries that are `played`.
  get position() {
    const { size, target } = this.data;
    return { size, target, blocks: this.#blocks, pawn: this.pawnAfter(this.played) };
  }

  seek(played) {
    const [from, to] = [Math.min(this.played, played), Math.max(this.played, played)];
    for (let query = from + 1; query <= to; query++) {
      const [effect, pawn] = [this.#effectOf(query), this.pawnAfter(query - 1)];
      if (effect[2]) this.#blocks[pawn + effect[2]] ^= 1;
      if (effect[3]) this.#blocks[pawn + effect[3]] ^= 1;
    }
    this.played = played;
  }

  pawnAfter(query) {
    return this.#pawns[query - this.first];
  }

  rollOf(query) {
    const [roll] = this.#effectOf(query);
    return { coin: roll >> 5, action: roll >> 4, die: (roll >> 3) & 1, direction: roll & 7 };
  }

  flipsOf(query) {
    const offsets = this.#effectOf(query).slice(2).filter(Boolean);
    return offsets.map((offset) => this.pawnAfter(query - 1) + offset);
  }

  changesNothing(query) {
    return !this.#effectOf(query).slice(1).some(Boolean);
  }

  loopAt(query) {
    return this.data.loops?.find((loop) => query >= loop.query && query < loop.query + loop.queries);
  }

  // Undefined for a query that was not reviewed.
  costOf(query) {
    return this.data.review?.costs[query - this.first - 1];
  }

  // Null unless the page holds the query's details.
  judgementOf(query) {
    const detail = this.data.review?.details[query];
    if (!detail) return null;
    const [row, luck, coinCost, dieCost] = detail;
    const [coins, dice, outcomes] = this.data.review.worths[row];
    const expected = this.data.review.expected[query - this.first - 1];
    return { luck, expected, coins, dice, outcomes, costs: { coin: coinCost, die: dieCost } };
  }

  #effectOf(query) {
    return this.data.effects[this.data.queries[query - this.first - 1]];
  }
}

export const placeOf = (size, cell) => [Math.floor(cell / (size + 2)), cell % (size + 2)];
export const nameOf = (size, cell) => placeOf(size, cell).join(" ");

// Where an action would lead: the pawn's stop, and the cells that would lose and gain a block, or
// null. A test holds this to `mazekit/game/rules.py`.
export function outcomeOf({ size, blocks, pawn }, action, direction) {
  const step = STEPS[direction][0] * (size + 2) + STEPS[direction][1];
  const isOnBoard = (cell) => placeOf(size, cell).every((line) => line >= 1 && line <= size);
  const isEmpty = (cell) => isOnBoard(cell) && !blocks[cell];
  const lastFree = (start) => {
    let cell = start;
    while (isEmpty(cell + step)) cell += step;
    return cell;
  };
  const unchanged = { stop: pawn, from: null, to: null };
  if (action === PLACE) return isEmpty(pawn + step) ? { ...unchanged, to: pawn + step } : unchanged;
  if (action === REMOVE) return blocks[pawn + step] ? { ...unchanged, from: pawn + step } : unchanged;
  const stop = lastFree(pawn);
  const hit = stop + step;
  const pushed = action === RAM && blocks[hit] ? lastFree(hit) : hit;
  return pushed === hit ? { ...unchanged, stop } : { stop: pushed - step, from: hit, to: pushed };
}
