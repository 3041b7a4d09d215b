// Shows one game, and moves through it by buttons and keys. A reviewed query has two steps: the
// position that was judged, and then what fell.
import { clamp, drawGame, View } from "board";
import { ChoicePicture, dearerDecision, drawAction } from "choice";
import { ACTIONS, Game } from "game";
import { drawGraph, placeInGraph, queryInGraph } from "graph";
import { describeGame, describeQuery, element } from "panel";

const LONGEST_FRAME_SECONDS = 0.25;
const LONG_JUMP = 100;
const BUTTON_KEYS = {
  first: "Home",
  back: "ArrowLeft",
  play: " ",
  step: "ArrowRight",
  last: "End",
  "next-mistake": "n",
  "previous-mistake": "p",
  "next-stderr": "e",
};

class Player {
  game = null;
  query = 0;
  onMove = () => {};
  #isBefore = false;
  // "coin", "die" or an action's name; null for the dearer decision.
  #tab = null;
  #playing = null;
  #picture = new ChoicePicture(element("choice"));

  load(data) {
    this.pause();
    this.game = new Game(data);
    this.#tab = null;
    describeGame(this.game);
    drawGraph(element("graph"), this.game);
  }

  // To what was judged of the query, if anything. Past the last query lies the game's end.
  jump(query) {
    this.pause();
    this.#show(query, query <= this.game.last);
  }

  jumpToEnd() {
    this.jump(Infinity);
  }

  // With the picture of that decision, or else of the dearer one.
  jumpToMistake(query, decision = null) {
    this.jump(query);
    this.showTab(decision);
  }

  step() {
    this.pause();
    if (this.#isBefore) this.#show(this.query, false);
    else if (this.query < this.game.last) this.#show(this.query + 1, true);
  }

  stepBack() {
    this.pause();
    if (!this.#isBefore && this.game.costOf(this.query) !== undefined) this.#show(this.query, true);
    else this.#show(this.query - 1, false);
  }

  // The nearest query that way of which `isWanted` holds, going round at the ends.
  nearest(way, isWanted) {
    const { first, last } = this.game;
    const held = last - first + 1;
    for (let distance = 1; distance <= held; distance++) {
      const query = first + ((this.query - first + way * distance + held) % held);
      if (isWanted(query)) return query;
    }
    return null;
  }

  showTab(tab) {
    this.#tab = tab;
    this.jump(Math.max(this.query, this.game.first + 1));
  }

  pause() {
    cancelAnimationFrame(this.#playing);
    this.#playing = null;
    element("play").textContent = "Play";
  }

  playOrPause() {
    if (this.#playing !== null) return this.pause();
    if (this.game.played === this.game.last) this.#show(0, false);
    element("play").textContent = "Pause";
    let [owed, before] = [1, null];
    const frame = (now) => {
      owed += Math.min((now - (before ?? now)) / 1000, LONGEST_FRAME_SECONDS) * Number(element("speed").value);
      before = now;
      if (owed >= 1) this.#show(this.game.played + Math.floor(owed), false);
      owed %= 1;
      if (this.game.played === this.game.last) this.pause();
      else this.#playing = requestAnimationFrame(frame);
    };
    this.#playing = requestAnimationFrame(frame);
  }

  redraw() {
    drawGraph(element("graph"), this.game);
    this.#draw();
  }

  #show(wanted, wantsBefore) {
    const { game } = this;
    const query = clamp(Math.round(wanted), game.first, game.last);
    const isOwnPick = query === this.query || this.query === game.first || ACTIONS.includes(this.#tab);
    if (!isOwnPick) this.#tab = null;
    this.query = query;
    this.#isBefore = wantsBefore && game.costOf(query) !== undefined;
    game.seek(this.#isBefore ? query - 1 : query);
    describeQuery(game, query, this.#isBefore);
    this.#draw();
    this.onMove();
  }

  #draw() {
    const { game, query } = this;
    const judgement = this.#isBefore ? game.judgementOf(query) : null;
    const tab = judgement && (this.#tab ?? dearerDecision(judgement));
    const [canvas, action] = [element("board"), ACTIONS.indexOf(tab)];
    const isChoice = Boolean(tab) && action < 0;
    element("choice").hidden = !isChoice;
    canvas.hidden = isChoice;
    canvas.title = "";
    for (const button of element("tabs").querySelectorAll("button")) button.setAttribute("aria-pressed", button.value === tab);
    if (isChoice) this.#picture.draw(game, query, tab);
    else if (tab) drawAction(canvas, game.position, judgement, { action, die: 1 });
    else drawGame(new View(canvas, game.position), game);
    element("cursor").style.left = `${placeInGraph(element("graph"), game, query)}px`;
  }
}

export function playerWithControls() {
  const player = new Player();
  const actions = actionsOf(player);
  const on = (id, type, act) => element(id).addEventListener(type, act);
  const isInView = () => player.game && element("stage").clientWidth > 0;
  for (const [id, key] of Object.entries(BUTTON_KEYS)) on(id, "click", actions[key]);
  on("slider", "input", ({ target }) => player.jump(target.value === target.max ? Infinity : Number(target.value)));
  on("graph", "click", ({ target, offsetX }) => {
    const query = queryInGraph(target, player.game, offsetX);
    if (player.game.costOf(query)) player.jumpToMistake(query);
    else player.jump(query);
  });
  on("go-to", "focus", () => player.pause());
  on("go-to", "change", ({ target }) => player.jump(target.value ? Number(target.value) : player.query));
  on("tabs", "click", ({ target }) => target.value && player.showTab(target.value));
  on("dearest", "click", ({ target }) => {
    const button = target.closest("button");
    if (!button) return;
    player.jumpToMistake(Number(button.dataset.query), button.dataset.decision);
    element("stage").scrollIntoView({ block: "nearest" });
  });
  addEventListener("resize", () => isInView() && player.redraw());
  addEventListener("keydown", (event) => {
    if (!isInView() || event.altKey || event.ctrlKey || event.metaKey) return;
    // The field would take the next key too.
    if (event.target.id === "go-to" && event.key === "Enter") element("player").focus({ preventScroll: true });
    const act = actions[event.key] ?? actions[event.key.toLowerCase()];
    if (!act || isForTheControl(event)) return;
    event.preventDefault();
    act();
  });
  return player;
}

// A field or a list keeps all its keys, standard error those that scroll, and a button the space bar.
function isForTheControl({ target, key }) {
  if (target.matches("#stderr")) return !/^[a-z]$/i.test(key);
  return target.matches("#go-to, select") || (key === " " && target.matches("button, summary"));
}

function actionsOf(player) {
  const findMistake = (way) => {
    const found = player.nearest(way, (query) => player.game.costOf(query) > 0);
    if (found !== null) player.jumpToMistake(found);
  };
  const hasStderr = (query) => {
    const { stderr, length } = player.game.data;
    return query - 1 in stderr || (query === length && query in stderr);
  };
  return {
    " ": () => player.playOrPause(),
    ArrowLeft: () => player.stepBack(),
    ArrowRight: () => player.step(),
    PageUp: () => player.jump(player.query - LONG_JUMP),
    PageDown: () => player.jump(player.query + LONG_JUMP),
    Home: () => player.jump(0),
    End: () => player.jumpToEnd(),
    n: () => findMistake(1),
    p: () => findMistake(-1),
    e: () => {
      const found = player.nearest(1, hasStderr);
      if (found !== null) player.jump(found === player.game.data.length ? Infinity : found);
    },
    g: () => {
      element("go-to").focus();
      element("go-to").select();
    },
  };
}
