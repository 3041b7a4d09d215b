// Where an action would lead in each direction. A test holds this to `mazekit/game/rules.py`.
import { placeOf } from "game";
import { PLACE, RAM, REMOVE, STEPS } from "words";

// Returns the pawn's stop, and the cells that would lose and gain a block, or null.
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
