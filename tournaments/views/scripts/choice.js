// A judged choice as a picture: the coin or die that was played, beside the other one.
import { drawAction } from "action";
import { ACTIONS, amount, COINS, DICE } from "words";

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
        const [caption, idle, canvas] = [add(frame, "div"), add(frame, "div", "idle"), add(frame, "canvas")];
        canvas.setAttribute("role", "img");
        return { frame, caption, canvas, idle };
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
        const { caption, canvas, idle } = frames[place];
        const { action, die } = picture;
        caption.textContent = `${ACTIONS[action]} with ${DICE[die]}: ${amount(judgement.dice[action][die])}`;
        idle.textContent = drawAction(canvas, game.position, judgement, { ...picture, isCropped: true });
      });
    });
  }
}
