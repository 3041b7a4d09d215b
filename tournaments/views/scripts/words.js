// The game's words, in the order by which the data numbers them.
export const COINS = ["COIN1", "COIN2"];
export const ACTIONS = ["SLIDE", "RAM", "PLACE", "REMOVE"];
export const DICE = ["DICE1", "DICE2"];
export const DIRECTIONS = ["N", "S", "W", "E", "NW", "NE", "SW", "SE"];
export const [SLIDE, RAM, PLACE, REMOVE] = [0, 1, 2, 3];

// By direction: the change of row and of column.
export const STEPS = [[-1, 0], [1, 0], [0, -1], [0, 1], [-1, -1], [-1, 1], [1, -1], [1, 1]];

export const facesOf = (die) => (die ? 8 : 4);

export function amount(value) {
  const digits = Math.abs(value) < 10000 ? 1 : 0;
  return value.toFixed(digits).replace(/\d(?=(\d{3})+(\.|$))/g, "$&,");
}
